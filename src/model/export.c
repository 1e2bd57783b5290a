#include "model/export.h"

#include "base/memory.h"

static const char interface[] =
    "#include <math.h>\n"
    "#include <stdint.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "\n"
    "/* The columns that the model reads, and its classes or numeric targets. */\n"
    "extern const int @_column_count, @_output_count;\n"
    "extern const char *const @_columns[];\n"
    "extern const char *const @_outputs[];\n"
    "\n"
    "/* The value that stands for a text in a column of categories, dates, or yes and no. */\n"
    "REAL @_category(int column, const char *text);\n"
    "/*\n"
    " * Take a value for each column, in the table's own units or NAN if it is missing, and fill\n"
    " * in the probabilities or numeric targets. Returns the likeliest class, or else -1.\n"
    " */\n"
    "int @_predict(const REAL *values, REAL *outputs);\n\n";

_Static_assert(TERM_RAMP == 2 && TERM_MISSING == 3 && TERM_INDICATOR == 4, "as in term_code");

static const char term_code[] =
    "static REAL @_ramp(int column, REAL value)\n"
    "{\n"
    "    const REAL *knot = @_knots + @_first_knot[column];\n"
    "    while (knot + 4 < @_knots + @_first_knot[column + 1] && value >= knot[2])\n"
    "        knot += 2;\n"
    "    return knot[1] + (value - knot[0]) / (knot[2] - knot[0]) * (knot[3] - knot[1]);\n"
    "}\n"
    "\n"
    "/* A term is a column, a type and a key. See brood-model(5). */\n"
    "static REAL @_term(const REAL *values, long term)\n"
    "{\n"
    "    long type = @_terms[3 * term + 1], key = @_terms[3 * term + 2];\n"
    "    int column = @_terms[3 * term];\n"
    "    REAL value = values[column];\n"
    "    if (type < 3)\n"
    "        return type == 2 ? @_ramp(column, value) : value;\n"
    "    if (type == 3)\n"
    "        return isnan(value) ? 1.0$ : 0.0$;\n"
    "    if (!(value >= 0 && value < (REAL)(@_first_text[column + 1] - @_first_text[column])))\n"
    "        return type == 4 ? (REAL)NAN : 0;\n"
    "    if (type == 4)\n"
    "        return (long)value == key ? 1.0$ : 0.0$;\n"
    "    key += @_first_statistic[column] + (long)value * @_widths[column];\n"
    "    return (REAL)@_statistics[key];\n"
    "}\n\n";

/* A term for each input, then one for each feature. Only needed columns are counted. */
static void write_terms(const Encoding *encoding, const char *prefix, const CSource *source)
{
    int count = encoding->inputs + (encoding->scaled_features ? 0 : encoding->features);
    int32_t *numbers = NEW(int32_t, encoding->columns), *terms = NEW(int32_t, 3 * count);
    for (int c = 1; c < encoding->columns; c++)
        numbers[c] = numbers[c - 1] + encoding->sources[c - 1].needed;
    for (ptrdiff_t i = 0; i < count; i++) {
        Term term = i < encoding->inputs ? encoding->input_terms[i]
                                         : encoding->feature_terms[i - encoding->inputs];
        COPY(terms + 3 * i, ((int32_t[]){numbers[term.column], (int32_t)term.type, term.key}), 3);
    }
    source_int_array(source, prefix, "terms", terms, 3 * (size_t)count);
    free(numbers);
    free(terms);
}

/* The knots and statistics of all columns, end to end, and where each column's start. */
static void write_sources(const Encoding *encoding, const char *prefix, const CSource *source)
{
    size_t count = 0, size = (size_t)encoding->columns + 1;
    int32_t *first_knot = NEW(int32_t, 3 * size), *first_statistic = first_knot + size,
            *widths = first_statistic + size;
    double *knots = NEW(double, 4);
    float *statistics = NULL;
    for (const Source *from = encoding->sources; from < encoding->sources + encoding->columns;
         from++) {
        if (!from->needed)
            continue;
        first_knot[count + 1] = first_knot[count] + 2 * from->ramp.count;
        first_statistic[count + 1] = first_statistic[count] + from->width * from->categories.count;
        if (from->ramp.count > 0) {
            RESIZE(knots, MAX(first_knot[count + 1], 4));
            COPY(knots + first_knot[count], from->ramp.knots, 2 * from->ramp.count);
        }
        if (from->width > 0) {
            RESIZE(statistics, first_statistic[count + 1]);
            COPY(statistics + first_statistic[count], from->statistics,
                 from->width * from->categories.count);
        }
        widths[count++] = from->width;
    }
    source_int_array(source, prefix, "first_knot", first_knot, count + 1);
    /* Compilers warn of a ramp that would read past its array, though no term calls it. */
    source_real_array(source, prefix, "knots", knots, (size_t)MAX(first_knot[count], 4));
    source_int_array(source, prefix, "first_statistic", first_statistic, count);
    source_int_array(source, prefix, "widths", widths, count);
    source_float_array(source, prefix, "statistics", statistics, (size_t)first_statistic[count]);
    FREE_ALL(first_knot, knots, statistics);
}

