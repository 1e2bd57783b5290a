#include "model/export.h"

#include "model/source.h"

static const char interface[] =
    "/* The columns that the model reads, and its classes or targets. */\n"
    "extern const int @_column_count, @_output_count;\n"
    "extern const char *const @_columns[];\n"
    "extern const char *const @_outputs[];\n"
    "\n"
    "/* The value that stands for a text in a column of categories; NAN if it is unknown. */\n"
    "double @_category(int column, const char *text);\n"
    "/*\n"
    " * Take a value for each column, in the table's own units or NAN for a gap, and fill in the\n"
    " * probabilities or the quantities. Returns the likeliest class, or -1 for quantities.\n"
    " */\n"
    "int @_predict(const double *values, double *outputs);\n\n";

static const char category_code[] =
    "static int @_same_letters(const char *a, const char *b)\n"
    "{\n"
    "    for (; *a && *b; a++, b++)\n"
    "        if (*a != *b && !((*a ^ *b) == 32 && (*a | 32) >= 'a' && (*a | 32) <= 'z'))\n"
    "            return 0;\n"
    "    return *a == *b;\n"
    "}\n"
    "\n"
    "/* The place of a text in a list, or else of one in another letter case, or else -1. */\n"
    "static int @_find(const char *const *list, int count, const char *text)\n"
    "{\n"
    "    for (int k = 0; k < count; k++)\n"
    "        if (strcmp(list[k], text) == 0)\n"
    "            return k;\n"
    "    for (int k = 0; k < count; k++)\n"
    "        if (@_same_letters(list[k], text))\n"
    "            return k;\n"
    "    return -1;\n"
    "}\n"
    "\n"
    "double @_category(int column, const char *text)\n"
    "{\n"
    "    int k = @_find(@_texts + @_sources[column].start, @_sources[column].categories, text);\n"
    "    return k < 0 ? (double)NAN : (double)k;\n"
    "}\n"
    "\n"
    "static void @_encode(const double *values, float *x)\n"
    "{\n"
    "    for (int c = 0, i = 0; c < @_column_count; c++) {\n"
    "        int categories = @_sources[c].categories;\n"
    "        for (int k = categories == 2; k < categories || k == 0; k++, i++) {\n"
    "            double v = values[c];\n"
    "            if (categories > 0 && !isnan(v))\n"
    "                v = fabs(v - k) < 0.5 ? 1 : 0;\n"
    "            v = (v - @_input_scales[i][0]) / @_input_scales[i][1];\n"
    "            x[i] = (float)(v > @_limit ? @_limit : v < -@_limit ? -@_limit : v);\n"
    "        }\n"
    "    }\n"
    "}\n\n";

static const char class_code[] = "    int best = 0;\n"
                                 "    for (int k = 0; k < @_output_count; k++) {\n"
                                 "        outputs[k] = (double)y[k];\n"
                                 "        best = y[k] > y[best] ? k : best;\n"
                                 "    }\n"
                                 "    return best;\n"
                                 "}\n";

static const char quantity_code[] =
    "    for (int k = 0; k < @_output_count; k++)\n"
    "        outputs[k] = @_output_scales[k][0] + @_output_scales[k][1] * (double)y[k];\n"
    "    return -1;\n"
    "}\n";

static void write_names(const Encoding *encoding, const char *prefix, FILE *stream)
{
    int columns = 0;
    source_template(stream, "const char *const @_columns[] = {\n", prefix);
    for (int c = 0; c < encoding->columns; c++)
        if (encoding->sources[c].width > 0) {
            source_text_line(&(CSource){.stream = stream}, encoding->names.texts[c]);
            columns++;
        }
    source_template(stream, "};\n\nconst char *const @_outputs[] = {\n", prefix);
    for (int k = 0; k < encoding->outputs; k++)
        source_text_line(&(CSource){.stream = stream}, encoding->labels.texts[k]);
    fprintf(stream, "};\n\nconst int %s_column_count = %d, %s_output_count = %d;\n\n", prefix,
            columns, prefix, encoding->outputs);
}

static void write_categories(const Encoding *encoding, const char *prefix, FILE *stream)
{
    source_template(stream, "static const char *const @_texts[] = {\n", prefix);
    for (int c = 0; c < encoding->columns; c++)
        for (int k = 0; k < encoding->sources[c].categories.count; k++)
            source_text_line(&(CSource){.stream = stream},
                             encoding->sources[c].categories.texts[k]);
    source_template(stream,
                    "    NULL,\n};\n\n"
                    "/* Where each column's categories start among the texts, and their count. */\n"
                    "static const struct {\n    int start, categories;\n} @_sources[] = {\n",
                    prefix);
    for (int c = 0, start = 0; c < encoding->columns; c++) {
        if (encoding->sources[c].width > 0)
            fprintf(stream, "    {%d, %d},\n", start, encoding->sources[c].categories.count);
        start += encoding->sources[c].categories.count;
    }
    fputs("};\n\n", stream);
}

static void write_scales(const Scale *scales, int count, const char *prefix, const char *side,
                         FILE *stream)
{
    fprintf(stream, "/* Centre and spread. */\nstatic const double %s_%s_scales[][2] = {\n", prefix,
            side);
    for (int i = 0; i < count; i++) {
        fputs("    {", stream);
        source_double(stream, scales[i].centre);
        fputs(", ", stream);
        source_double(stream, scales[i].spread);
        fputs("},\n", stream);
    }
    fputs("};\n\n", stream);
}

void export_model(const Model *model, const char *prefix, FILE *stream)
{
    const Encoding *encoding = model->encoding;
    fprintf(stream,
            "/* A model of the kind \"%s\", written by brood2c. Link with -lm. */\n"
            "#include <math.h>\n#include <stdint.h>\n#include <string.h>\n\n",
            model->kind->name);
    source_template(stream, interface, prefix);
    write_names(encoding, prefix, stream);
    write_categories(encoding, prefix, stream);
    write_scales(encoding->input_scales, encoding->inputs, prefix, "input", stream);
    if (!encoding->classifies)
        write_scales(encoding->output_scales, encoding->outputs, prefix, "output", stream);
    fprintf(stream, "static const double %s_limit = %g;\n\n", prefix, CODED_LIMIT);
    source_template(stream, category_code, prefix);
    Bytes body = {0};
    bytes_printf(&body, "%s_body", prefix);
    model->kind->write_c(model->body, body.data, &(CSource){stream, "double", NULL});
    bytes_free(&body);
    source_template(stream, "int @_predict(const double *values, double *outputs)\n{\n", prefix);
    fprintf(stream, "    float x[%d] = {0}, y[%d];\n", encoding->inputs, encoding->outputs);
    source_template(stream, "    @_encode(values, x);\n", prefix);
    fprintf(stream,
            "    double features[%d];\n"
            "    for (int i = 0; i < %d; i++)\n"
            "        features[i] = (double)x[i];\n",
            encoding->inputs, encoding->inputs);
    source_template(stream, "    @_body(x, features, y);\n", prefix);
    source_template(stream, encoding->classifies ? class_code : quantity_code, prefix);
}
