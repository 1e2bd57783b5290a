#include "encode/code.h"

#include "base/fail.h"
#include "base/memory.h"
#include "table/target.h"

#include <math.h>
#include <string.h>

static Heading heading_of(const Encoding *encoding)
{
    return (Heading){"the model", &encoding->names, encoding->headed};
}

static Role *roles_of(const Encoding *encoding)
{
    Role *roles = NEW(Role, encoding->columns);
    for (int c = 0; c < encoding->columns; c++)
        roles[c] = encoding->sources[c].role;
    return roles;
}

Coder coder_new(const Encoding *encoding, Heading table)
{
    Heading known = heading_of(encoding);
    Role *roles = roles_of(encoding);
    Coder coder = {.encoding = encoding,
                   .places = columns_match(known, roles, table),
                   .needed = NEW(int32_t, encoding->columns),
                   .cells = NEW(double, encoding->columns)};
    for (int c = 0; c < encoding->columns; c++) {
        if (!encoding->sources[c].needed)
            continue;
        if (coder.places[c] < 0)
            column_missing(known, c, table);
        coder.needed[coder.needed_count++] = c;
    }
    coder.targets = role_columns(roles, encoding->columns, ROLE_TARGET, &coder.target_count);
    for (int k = 0; k < coder.target_count; k++)
        if (coder.places[coder.targets[k]] < 0)
            coder.target_count = 0;
    free(roles);
    return coder;
}

void coder_free(Coder *coder)
{
    FREE_ALL(coder->places, coder->needed, coder->targets, coder->cells);
}

Dataset code_blank(const Encoding *encoding, int rows)
{
    size_t inputs = (size_t)encoding->inputs, features = (size_t)encoding->features;
    return (Dataset){
        .rows = rows,
        .inputs = encoding->inputs,
        .features = encoding->features,
        .outputs = encoding->outputs,
        .x = inputs ? reallocate(NULL, (size_t)rows, inputs * sizeof(float)) : NULL,
        .cells = features ? reallocate(NULL, (size_t)rows, features * sizeof(double)) : NULL,
        .encoding = encoding,
    };
}

static inline double derived_value(const Source *source, const Term *term, double cell)
{
    switch (term->type) {
    case TERM_RAMP:
        return ramp_code(&source->ramp, cell);
    case TERM_MISSING:
        return isnan(cell) != 0;
    case TERM_INDICATOR:
        return cell >= 0 ? (double)(cell == term->key) : NAN;
    default:
        return cell >= 0 ? source->statistics[(ptrdiff_t)cell * source->width + term->key] : 0;
    }
}

static inline double term_value(const Source *sources, const Term *term, const double *cells)
{
    double cell = cells[term->column];
    return term->type <= TERM_BINARY ? cell : derived_value(&sources[term->column], term, cell);
}

void code_row(const Coder *coder, Dataset *data, int row)
{
    const Encoding own = *coder->encoding;
    const double *cells = coder->cells;
    float *x = data->x ? data->x + (ptrdiff_t)row * own.inputs : NULL;
    double *features = data->cells ? data->cells + (ptrdiff_t)row * own.features : NULL;
    for (int i = 0; x && i < own.inputs; i++)
        x[i] = code_scaled(term_value(own.sources, &own.input_terms[i], cells), own.input_scales[i],
                           own.bound);
    for (int i = 0; features && i < own.features; i++)
        features[i] =
            own.scaled_features && x ? x[i] : term_value(own.sources, &own.feature_terms[i], cells);
}

void code_targets(const Coder *coder, Dataset *data, int row)
{
    for (int k = 0; k < coder->target_count; k++)
        data->values[(ptrdiff_t)row * data->outputs + k] = code_scaled(
            coder->cells[coder->targets[k]], coder->encoding->output_scales[k], CODED_LIMIT);
}

Lookup lookup_new(const Words *from, const Words *to)
{
    return (Lookup){from, to, NEW(int32_t, from->count)};
}

double lookup_cell(const Lookup *lookup, double cell)
{
    if (isnan(cell))
        return cell;
    int32_t *found = &lookup->found[(int)cell];
    const char *text = lookup->from->texts[(int)cell];
    if (!*found)
        *found = words_match(lookup->to, text, strlen(text)) + 2;
    return *found - 2;
}