static void write_scales(const Scale *scales, int count, const char *prefix, const char *suffix,
                         const CSource *source)
{
    double *pairs = NEW(double, 2 * count);
    COPY(pairs, scales, 2 * count);
    source_code(source, prefix, "/* Pairs of a centre and a spread. */\n");
    source_real_array(source, prefix, suffix, pairs, 2 * (size_t)count);
    free(pairs);
}

static void write_coding(const Encoding *encoding, const char *prefix, const CSource *source)
{
    source_print(source, prefix, "    float x[%d] = {0}, y[%d];\n    REAL features[%d] = {0};\n",
                 MAX(encoding->inputs, 1), encoding->outputs, MAX(encoding->features, 1));
    if (encoding->inputs > 0)
        source_print(
            source, prefix,
            "    for (long i = 0; i < %d; i++) {\n"
            "        const REAL *scale = @_input_scales + 2 * i, bound = %.1f$;\n"
            "        REAL value = (@_term(values, i) - scale[0]) / scale[1];\n"
            "        x[i] = (float)(value > bound ? bound : value < -bound ? -bound : value);\n"
            "    }\n",
            encoding->inputs, encoding->bound);
    if (encoding->features > 0)
        source_print(source, prefix, "    for (long i = 0; i < %d; i++)\n", encoding->features);
    if (encoding->features > 0 && encoding->scaled_features)
        source_code(source, prefix, "        features[i] = (REAL)x[i];\n");
    else if (encoding->features > 0)
        source_print(source, prefix, "        features[i] = @_term(values, %d + i);\n",
                     encoding->inputs);
}

static const char balance_code[] = "    float total = 0;\n"
                                   "    for (int k = 0; k < @_output_count; k++)\n"
                                   "        total += y[k] *= @_balance[k];\n"
                                   "    for (int k = 0; k < @_output_count; k++)\n"
                                   "        y[k] /= total;\n";

static const char class_code[] = "    int best = 0;\n"
                                 "    for (int k = 0; k < @_output_count; k++) {\n"
                                 "        outputs[k] = (REAL)y[k];\n"
                                 "        best = y[k] > y[best] ? k : best;\n"
                                 "    }\n"
                                 "    return best;\n"
                                 "}\n";

static const char regression_code[] =
    "    for (long k = 0; k < @_output_count; k++)\n"
    "        outputs[k] = @_output_scales[2 * k] + @_output_scales[2 * k + 1] * (REAL)y[k];\n"
    "    return -1;\n"
    "}\n";

void export_model(const Model *model, const char *prefix, const CSource *source)
{
    const Encoding *encoding = model->encoding;
    source_print(source, prefix,
                 "/* A model of the kind \"%s\", written by brood2c. Link with -lm. */\n",
                 model->kind->name);
    source_code(source, prefix, interface);
    export_cells(encoding, prefix, source);
    write_terms(encoding, prefix, source);
    write_sources(encoding, prefix, source);
    source_code(source, prefix, term_code);
    if (encoding->inputs > 0)
        write_scales(encoding->input_scales, encoding->inputs, prefix, "input_scales", source);
    if (!encoding->classifies)
        write_scales(encoding->output_scales, encoding->outputs, prefix, "output_scales", source);
    if (model->balance)
        source_float_array(source, prefix, "balance", model->balance, (size_t)encoding->outputs);
    Bytes body = {0};
    bytes_printf(&body, "%s_body", prefix);
    model->kind->write_c(model->body, body.data, source);
    bytes_free(&body);
    source_code(source, prefix, "int @_predict(const REAL *values, REAL *outputs)\n{\n");
    write_coding(encoding, prefix, source);
    source_code(source, prefix, "    @_body(x, features, y);\n");
    source_code(source, prefix, model->balance ? balance_code : "");
    source_code(source, prefix, encoding->classifies ? class_code : regression_code);
}
