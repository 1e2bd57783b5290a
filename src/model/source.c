#include "model/source.h"

#include "base/bytes.h"
#include "base/number.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { FLOATS_A_LINE = 6, REALS_A_LINE = 4, INTS_A_LINE = 12 };

bool source_is_float(const CSource *source)
{
    return strcmp(source->real, "float") == 0;
}

static void count_bytes(const CSource *source, size_t bytes)
{
    if (source->bytes)
        *source->bytes += (int64_t)bytes;
}

static Bytes fill_in(const CSource *source, const char *name, const char *code)
{
    Bytes filled = {0};
    bytes_puts(&filled, "");
    for (const char *at = code; *at; at++) {
        if (strncmp(at, "REAL", 4) == 0) {
            bytes_puts(&filled, source->real);
            at += 3;
        } else if (*at == '$') {
            bytes_puts(&filled, source_is_float(source) ? "f" : "");
        } else if (*at == '@' && at[1] != '@') {
            bytes_puts(&filled, name);
        } else {
            bytes_append(&filled, at, 1);
            at += *at == '@';
        }
    }
    return filled;
}

void source_code(const CSource *source, const char *name, const char *code)
{
    Bytes filled = fill_in(source, name, code);
    fputs(filled.data, source->stream);
    bytes_free(&filled);
}

void source_print(const CSource *source, const char *name, const char *format, ...)
{
    Bytes filled = fill_in(source, name, format);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(source->stream, filled.data, arguments);
    va_end(arguments);
    bytes_free(&filled);
}

void source_function(const CSource *source, const char *name)
{
    source_print(source, name,
                 "static void @(const float *x, const REAL *features, float *y)\n{\n"
                 "    (void)x;\n"
                 "    (void)features;\n");
}

void source_softmax(const CSource *source, int outputs)
{
    fprintf(source->stream,
            "    {\n"
            "        float top = y[0], total = 0;\n"
            "        for (int k = 1; k < %d; k++)\n"
            "            top = top > y[k] ? top : y[k];\n"
            "        for (int k = 0; k < %d; k++)\n"
            "            total += y[k] = expf(y[k] - top);\n"
            "        for (int k = 0; k < %d; k++)\n"
            "            y[k] /= total;\n"
            "    }\n",
            outputs, outputs, outputs);
}

static void write_constant(FILE *stream, double value, const char *digits, const char *suffix)
{
    if (isfinite(value))
        fprintf(stream, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
    else
        fprintf(stream, "%s%s", *suffix ? "" : "(double)",
                isnan(value) ? "NAN"
                : value < 0  ? "-INFINITY"
                             : "INFINITY");
}

void source_float(FILE *stream, float value)
{
    char digits[NUMBER_SIZE];
    float_format(digits, value);
    write_constant(stream, value, digits, "f");
}

void source_real(const CSource *source, double value)
{
    char digits[NUMBER_SIZE];
    if (source_is_float(source)) {
        source_float(source->stream, (float)value);
        return;
    }
    double_format(digits, value);
    write_constant(source->stream, value, digits, "");
}

static void array_start(const CSource *source, const char *type, const char *name,
                        const char *suffix, size_t bytes)
{
    fprintf(source->stream, "static const %s %s_%s[] = {", type, name, suffix);
    count_bytes(source, bytes);
}

static void array_separate(const CSource *source, size_t element, size_t a_line)
{
    fputs(element == 0 ? "\n    " : element % a_line ? ", " : ",\n    ", source->stream);
}

/* C has no empty arrays. */
static void array_end(const CSource *source, size_t count)
{
    fputs(count > 0 ? ",\n};\n\n" : "0};\n\n", source->stream);
}

void source_float_array(const CSource *source, const char *name, const char *suffix,
                        const float *values, size_t count)
{
    array_start(source, "float", name, suffix, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        array_separate(source, i, FLOATS_A_LINE);
        source_float(source->stream, values[i]);
    }
    array_end(source, count);
}

void source_real_array(const CSource *source, const char *name, const char *suffix,
                       const double *values, size_t count)
{
    array_start(source, source->real, name, suffix,
                count * (source_is_float(source) ? sizeof(float) : sizeof(double)));
    for (size_t i = 0; i < count; i++) {
        array_separate(source, i, REALS_A_LINE);
        source_real(source, values[i]);
    }
    array_end(source, count);
}

const char *source_int_array(const CSource *source, const char *name, const char *suffix,
                             const int32_t *values, size_t count)
{
    static const char *const types[] = {[1] = "int8_t", [2] = "int16_t", [4] = "int32_t"};
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size = MAX(size, values[i] == (int8_t)values[i]    ? 1U
                         : values[i] == (int16_t)values[i] ? 2U
                                                           : 4U);
    array_start(source, types[size], name, suffix, count * size);
    for (size_t i = 0; i < count; i++) {
        array_separate(source, i, INTS_A_LINE);
        fprintf(source->stream, "%d", values[i]);
    }
    array_end(source, count);
    return types[size];
}

void source_text_line(const CSource *source, const char *text)
{
    FILE *stream = source->stream;
    fputs("    \"", stream);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (strchr("\"\\?", *c)) /* two question marks could start a trigraph */
            fprintf(stream, "\\%c", *c);
        else if (*c < ' ' || *c > '~')
            fprintf(stream, "\\%03o", *c);
        else
            fputc(*c, stream);
    }
    fputs("\",\n", stream);
    count_bytes(source, strlen(text) + 1 + sizeof text);
}
