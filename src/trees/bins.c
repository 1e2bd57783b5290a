#include "trees/bins.h"

#include "base/memory.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <math.h>

/* One input's distinct values. */
typedef struct {
    int count;
    float *values;
    int32_t *rows; /* that have each */
    uint8_t *bins;
    int32_t *of_row;
} Levels;

/* A bin ends with its fair share of the rows that are left, or when each level can have its own. */
static int cut_levels(const Levels *levels, int rows, float *edges)
{
    int first = isinf(levels->values[0]) != 0, bin = GAP_BIN + 1;
    int64_t left = rows - first * levels->rows[0], held = 0;
    levels->bins[0] = GAP_BIN;
    for (int level = first; level < levels->count; level++) {
        int later = levels->count - 1 - level, spare = BIN_LIMIT - 1 - bin;
        levels->bins[level] = (uint8_t)bin;
        held += levels->rows[level];
        if (later > spare && held * (spare + 1) < left)
            continue;
        edges[bin++] =
            threshold_between(levels->values[level], later ? levels->values[level + 1] : INFINITY);
        left -= held;
        held = 0;
    }
    return bin;
}

static void bin_input(Bins *bins, int input, const float *values, Levels *levels)
{
    size_t rows = (size_t)bins->rows;
    levels->count = rank_values(values, bins->rows, levels->values, levels->of_row);
    CLEAR(levels->rows, levels->count);
    for (size_t r = 0; r < rows; r++)
        levels->rows[levels->of_row[r]]++;
    int used = cut_levels(levels, bins->rows, bins->edges + (size_t)input * BIN_LIMIT);
    BinPack *pack = &bins->packs[input / LANES];
    uint8_t *column = bins->columns + (size_t)input * rows, *codes = pack->codes + pack->width++;
    for (size_t r = 0; r < rows; r++)
        codes[r * LANES] = column[r] = levels->bins[levels->of_row[r]];
    pack->bins = MAX(pack->bins, used);
    pack->gaps |= levels->bins[0] == GAP_BIN;
}

Bins bins_new(const Dataset *data)
{
    size_t rows = (size_t)data->rows, inputs = (size_t)data->features;
    Bins bins = {.rows = data->rows,
                 .inputs = data->features,
                 .pack_count = DIVIDE_UP(data->features, LANES),
                 .columns = NEW(uint8_t, rows * inputs),
                 .edges = NEW(float, BIN_LIMIT *inputs)};
    bins.packs = NEW(BinPack, bins.pack_count);
    for (int p = 0; p < bins.pack_count; p++)
        bins.packs[p].codes = NEW_ALIGNED(uint8_t, rows * LANES);
    float *values = dataset_columns(data);
    Levels levels = {0, NEW(float, rows), NEW(int32_t, rows), NEW(uint8_t, rows),
                     NEW(int32_t, rows)};
    for (int i = 0; i < data->features; i++)
        bin_input(&bins, i, values + (size_t)i * rows, &levels);
    for (int p = 0; p < bins.pack_count; p++) {
        bins.packs[p].first_cell = bins.cells;
        bins.cells += (size_t)bins.packs[p].bins * LANES;
    }
    free(levels.values);
    free(levels.rows);
    free(levels.bins);
    free(levels.of_row);
    free(values);
    return bins;
}

void bins_free(Bins *bins)
{
    for (int p = 0; p < bins->pack_count; p++)
        free(bins->packs[p].codes);
    free(bins->packs);
    free(bins->columns);
    free(bins->edges);
}
