#include "model/source.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

enum { FLOATS_A_LINE = 6 };

void source_function(const CSource *source, const char *name)
{
    fprintf(source->stream,
            "static void %s(const float *x, const %s *features, float *y)\n{\n"
            "    (void)x;\n"
            "    (void)features;\n",
            name, source->real);
}

static void write_constant(FILE *stream, double value, const char *digits, const char *suffix)
{
    if (isfinite(value))
        fprintf(stream, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
    else
        fputs(isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY", stream);
}

void source_float(FILE *stream, float value)
{
    char digits[NUMBER_SIZE];
    float_format(digits, value);
    write_constant(stream, value, digits, "f");
}

void source_double(FILE *stream, double value)
{
    char digits[NUMBER_SIZE];
    double_format(digits, value);
    write_constant(stream, value, digits, "");
}

void source_text_line(FILE *stream, const char *text)
{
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
}

void source_template(FILE *stream, const char *code, const char *name)
{
    for (; *code; code++) {
        if (*code == '@' && code[1] != '@')
            fputs(name, stream);
        else
            fputc(*code == '@' ? *code++ : *code, stream);
    }
}

void source_floats(FILE *stream, const char *name, const char *suffix, const float *values,
                   size_t count)
{
    fprintf(stream, "static const float %s_%s[] = {", name, suffix);
    for (size_t i = 0; i < count; i++) {
        fputs(i % FLOATS_A_LINE ? " " : "\n    ", stream);
        source_float(stream, values[i]);
        fputc(',', stream);
    }
    fputs("\n};\n\n", stream);
}
