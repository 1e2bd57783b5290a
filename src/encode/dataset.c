#include "encode/dataset.h"

#include "base/memory.h"

#include <string.h>

static void *copy_rows(const void *from, size_t row_size, const int32_t *rows, int count)
{
    if (!from)
        return NULL;
    char *to = reallocate(NULL, (size_t)count, row_size);
    for (int i = 0; i < count; i++)
        memcpy(to + (size_t)i * row_size, (const char *)from + (size_t)rows[i] * row_size,
               row_size);
    return to;
}

Dataset dataset_subset(const Dataset *data, const int32_t *rows, int count)
{
    return (Dataset){
        .rows = count,
        .inputs = data->inputs,
        .features = data->features,
        .outputs = data->outputs,
        .encoding = data->encoding,
        .cells = copy_rows(data->cells, (size_t)data->features * sizeof(double), rows, count),
        .x = copy_rows(data->x, (size_t)data->inputs * sizeof(float), rows, count),
        .labels = copy_rows(data->labels, sizeof(int32_t), rows, count),
        .values = copy_rows(data->values, (size_t)data->outputs * sizeof(float), rows, count),
        .groups = copy_rows(data->groups, sizeof(int32_t), rows, count),
    };
}

static void *join_rows(void *to, int count, const void *more, int more_count, size_t row_size)
{
    if (!to || more_count == 0)
        return to;
    to = reallocate(to, (size_t)count + (size_t)more_count, row_size);
    memcpy((char *)to + (size_t)count * row_size, more, (size_t)more_count * row_size);
    return to;
}

Dataset dataset_sample(const Dataset *data, int most, Rng *rng)
{
    int32_t *order = NEW(int32_t, data->rows);
    for (int r = 0; r < data->rows; r++)
        order[r] = r;
    rng_shuffle(rng, order, data->rows);
    Dataset sample = dataset_subset(data, order, MIN(most, data->rows));
    free(order);
    return sample;
}

void dataset_append(Dataset *data, const Dataset *more)
{
    int own = data->rows, added = more->rows;
    data->x = join_rows(data->x, own, more->x, added, (size_t)data->inputs * sizeof(float));
    data->cells =
        join_rows(data->cells, own, more->cells, added, (size_t)data->features * sizeof(double));
    data->labels = join_rows(data->labels, own, more->labels, added, sizeof(int32_t));
    data->values =
        join_rows(data->values, own, more->values, added, (size_t)data->outputs * sizeof(float));
    data->groups = join_rows(data->groups, own, more->groups, added, sizeof(int32_t));
    data->rows += added;
}

Dataset dataset_range(const Dataset *data, int first, int count)
{
    Dataset range = *data;
    range.rows = count;
    range.x = data->x ? data->x + (ptrdiff_t)first * data->inputs : NULL;
    range.cells = data->cells ? data->cells + (ptrdiff_t)first * data->features : NULL;
    range.labels = data->labels ? data->labels + first : NULL;
    range.values = data->values ? data->values + (ptrdiff_t)first * data->outputs : NULL;
    range.groups = data->groups ? data->groups + first : NULL;
    return range;
}

void dataset_free(Dataset *data)
{
    FREE_ALL(data->x, data->cells, data->labels, data->values, data->groups);
    *data = (Dataset){0};
}

int32_t *order_by_label(const int32_t *labels, int count, int classes, int32_t *starts)
{
    int32_t *order = NEW(int32_t, count), *ends = NEW(int32_t, classes + 1);
    for (int i = 0; i < count; i++)
        ends[labels ? labels[i] : 0]++;
    for (int c = 0; c < classes; c++)
        ends[c + 1] += ends[c];
    for (int i = count - 1; i >= 0; i--)
        order[--ends[labels ? labels[i] : 0]] = i;
    if (starts)
        COPY(starts, ends, classes + 1);
    free(ends);
    return order;
}

/* A group, or a row that stands alone. Its class is that of its first row. */
typedef struct {
    int32_t label, rows, fold;
} Unit;

/* Number the units in the order of their first rows, whatever numbers the groups have. */
static int find_units(const Dataset *data, Unit *units, int32_t *unit_of_row)
{
    int32_t last_group = 0, count = 0;
    for (int row = 0; data->groups && row < data->rows; row++)
        last_group = MAX(last_group, data->groups[row]);
    int32_t *seen = NEW(int32_t, last_group + 1);
    for (int row = 0; row < data->rows; row++) {
        int32_t *number = &seen[data->groups ? data->groups[row] : 0];
        if (!data->groups || !*number) {
            units[count].label = data->labels ? data->labels[row] : 0;
            *number = ++count;
        }
        unit_of_row[row] = *number - 1;
        units[*number - 1].rows++;
    }
    free(seen);
    return count;
}

/* The units by class, and at random within each. */
static int32_t *dealing_order(const Unit *units, int count, int classes, Rng *rng)
{
    int32_t *labels = NEW(int32_t, count), *starts = NEW(int32_t, classes + 1);
    for (int u = 0; u < count; u++)
        labels[u] = units[u].label;
    int32_t *order = order_by_label(labels, count, classes, starts);
    for (int c = 0; c < classes; c++)
        rng_shuffle(rng, order + starts[c], starts[c + 1] - starts[c]);
    free(labels);
    free(starts);
    return order;
}

/* Each unit goes to the fold with the fewest rows of its class, and then with the fewest in all. */
static void deal(Unit *units, const int32_t *order, int count, int folds)
{
    int32_t *of_class = NEW(int32_t, folds), *in_all = NEW(int32_t, folds);
    for (int i = 0; i < count; i++) {
        Unit *unit = &units[order[i]];
        __builtin_prefetch(&units[order[MIN(i + 16, count - 1)]]);
        if (i > 0 && unit->label != units[order[i - 1]].label)
            CLEAR(of_class, folds);
        int best = 0;
        for (int f = 1; f < folds; f++)
            if (of_class[f] != of_class[best] ? of_class[f] < of_class[best]
                                              : in_all[f] < in_all[best])
                best = f;
        unit->fold = best;
        of_class[best] += unit->rows;
        in_all[best] += unit->rows;
    }
    free(of_class);
    free(in_all);
}

void dataset_folds(const Dataset *data, int folds, Rng *rng, int32_t *fold_of_row)
{
    Unit *units = NEW(Unit, data->rows);
    int count = find_units(data, units, fold_of_row);
    int32_t *order = dealing_order(units, count, data->labels ? data->outputs : 1, rng);
    deal(units, order, count, folds);
    for (int row = 0; row < data->rows; row++)
        fold_of_row[row] = units[fold_of_row[row]].fold;
    free(order);
    free(units);
}

static Dataset one_side(const Dataset *data, const int32_t *fold_of_row, int fold, bool inside)
{
    int32_t *rows = NEW(int32_t, data->rows);
    int count = 0;
    for (int row = 0; row < data->rows; row++)
        if ((fold_of_row[row] == fold) == inside)
            rows[count++] = row;
    Dataset side = dataset_subset(data, rows, count);
    free(rows);
    return side;
}

void dataset_split(const Dataset *data, const int32_t *fold_of_row, int fold, Dataset *kept,
                   Dataset *held)
{
    *kept = one_side(data, fold_of_row, fold, false);
    *held = one_side(data, fold_of_row, fold, true);
}
