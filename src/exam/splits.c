#include "exam/splits.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/rng.h"

#include <math.h>
#include <string.h>

const char *const part_names[] = {"train", "test"};

/* What stays on one side of a split: a group, or a row that stands alone. */
typedef struct {
    int32_t rows, label;      /* the rarest class among its rows */
    int32_t tests, last_test; /* how many splits have tested it; the latest of them, from 1 */
} Unit;

typedef struct {
    Unit *units;
    int count;
    int32_t *order;
    double wanted;                  /* test rows */
    int64_t numerator, denominator; /* the share of the units to test */
} Urn;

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

static void describe_units(const LabelledTable *labelled, Unit *units)
{
    int32_t *sizes = NEW(int32_t, labelled->classes.count + 1);
    for (int r = 0; labelled->labels && r < labelled->own_rows; r++)
        sizes[labelled->labels[r]]++;
    for (int r = 0; r < labelled->own_rows; r++) {
        Unit *unit = &units[unit_of(labelled, r)];
        int label = labelled->labels ? labelled->labels[r] : 0;
        if (unit->rows++ == 0 || sizes[label] < sizes[unit->label] ||
            (sizes[label] == sizes[unit->label] && label < unit->label))
            unit->label = label;
    }
    free(sizes);
}

/* Units of one class, and of a size within a factor of 2, can stand in for each other. */
static int64_t stratum_of(const Unit *unit)
{
    return 32 * (int64_t)unit->label + ilogb(unit->rows);
}

