#include "exam/splits.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/rng.h"

#include <math.h>

const char *const part_names[] = {"train", "test"};

/* What stays on one side: a group or, without -G, a row. */
static int unit_of(const LabelledTable *labelled, int row)
{
    return labelled->groups ? labelled->groups[row] : row;
}

static double wanted_rows(const LabelledTable *labelled, double share)
{
    if (share > 1 && share != floor(share))
        fail("-f %g: expected a share below 1, or a whole number of rows", share);
    double wanted = share >= 1 ? share : share * labelled->own_rows;
    if (round(wanted) < 1 || round(wanted) >= labelled->own_rows)
        fail("-f %g: of %d row%s, that leaves none to %s", share, labelled->own_rows,
             labelled->own_rows == 1 ? "" : "s", round(wanted) < 1 ? "test" : "train on");
    return wanted;
}

/* How many of the units, in this order, come nearest to the wanted rows: one to all but one. */
static int units_to_test(const int32_t *order, const int32_t *sizes, int units, double wanted)
{
    int taken = 1, rows = sizes[order[0]];
    while (taken < units - 1 && rows + sizes[order[taken]] / 2.0 <= wanted)
        rows += sizes[order[taken++]];
    return taken;
}

/* Returns the number of test rows. */
static int draw_split(const LabelledTable *labelled, const int32_t *sizes, int units, double wanted,
                      Rng rng, uint8_t *parts)
{
    int32_t *order = NEW(int32_t, units);
    bool *tested = NEW(bool, units);
    for (int u = 0; u < units; u++)
        order[u] = u;
    rng_shuffle(&rng, order, units);
    int rows = 0;
    for (int i = units_to_test(order, sizes, units, wanted) - 1; i >= 0; i--) {
        tested[order[i]] = true;
        rows += sizes[order[i]];
    }
    for (int r = 0; r < labelled->rows; r++)
        if (unit_of(labelled, r) < units && tested[unit_of(labelled, r)])
            parts[r] = r < labelled->own_rows ? PART_TEST : PART_NONE;
    free(order);
    free(tested);
    return rows;
}

Splits splits_draw(const LabelledTable *labelled, int count, double share, uint64_t seed)
{
    double wanted = wanted_rows(labelled, share), tested = 0;
    int units = labelled->groups ? labelled->own_groups : labelled->own_rows;
    if (units < 2)
        fail("-G: all rows are of one group, so they cannot be split");
    memory_require((double)count * labelled->rows, "the splits");
    size_t rows = (size_t)labelled->rows;
    uint8_t *parts = NEW(uint8_t, (size_t)count * rows);
    int32_t *sizes = NEW(int32_t, units);
    for (int r = 0; r < labelled->own_rows; r++)
        sizes[unit_of(labelled, r)]++;
    for (size_t split = 0; split < (size_t)count; split++)
        tested += draw_split(labelled, sizes, units, wanted, rng_branch(rng_seeded(seed), split),
                             parts + split * rows);
    free(sizes);
    return (Splits){count, labelled->rows, parts, tested / count};
}

void splits_free(Splits *splits)
{
    free(splits->parts);
}

int split_rows(const Splits *splits, int split, Part part, int32_t *rows)
{
    const uint8_t *parts = split_parts(splits, split);
    int count = 0;
    for (int r = 0; r < splits->rows; r++)
        if (parts[r] == part)
            rows[count++] = r;
    return count;
}