LabelledTable encoding_load_table(const Encoding *encoding, const char *path, TableOptions options,
                                  Team *team)
{
    static const ColumnFormat class_format = {.type = CELLS_CATEGORIES};
    const ColumnFormat **formats = NEW(const ColumnFormat *, encoding->columns);
    Role *roles = roles_of(encoding);
    int targets;
    free(role_columns(roles, encoding->columns, ROLE_TARGET, &targets));
    for (int c = 0; c < encoding->columns; c++) {
        const Source *source = &encoding->sources[c];
        if (source->needed || source->role == ROLE_TARGET)
            formats[c] = &source->format;
        if (source->role == ROLE_TARGET && encoding->classifies && targets == 1 &&
            !format_has_categories(formats[c]))
            formats[c] = &class_format;
    }
    options.known = &(KnownColumns){heading_of(encoding), roles, formats};
    options.regression |= !encoding->classifies;
    LabelledTable labelled = labelled_load(path, &options, team);
    free(formats);
    free(roles);
    return labelled;
}

/* Refuse a table that a model of another table cannot have meant. */
static void check_columns(const Coder *coder, const LabelledTable *labelled)
{
    const Encoding *encoding = coder->encoding;
    const Table *table = &labelled->table;
    for (int c = 0; c < encoding->columns; c++) {
        const Source *source = &encoding->sources[c];
        const char *name = encoding->names.texts[c];
        int place = coder->places[c];
        if (source->role == ROLE_TARGET && (place < 0 || labelled->roles[place] != ROLE_TARGET))
            fail("%s: the model's target is %s: choose it with -C", table->name, name);
        if (source->needed && labelled->roles[place] != ROLE_INPUT)
            fail("%s: the model has the input %s, which is no input here", table->name, name);
        bool categories = format_has_categories(&source->format);
        if (source->needed && categories != format_has_categories(&table->formats[place]))
            fail("%s: the model takes %s in the column %s, and the table has none", table->name,
                 categories ? "categories" : "numbers", name);
    }
    if (encoding->classifies != (labelled->labels != NULL))
        fail("%s: the model's target is %s, and the table's is not", table->name,
             encoding->classifies ? "a class" : "numeric");
}

static void apply_terms(const Coder *coder, const Table *table, const int32_t *rows, Dataset *data)
{
    Lookup *lookups = NEW(Lookup, coder->needed_count);
    for (int k = 0; k < coder->needed_count; k++) {
        const Source *source = &coder->encoding->sources[coder->needed[k]];
        if (format_has_categories(&source->format))
            lookups[k] = lookup_new(&table->categories[coder->places[coder->needed[k]]],
                                    &source->categories);
    }
    for (int r = 0; r < data->rows; r++) {
        const double *cells = chosen_row(table, rows, r);
        for (int k = 0; k < coder->needed_count; k++) {
            double cell = cells[coder->places[coder->needed[k]]];
            coder->cells[coder->needed[k]] =
                lookups[k].found ? lookup_cell(&lookups[k], cell) : cell;
        }
        code_row(coder, data, r);
        if (!data->values)
            continue;
        for (int k = 0; k < coder->target_count; k++)
            coder->cells[coder->targets[k]] = cells[coder->places[coder->targets[k]]];
        code_targets(coder, data, r);
    }
    for (int k = 0; k < coder->needed_count; k++)
        free(lookups[k].found);
    free(lookups);
}

static int32_t *apply_labels(const Encoding *encoding, const LabelledTable *labelled,
                             const int32_t *rows, int count)
{
    int32_t *known = NEW(int32_t, labelled->classes.count), *labels = NEW(int32_t, count);
    for (int k = 0; k < labelled->classes.count; k++) {
        known[k] = class_match(&encoding->labels, labelled->classes.texts[k]);
        if (known[k] < 0 && k < labelled->classes.count - labelled->untrained)
            fail("%s: the model has no class \"%s\"", labelled->table.name,
                 labelled->classes.texts[k]);
    }
    for (int i = 0; i < count; i++)
        labels[i] = known[labelled->labels[rows ? rows[i] : i]];
    free(known);
    return labels;
}

Dataset encoding_apply(const Encoding *encoding, const LabelledTable *labelled, const int32_t *rows,
                       int count)
{
    const Table *table = &labelled->table;
    Coder coder = coder_new(encoding, (Heading){table->name, &table->names, table->headed});
    check_columns(&coder, labelled);
    table_check_size(table->name, count, MAX(encoding->inputs, encoding->features));
    memory_require((4.0 * encoding->inputs + 8.0 * encoding->features) * count, table->name);
    Dataset data = code_blank(encoding, count);
    if (encoding->classifies)
        data.labels = apply_labels(encoding, labelled, rows, count);
    else
        data.values = NEW(float, (ptrdiff_t)count * encoding->outputs);
    data.groups = labelled->groups ? NEW(int32_t, count) : NULL;
    for (int i = 0; data.groups && i < count; i++)
        data.groups[i] = labelled->groups[rows ? rows[i] : i];
    apply_terms(&coder, table, rows, &data);
    coder_free(&coder);
    return data;
}
