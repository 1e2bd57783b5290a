#include "encode/holdout.h"

#include "base/memory.h"
#include "encode/dataset.h"

#include <math.h>

enum { FEWEST_ROWS = 60, FOLDS = 7, AMPLE_ROWS = 10000, LEVEL_LIMIT = 4 };

/* Add a column to each row's key, as one more digit. Returns its base; 0 if it has many values. */
static int extend_keys(const Table *table, int column, int32_t *keys)
{
    double levels[LEVEL_LIMIT];
    int count = 0;
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        int level = 0;
        while (level < count && levels[level] != value && !(isnan(value) && isnan(levels[level])))
            level++;
        if (level == LEVEL_LIMIT)
            return 0;
        levels[level] = value;
        count = MAX(count, level + 1);
        keys[r] = keys[r] * LEVEL_LIMIT + level;
    }
    for (int r = 0; r < table->rows; r++)
        keys[r] = keys[r] / LEVEL_LIMIT * count + keys[r] % LEVEL_LIMIT;
    return count;
}

static bool is_complete(const LabelledTable *labelled)
{
    const Table *table = &labelled->table;
    int32_t *keys = NEW(int32_t, table->rows);
    int combinations = 1, different = 0;
    for (int c = 0; c < table->columns && combinations > 0 && combinations <= table->rows; c++)
        if (labelled->roles[c] == ROLE_INPUT)
            combinations *= extend_keys(table, c, keys);
    bool *seen = NEW(bool, table->rows);
    for (int r = 0; combinations == table->rows && r < table->rows; r++) {
        different += !seen[keys[r]];
        seen[keys[r]] = true;
    }
    free(seen);
    free(keys);
    return different == table->rows;
}

/* Put back the groups that rows of -A belong to, and the rows of classes that would have none left.
 */
static void restore_needed(const LabelledTable *labelled, bool *held)
{
    int32_t *kept_of_class = NEW(int32_t, labelled->classes.count);
    bool *needed = NEW(bool, labelled->rows);
    for (int r = 0; labelled->labels && r < labelled->rows; r++)
        kept_of_class[labelled->labels[r]] += !held[r];
    for (int r = 0; r < labelled->rows; r++)
        if (r >= labelled->own_rows ||
            (labelled->labels && kept_of_class[labelled->labels[r]] == 0))
            needed[labelled->groups ? labelled->groups[r] : r] = true;
    for (int r = 0; r < labelled->own_rows; r++)
        held[r] &= !needed[labelled->groups ? labelled->groups[r] : r];
    free(needed);
    free(kept_of_class);
}

static void hold_one_fold(const LabelledTable *labelled, bool *held)
{
    Dataset own = {.rows = labelled->own_rows,
                   .outputs = labelled->classes.count,
                   .labels = labelled->labels,
                   .groups = labelled->groups};
    int32_t *folds = NEW(int32_t, own.rows);
    Rng rng = rng_seeded(0);
    int count = CLAMP(own.rows / AMPLE_ROWS, FOLDS, 3 * FOLDS), size = 0;
    dataset_folds(&own, count, &rng, folds);
    for (int r = 0; r < own.rows; r++)
        size += folds[r] == 0;
    /* With only a few groups, one may be too much of the table to spare. */
    for (int r = 0; r < own.rows && 3 * size <= labelled->rows; r++)
        held[r] = folds[r] == 0;
    free(folds);
    restore_needed(labelled, held);
}

Holdout holdout_choose(const LabelledTable *labelled)
{
    Holdout holdout = {.order = NEW(int32_t, labelled->rows),
                       .complete = labelled->labels && is_complete(labelled)};
    bool *held = NEW(bool, labelled->rows);
    if (!holdout.complete && labelled->own_rows >= FEWEST_ROWS)
        hold_one_fold(labelled, held);
    for (int r = 0; r < labelled->rows; r++)
        holdout.count += held[r];
    int next[] = {0, labelled->rows - holdout.count};
    for (int r = 0; r < labelled->rows; r++)
        holdout.order[next[held[r]]++] = r;
    free(held);
    return holdout;
}
