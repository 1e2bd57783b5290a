/* Rows through trees, a block at a time. */
#include "base/memory.h"
#include "trees/sift.h"
#include "trees/trees.h"

#include <math.h>

/* The most rows, and as a rule the most values, that go through the trees together. */
enum { BLOCK_ROWS = 1024, BLOCK_VALUES = 1 << 15 };

/* A row on its way down a tree. */
typedef struct {
    int32_t row, node;
} Walker;

typedef struct {
    int rows, stride;
    float *columns; /* `stride` apart */
    int32_t *leaves;
    Walker *walkers[2];
} Block;

/* Move each walker one level, with no branch, and keep those that were not on a leaf. */
static int step(const TreeNode *nodes, Block block, const Walker *from, int count, Walker *to)
{
    int kept = 0;
    for (const Walker *walker = from; walker < from + count; walker++) {
        int32_t row = walker->row, at = walker->node;
        float value = block.columns[(ptrdiff_t)nodes[at].column * block.stride + row];
        int32_t next = nodes[at].child + (value > nodes[at].threshold);
        block.leaves[row] = next;
        to[kept] = (Walker){row, next};
        kept += next != at;
    }
    return kept;
}

static void find_leaves(const Trees *trees, int tree, const Block *block)
{
    const Sieve *sieve = SIMD_CHOOSE(sieve);
    int root = trees->roots[tree];
    int end = tree + 1 < trees->count ? trees->roots[tree + 1] : trees->node_count;
    if (end - root <= sieve->most_nodes) {
        sieve->sift(trees->nodes, root, end, block->columns, block->stride, block->rows,
                    block->leaves);
        return;
    }
    for (int r = 0; r < block->rows; r++)
        block->walkers[0][r] = (Walker){r, root};
    for (int count = block->rows, side = 0; count > 0; side = !side)
        count = step(trees->nodes, *block, block->walkers[side], count, block->walkers[!side]);
}

static void add_votes(const Trees *trees, const Block *block, float *sums)
{
    for (int r = 0; r < block->rows; r++, sums += trees->outputs) {
        const Vote *vote = &trees->votes[trees->nodes[block->leaves[r]].vote];
        do
            sums[vote->output] += vote->amount;
        while (!vote++->last);
    }
}

static void pool(const Trees *trees, float *sums)
{
    float total = trees->pooling == POOLING_MEAN ? (float)trees->count : 1;
    if (trees->pooling == POOLING_SOFTMAX) {
        float top = sums[0];
        for (int o = 1; o < trees->outputs; o++)
            top = MAX(top, sums[o]);
        total = 0;
        for (int o = 0; o < trees->outputs; o++)
            total += sums[o] = expf(sums[o] - top);
    }
    for (int o = 0; o < trees->outputs; o++)
        sums[o] /= total;
}

static void fill_block(Block *block, const double *x, int inputs)
{
    for (int r = 0; r < block->rows; r++)
        for (ptrdiff_t i = 0; i < inputs; i++, x++) {
            block->columns[2 * i * block->stride + r] = isnan(*x) ? -INFINITY : (float)*x;
            block->columns[(2 * i + 1) * block->stride + r] = isnan(*x) ? INFINITY : (float)*x;
        }
}

void trees_predict(const void *body, const Dataset *data, float *outputs)
{
    int rows = data->rows;
    const Trees *trees = body;
    int most = MIN(CLAMP(BLOCK_VALUES / MAX(trees->inputs, 1), 1, BLOCK_ROWS), rows);
    most = DIVIDE_UP(most, SIFT_ROWS) * SIFT_ROWS;
    /* The extra pack keeps columns apart in the cache. A leaf looks at column 0, even of no input.
     */
    Block block = {.stride = most + LANES,
                   .leaves = NEW(int32_t, most),
                   .walkers = {NEW(Walker, most), NEW(Walker, most)}};
    block.columns = NEW_ALIGNED(float, (2 * (ptrdiff_t)trees->inputs + 1) * block.stride);
    CLEAR(outputs, (size_t)rows * (size_t)trees->outputs);
    for (ptrdiff_t first = 0; first < rows; first += most) {
        block.rows = (int)MIN(most, rows - first);
        fill_block(&block, data->cells + first * trees->inputs, trees->inputs);
        for (int t = 0; t < trees->count; t++) {
            find_leaves(trees, t, &block);
            add_votes(trees, &block, outputs);
        }
        for (int r = 0; r < block.rows; r++, outputs += trees->outputs)
            pool(trees, outputs);
    }
    free(block.columns);
    free(block.leaves);
    free(block.walkers[0]);
    free(block.walkers[1]);
}
