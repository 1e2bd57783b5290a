#include "table/holdout.h"

#include "base/memory.h"
#include "table/dataset.h"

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

static bool is_complete(const Sample *sample)
{
    const Table *table = &sample->table;
    int32_t *keys = NEW(int32_t, table->rows);
    int combinations = 1, different = 0;
    for (int c = 0; c < table->columns && combinations > 0 && combinations <= table->rows; c++)
        if (sample->roles[c] == ROLE_INPUT)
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
static void restore_needed(const Sample *sample, bool *held)
{
    int32_t *kept_of_class = NEW(int32_t, sample->classes.count);
    bool *needed = NEW(bool, sample->rows);
    for (int r = 0; sample->labels && r < sample->rows; r++)
        kept_of_class[sample->labels[r]] += !held[r];
    for (int r = 0; r < sample->rows; r++)
        if (r >= sample->own_rows || (sample->labels && kept_of_class[sample->labels[r]] == 0))
            needed[sample->groups ? sample->groups[r] : r] = true;
    for (int r = 0; r < sample->own_rows; r++)
        held[r] &= !needed[sample->groups ? sample->groups[r] : r];
    free(needed);
    free(kept_of_class);
}

static void hold_one_fold(const Sample *sample, bool *held)
{
    Dataset own = {.rows = sample->own_rows,
                   .outputs = sample->classes.count,
                   .labels = sample->labels,
                   .groups = sample->groups};
    int32_t *folds = NEW(int32_t, own.rows);
    Rng rng = rng_seeded(0);
    int count = CLAMP(own.rows / AMPLE_ROWS, FOLDS, 3 * FOLDS), size = 0;
    dataset_folds(&own, count, &rng, folds);
    for (int r = 0; r < own.rows; r++)
        size += folds[r] == 0;
    /* With only a few groups, one may be too much of the table to spare. */
    for (int r = 0; r < own.rows && 3 * size <= sample->rows; r++)
        held[r] = folds[r] == 0;
    free(folds);
    restore_needed(sample, held);
}

Holdout holdout_choose(const Sample *sample)
{
    Holdout holdout = {.order = NEW(int32_t, sample->rows),
                       .complete = sample->labels && is_complete(sample)};
    bool *held = NEW(bool, sample->rows);
    if (!holdout.complete && sample->own_rows >= FEWEST_ROWS)
        hold_one_fold(sample, held);
    for (int r = 0; r < sample->rows; r++)
        holdout.count += held[r];
    int next[] = {0, sample->rows - holdout.count};
    for (int r = 0; r < sample->rows; r++)
        holdout.order[next[held[r]]++] = r;
    free(held);
    return holdout;
}