static int by_key(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static void sort_by_stratum(Urn *urn)
{
    int64_t *keys = NEW(int64_t, urn->count);
    for (int u = 0; u < urn->count; u++)
        keys[u] = stratum_of(&urn->units[u]) << 32 | u;
    qsort(keys, (size_t)urn->count, sizeof *keys, by_key);
    for (int i = 0; i < urn->count; i++)
        urn->order[i] = (int32_t)(keys[i] & INT32_MAX);
    free(keys);
}

static Urn urn_new(const LabelledTable *labelled, double share)
{
    Urn urn = {.count = labelled->groups ? labelled->own_groups : labelled->own_rows,
               .wanted = wanted_rows(labelled, share),
               .denominator = share >= 1 ? labelled->own_rows : 1000000000};
    if (urn.count < 2)
        fail("all rows are of one group, so they cannot be split: -G 0 splits by row");
    urn.numerator = llround(share >= 1 ? share : share * 1e9);
    int64_t tested = urn.numerator * urn.count / urn.denominator;
    if (tested < 1 || tested >= urn.count - 1) {
        urn.numerator = CLAMP(tested, 1, urn.count - 1);
        urn.denominator = urn.count;
    }
    urn.units = NEW(Unit, urn.count);
    urn.order = NEW(int32_t, urn.count);
    describe_units(labelled, urn.units);
    sort_by_stratum(&urn);
    return urn;
}

static void test_unit(Unit *unit, int split)
{
    unit->tests++;
    unit->last_test = split + 1;
}

/* As many units, in a random order, as come nearest to the wanted rows: one to all but one. */
static void draw_independently(Urn *urn, int split, Rng rng)
{
    for (int u = 0; u < urn->count; u++)
        urn->order[u] = u;
    rng_shuffle(&rng, urn->order, urn->count);
    for (int taken = 0, rows = 0; taken < urn->count - 1; taken++) {
        Unit *unit = &urn->units[urn->order[taken]];
        if (taken > 0 && rows + unit->rows / 2.0 > urn->wanted)
            break;
        rows += unit->rows;
        test_unit(unit, split);
    }
}

/* Test so many of these units, at random among those that have been tested least. */
static void draw_from_stratum(Unit *units, int32_t *members, int count, int64_t quota, int split,
                              Rng *rng)
{
    rng_shuffle(rng, members, count);
    int fewest = INT32_MAX;
    for (int i = 0; i < count; i++)
        fewest = MIN(fewest, units[members[i]].tests);
    for (int extra = 0; extra <= 1; extra++)
        for (int i = 0; i < count && quota > 0; i++) {
            Unit *unit = &units[members[i]];
            if (unit->tests == fewest + extra && unit->last_test != split + 1) {
                test_unit(unit, split);
                quota--;
            }
        }
}

static int64_t rounded_share(const Urn *urn, int64_t units)
{
    return (2 * units * urn->numerator + urn->denominator) / (2 * urn->denominator);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/*
 * Neighbouring turns go to neighbouring places, which hold one class. So the splits within a round
 * take their turns in strides of the golden ratio, and even a few of them mix the classes.
 */
static int64_t turn_of(const Urn *urn, int split)
{
    int64_t round = split * urn->numerator / urn->denominator;
    int64_t first = DIVIDE_UP(round * urn->denominator, urn->numerator);
    int64_t turns = (round + 1) * urn->denominator / urn->numerator - first;
    if (split - first >= turns)
        return split; /* it ends one round and starts the next */
    int64_t stride = llround(0.618034 * (double)turns);
    while (common_divisor(stride, turns) != 1)
        stride++;
    return first + (split - first) * stride % turns;
}

/*
 * With a share f, turn s gives the units from place a to place b a quota of
 * round((b + s) f) - round((a + s) f). That is their share, up or down, for every stratum, every
 * class and the whole; and over the splits it gives each unit its turn.
 */
static void draw_in_turn(Urn *urn, int split, Rng rng)
{
    int64_t turn = turn_of(urn, split);
    for (int first = 0, end = 0; first < urn->count; first = end) {
        int64_t stratum = stratum_of(&urn->units[urn->order[first]]);
        while (end < urn->count && stratum_of(&urn->units[urn->order[end]]) == stratum)
            end++;
        int64_t quota = rounded_share(urn, end + turn) - rounded_share(urn, first + turn);
        draw_from_stratum(urn->units, urn->order + first, end - first, quota, split, &rng);
    }
}

Splits splits_draw(const LabelledTable *labelled, SplitOptions options)
{
    Urn urn = urn_new(labelled, options.share);
    memory_require((double)options.count * labelled->rows, "the splits");
    Splits splits = {options.count, labelled->rows,
                     NEW(uint8_t, (ptrdiff_t)options.count * labelled->rows), .units = urn.count};
    uint8_t *parts = splits.parts;
    for (int split = 0; split < options.count; split++, parts += labelled->rows) {
        Rng rng = rng_branch(rng_seeded(options.seed), (uint64_t)split);
        (options.independent ? draw_independently : draw_in_turn)(&urn, split, rng);
        for (int r = 0; r < labelled->rows; r++) {
            int unit = unit_of(labelled, r);
            if (unit < urn.count && urn.units[unit].last_test == split + 1)
                parts[r] = r < labelled->own_rows ? PART_TEST : PART_NONE;
            splits.test_rows += parts[r] == PART_TEST;
        }
    }
    splits.test_rows /= options.count;
    free(urn.units);
    free(urn.order);
    return splits;
}

Splits splits_external(const LabelledTable *labelled)
{
    Splits splits = {1, labelled->table.rows, NEW(uint8_t, labelled->table.rows),
                     .test_rows = labelled->test_rows};
    memset(splits.parts + labelled->rows, PART_TEST, (size_t)labelled->test_rows);
    int count;
    int32_t *rows = split_rows(&splits, 0, PART_TEST, &count);
    splits.units = rows_to_units(labelled, rows, count);
    free(rows);
    return splits;
}

void splits_free(Splits *splits)
{
    free(splits->parts);
}

int32_t *split_rows(const Splits *splits, int split, Part part, int *count)
{
    const uint8_t *parts = split_parts(splits, split);
    int32_t *rows = NEW(int32_t, splits->rows);
    *count = 0;
    for (int r = 0; r < splits->rows; r++)
        if (parts[r] == part)
            rows[(*count)++] = r;
    return rows;
}

int rows_to_units(const LabelledTable *labelled, int32_t *rows, int count)
{
    int32_t *numbers = NEW(int32_t, labelled->table.rows), units = 0;
    for (int i = 0; i < count; i++) {
        int32_t *number = &numbers[unit_of(labelled, rows[i])];
        if (!*number)
            *number = ++units;
        rows[i] = *number - 1;
    }
    free(numbers);
    return units;
}
