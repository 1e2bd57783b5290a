#include "trees/predict.h"

#include "base/memory.h"

#include <math.h>

/* The most rows, and as a rule the most values, that go through a tree together. */
enum { BLOCK_ROWS = 2048, BLOCK_VALUES = 1 << 17 };
/* Searches for bins that run side by side, so that each hides the others' waits. */
enum { ABREAST = 8 };

typedef float Quad __attribute__((vector_size(16), may_alias));

BinnedRows binned_new(const Trees *trees, int rows)
{
    /* An odd number of steps keeps the features apart in the cache. */
    BinnedRows binned = {.rows = rows,
                         .stride = (ptrdiff_t)(DIVIDE_UP(rows, ROW_STEP) | 1) * ROW_STEP};
    for (int f = 0; f < trees->features; f++)
        binned.wide |= trees_bins(trees, f) > BYTE_BINS;
    binned.bins = NEW_ALIGNED(uint8_t, binned.stride * trees->features * (binned.wide ? 4 : 1));
    binned.sums = NEW_ALIGNED(float, binned.stride * trees->outputs);
    binned.leaves = NEW_ALIGNED(int32_t, binned.stride);
    return binned;
}

void binned_free(BinnedRows *binned)
{
    FREE_ALL(binned->bins, binned->sums, binned->leaves);
}

static inline void find_bins(const double *edges, int count, const double *values,
                             const BinnedRows *binned, ptrdiff_t at)
{
    size_t below[ABREAST] = {0};
    for (size_t left = (size_t)count, half; (half = left / 2) > 0; left -= half)
#pragma GCC unroll 8
        for (int i = 0; i < ABREAST; i++)
            below[i] = values[i] > edges[below[i] + half - 1] ? below[i] + half : below[i];
    int32_t *words = binned->bins;
    bool wide = binned->wide;
    uint8_t *bytes = binned->bins;
#pragma GCC unroll 8
    for (int i = 0; i < ABREAST; i++) {
        size_t bin = below[i] + (size_t)!isnan(values[i]);
        if (wide)
            words[at + i] = (int32_t)bin;
        else
            bytes[at + i] = (uint8_t)bin;
    }
}

void binned_fill(BinnedRows *binned, int place, const Trees *trees, const Dataset *data)
{
    ptrdiff_t features = trees->features;
    for (int first = 0; first < data->rows; first += ABREAST) {
        const double *cells = data->cells + first * features;
        for (int f = 0; f < features; f++) {
            double values[ABREAST];
#pragma GCC unroll 8
            for (int i = 0; i < ABREAST; i++)
                values[i] = cells[first + i < data->rows ? i * features + f : f];
            __builtin_prefetch(cells + ABREAST * (features + f));
            find_bins(trees->edges + trees->first_edge[f], trees_bins(trees, f), values, binned,
                      f * binned->stride + place + first);
        }
    }
    for (int o = 0; o < trees->outputs; o++)
        for (int r = place; r < place + data->rows; r++)
            binned->sums[o * binned->stride + r] = trees->bias[o];
}

typedef struct {
    int32_t row, fork;
} Walker;

/* Move each walker one level, with no branch, and keep those that have not reached a leaf. */
static inline int step(const Fork *forks, BinnedRows binned, bool wide, Walker *walkers, int count)
{
    for (Walker *walker = walkers; walker < walkers + count; walker++) {
        const Fork *fork = &forks[walker->fork];
        int32_t row = walker->row;
        ptrdiff_t at = (fork->column >> 1) * binned.stride + row;
        int32_t bin = wide ? ((int32_t *)binned.bins)[at] : ((uint8_t *)binned.bins)[at];
        /* Taking 1 from each bin wraps MISSING_BIN round to the top. */
        int32_t shift = fork->column & 1;
        walker->fork = fork->next[(uint32_t)(bin - shift) > (uint32_t)(fork->bin - shift)];
    }
    /* In the same loop, each load would wait to learn where the store before it goes. */
    int kept = 0;
    for (int i = 0; i < count; i++) {
        Walker walker = walkers[kept] = walkers[i];
        binned.leaves[walker.row] = ~walker.fork;
        kept += walker.fork >= 0;
    }
    return kept;
}

