#include "encode/code.h"

#include "base/fail.h"
#include "base/memory.h"
#include "table/target.h"

#include <math.h>
#include <string.h>

Coder coder_new(const Encoding *encoding, Heading table)
{
    Heading known = {"the model", &encoding->names, encoding->headed};
    Role *roles = NEW(Role, encoding->columns);
    for (int c = 0; c < encoding->columns; c++)
        roles[c] = encoding->sources[c].role;
    Coder coder = {.encoding = encoding,
                   .places = columns_match(known, roles, table),
                   .input_places = NEW(int32_t, encoding->inputs),
                   .wordy = NEW(int32_t, encoding->columns)};
    for (int c = 0; c < encoding->columns; c++) {
        if (encoding->sources[c].width > 0 && coder.places[c] < 0)
            column_missing(known, c, table);
        if (encoding->sources[c].categories.count > 0)
            coder.wordy[coder.wordy_count++] = c;
    }
    for (int i = 0; i < encoding->inputs; i++)
        coder.input_places[i] = coder.places[encoding->column_of[i]];
    coder.targets = role_columns(roles, encoding->columns, ROLE_TARGET, &coder.target_count);
    for (int k = 0; k < coder.target_count; k++)
        if ((coder.targets[k] = coder.places[coder.targets[k]]) < 0)
            coder.target_count = 0;
    free(roles);
    return coder;
}

void coder_free(Coder *coder)
{
    free(coder->places);
    free(coder->input_places);
    free(coder->wordy);
    free(coder->targets);
}

/* A gap stays NaN. */
static float scaled(double value, Scale scale)
{
    double coded = (value - scale.centre) / scale.spread;
    coded = coded > CODED_LIMIT ? CODED_LIMIT : coded;
    return (float)(coded < -CODED_LIMIT ? -CODED_LIMIT : coded);
}

void code_numbers(const Coder *coder, const double *cells, float *x)
{
    const Encoding *encoding = coder->encoding;
    for (int i = 0; i < encoding->inputs; i++)
        x[i] = scaled(cells[coder->input_places[i]], encoding->input_scales[i]);
}

void code_category(const Encoding *encoding, int column, int category, float *x)
{
    const Source *source = &encoding->sources[column];
    int marked = source->first + category - source_unmarked(source);
    for (int i = source->first; i < source->first + source->width; i++)
        x[i] = category < 0 ? NAN : scaled(i == marked, encoding->input_scales[i]);
}

void code_quantities(const Coder *coder, const double *cells, float *values)
{
    for (int k = 0; k < coder->target_count; k++)
        values[k] = scaled(cells[coder->targets[k]], coder->encoding->output_scales[k]);
}

/* Refuse a sample that a model of another table cannot have meant. */
static void check_kinds(const Coder *coder, const LabelledTable *labelled)
{
    const Encoding *encoding = coder->encoding;
    const Table *table = &labelled->table;
    for (int c = 0; c < encoding->columns; c++) {
        const Source *source = &encoding->sources[c];
        const char *name = encoding->names.texts[c];
        int place = coder->places[c];
        if (source->role == ROLE_TARGET && (place < 0 || labelled->roles[place] != ROLE_TARGET))
            fail("%s: the model's target is %s: choose it with -C", table->name, name);
        if (source->width > 0 && labelled->roles[place] != ROLE_INPUT)
            fail("%s: the model has the input %s, which is no input here", table->name, name);
        if (source->width > 0 && !source->categories.count != !table->categories[place].count)
            fail("%s: the model takes %s in the column %s, and the table has none", table->name,
                 source->categories.count ? "categories" : "numbers", name);
    }
    if (encoding->classifies != (labelled->labels != NULL))
        fail("%s: the model's target is %s, and the table's is not", table->name,
             encoding->classifies ? "a class" : "a quantity");
}

static int row_at(const int32_t *rows, int i)
{
    return rows ? rows[i] : i;
}

static void apply_categories(const Coder *coder, int column, const Table *table,
                             const int32_t *rows, Dataset *data)
{
    int place = coder->places[column];
    const Words *texts = &table->categories[place];
    int32_t *known = NEW(int32_t, texts->count);
    for (int k = 0; k < texts->count; k++)
        known[k] = words_match(&coder->encoding->sources[column].categories, texts->texts[k],
                               strlen(texts->texts[k]));
    for (int i = 0; i < data->rows; i++) {
        double cell = table_row(table, row_at(rows, i))[place];
        code_category(coder->encoding, column, isnan(cell) ? -1 : known[(int)cell],
                      data->x + (size_t)i * (size_t)data->inputs);
    }
    free(known);
}

static void apply_labels(const Encoding *encoding, const LabelledTable *labelled,
                         const int32_t *rows, Dataset *data)
{
    int32_t *known = NEW(int32_t, labelled->classes.count);
    for (int k = 0; k < labelled->classes.count; k++)
        if ((known[k] = class_match(&encoding->labels, labelled->classes.texts[k])) < 0)
            fail("%s: the model has no class \"%s\"", labelled->table.name,
                 labelled->classes.texts[k]);
    data->labels = NEW(int32_t, data->rows);
    for (int i = 0; i < data->rows; i++)
        data->labels[i] = known[labelled->labels[row_at(rows, i)]];
    free(known);
}

Dataset encoding_apply(const Encoding *encoding, const LabelledTable *labelled, const int32_t *rows,
                       int count)
{
    const Table *table = &labelled->table;
    Coder coder = coder_new(encoding, (Heading){table->name, &table->names, table->headed});
    check_kinds(&coder, labelled);
    table_check_size(table->name, count, encoding->inputs);
    size_t inputs = (size_t)encoding->inputs, outputs = (size_t)encoding->outputs;
    Dataset data = {.rows = count, .inputs = encoding->inputs, .outputs = encoding->outputs};
    data.x = NEW(float, (size_t)count *inputs);
    data.values = encoding->classifies ? NULL : NEW(float, (size_t)count *outputs);
    data.groups = labelled->groups ? NEW(int32_t, count) : NULL;
    for (int i = 0; i < count; i++) {
        const double *cells = table_row(table, row_at(rows, i));
        code_numbers(&coder, cells, data.x + (size_t)i * inputs);
        if (data.values)
            code_quantities(&coder, cells, data.values + (size_t)i * outputs);
        if (data.groups)
            data.groups[i] = labelled->groups[row_at(rows, i)];
    }
    for (int k = 0; k < coder.wordy_count; k++)
        apply_categories(&coder, coder.wordy[k], table, rows, &data);
    if (encoding->classifies)
        apply_labels(encoding, labelled, rows, &data);
    coder_free(&coder);
    data.encoding = encoding;
    dataset_features_from_inputs(&data);
    return data;
}
