#include "encode/holdout.h"

#include "base/memory.h"

#include <math.h>

enum { FEWEST_ROWS = 60, FOLDS = 7, AMPLE_ROWS = 10000, TEST_FOLDS = 100 };

typedef enum { TRAINS, HELD, TESTED } Side;

/* Put back the groups that added rows belong to, and the rows of classes that would have none. */
static void restore_needed(const Dataset *data, int own_rows, Side side, Side *sides)
{
    int32_t *training = NEW(int32_t, data->outputs), last = data->rows;
    for (int r = 0; r < data->rows; r++) {
        last = data->groups ? MAX(last, data->groups[r]) : last;
        if (data->labels)
            training[data->labels[r]] += sides[r] == TRAINS;
    }
    bool *needed = NEW(bool, last + 1);
    for (int r = 0; r < data->rows; r++)
        if (r >= own_rows || (data->labels && training[data->labels[r]] == 0))
            needed[data->groups ? data->groups[r] : r] = true;
    for (int r = 0; r < own_rows; r++)
        if (sides[r] == side && needed[data->groups ? data->groups[r] : r])
            sides[r] = TRAINS;
    free(needed);
    free(training);
}

/* Deal the table's own training rows into folds, and move `taken` evenly spaced ones to a side. */
static void set_apart(const Dataset *data, int own_rows, Side side, int folds, int taken,
                      Side *sides)
{
    int32_t *rows = NEW(int32_t, 2 * (ptrdiff_t)own_rows), *fold_of = rows + own_rows;
    int count = 0, size = 0;
    for (int r = 0; r < own_rows; r++)
        if (sides[r] == TRAINS)
            rows[count++] = r;
    Dataset answers = {.outputs = data->outputs, .labels = data->labels, .groups = data->groups};
    Dataset dealt = dataset_subset(&answers, rows, count);
    Rng rng = rng_seeded(0);
    dataset_folds(&dealt, folds, &rng, fold_of);
    for (int i = 0; i < count; i++)
        size += fold_of[i] * taken % folds < taken;
    /* With only a few groups, one may be too much of the table to spare. */
    bool spared = side == TESTED ? size < count : 3 * size <= count + data->rows - own_rows;
    for (int i = 0; spared && i < count; i++)
        if (fold_of[i] * taken % folds < taken)
            sides[rows[i]] = side;
    restore_needed(data, own_rows, side, sides);
    dataset_free(&dealt);
    free(rows);
}

static int list_side(const Side *sides, int rows, Side side, int32_t *list)
{
    int count = 0;
    for (int r = 0; r < rows; r++)
        if (sides[r] == side)
            list[count++] = r;
    return count;
}

static Holdout choose(const Dataset *data, int own_rows, double test_share, bool holds_back)
{
    Holdout holdout = {.order = NEW(int32_t, data->rows)};
    Side *sides = NEW(Side, data->rows);
    int folds = MIN(own_rows, TEST_FOLDS);
    if (test_share > 0)
        set_apart(data, own_rows, TESTED, folds, MAX((int)lround(test_share * folds), 1), sides);
    int left = list_side(sides, own_rows, TRAINS, holdout.order);
    if (holds_back && left >= FEWEST_ROWS)
        set_apart(data, own_rows, HELD, CLAMP(left / AMPLE_ROWS, FOLDS, 3 * FOLDS), 1, sides);
    holdout.training = list_side(sides, data->rows, TRAINS, holdout.order);
    holdout.held = list_side(sides, data->rows, HELD, holdout.order + holdout.training);
    holdout.tested =
        list_side(sides, data->rows, TESTED, holdout.order + holdout.training + holdout.held);
    free(sides);
    return holdout;
}

Holdout holdout_choose(const LabelledTable *labelled, double test_share, bool holds_back)
{
    Dataset answers = {.rows = labelled->rows,
                       .outputs = labelled->classes.count,
                       .labels = labelled->labels,
                       .groups = labelled->groups};
    return choose(&answers, labelled->own_rows, test_share, holds_back);
}

Dataset holdout_apart(const Dataset *data, int *held)
{
    Holdout holdout = choose(data, data->rows, 0, true);
    Dataset ordered = dataset_subset(data, holdout.order, data->rows);
    *held = holdout.held;
    free(holdout.order);
    return ordered;
}