void binned_find_leaves(BinnedRows *binned, const Trees *trees, int tree)
{
    Tree own = trees->trees[tree];
    const Fork *forks = trees->forks + own.first;
    if (trees->width && !binned->wide && own.forks <= SIFT_FORKS) {
        SIMD_CHOOSE(trees_sift)(forks, own, binned);
        return;
    }
    CLEAR(binned->leaves + binned->rows, -binned->rows & 3);
    Walker walkers[BLOCK_ROWS];
    for (int first = 0; first < binned->rows; first += BLOCK_ROWS) {
        int count = MIN(BLOCK_ROWS, binned->rows - first);
        for (int i = 0; i < count; i++) {
            walkers[i] = (Walker){first + i, own.root};
            binned->leaves[first + i] = ~own.root;
        }
        while (own.forks && count > 0)
            count = binned->wide ? step(forks, *binned, true, walkers, count)
                                 : step(forks, *binned, false, walkers, count);
    }
}

static void add_lists(BinnedRows *binned, const Trees *trees)
{
    for (int r = 0; r < binned->rows; r++) {
        int at = binned->leaves[r];
        do
            binned->sums[(trees->votes[at] >> 1) * binned->stride + r] += trees->amounts[at];
        while (!(trees->votes[at++] & 1));
    }
}

void binned_add_leaves(BinnedRows *binned, const Trees *trees, int tree)
{
    ptrdiff_t width = trees->width;
    if (width == 0)
        add_lists(binned, trees);
    for (int o = 0; o < width; o++) {
        const float *amounts = trees->amounts + trees_amount(trees, tree, 0) + o;
        float *sums = binned->sums + (trees->trees[tree].output + o) * binned->stride;
        for (const int32_t *leaf = binned->leaves; leaf < binned->leaves + binned->rows;
             leaf += 4, sums += 4) {
            Quad some = {amounts[leaf[0] * width], amounts[leaf[1] * width],
                         amounts[leaf[2] * width], amounts[leaf[3] * width]};
            *(Quad *)sums += some;
        }
    }
}

static void pool(const Trees *trees, const float *sums, ptrdiff_t stride, float *outputs)
{
    float divisor = trees->pooling == POOLING_MEAN ? (float)trees->count : 1;
    for (int o = 0; o < trees->outputs; o++)
        outputs[o] = sums[o * stride] / divisor;
    if (trees->pooling == POOLING_SOFTMAX)
        softmax(outputs, trees->outputs);
}

void binned_answer(const BinnedRows *binned, int place, const Trees *trees, float *outputs)
{
    for (int r = place; r < binned->rows; r++, outputs += trees->outputs)
        pool(trees, binned->sums + r, binned->stride, outputs);
}

void trees_predict(const void *body, const Dataset *rows, float *outputs)
{
    const Trees *trees = body;
    int steps = BLOCK_VALUES / ROW_STEP / (trees->features + trees->outputs);
    int most = CLAMP(steps * ROW_STEP, ROW_STEP, BLOCK_ROWS);
    BinnedRows binned = binned_new(trees, MIN(most, rows->rows));
    for (int first = 0; first < rows->rows; first += binned.rows) {
        binned.rows = MIN(most, rows->rows - first);
        Dataset block = dataset_range(rows, first, binned.rows);
        binned_fill(&binned, 0, trees, &block);
        for (int t = 0; t < trees->count; t++) {
            binned_find_leaves(&binned, trees, t);
            binned_add_leaves(&binned, trees, t);
        }
        binned_answer(&binned, 0, trees, outputs + (ptrdiff_t)first * trees->outputs);
    }
    binned_free(&binned);
}
