#include "classify/trees.h"

#include "base/fail.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>

/* The most rows, and as a rule the most values, that go through the trees together. */
enum { BLOCK_ROWS = 4096, BLOCK_VALUES = 1 << 17 };

Trees *trees_new(int inputs, int outputs, Pooling pooling)
{
    Trees *trees = NEW(Trees, 1);
    *trees = (Trees){.inputs = inputs, .outputs = outputs, .pooling = pooling};
    trees->gains = NEW(double, inputs);
    return trees;
}

void trees_release(void *body)
{
    Trees *trees = body;
    free(trees->roots);
    free(trees->nodes);
    free(trees->votes);
    free(trees->gains);
    free(trees);
}

static void *with_room(void *array, int *room, int needed, size_t size)
{
    if (needed <= *room)
        return array;
    if (needed > TREE_NODE_LIMIT)
        fail("the trees need more than %d nodes; try fewer trees or less depth", TREE_NODE_LIMIT);
    *room = MAX(2 * *room, 1024);
    if (*room > 1 << 22)
        memory_require((double)*room * (double)size / 2, "the trees");
    return reallocate(array, (size_t)*room, size);
}

static int add_nodes(Trees *trees, int count)
{
    trees->node_count += count;
    trees->nodes = with_room(trees->nodes, &trees->node_room, trees->node_count, sizeof(TreeNode));
    return trees->node_count - count;
}

int trees_plant(Trees *trees)
{
    if (trees->count == TREE_LIMIT)
        fail("a model may have %d trees", TREE_LIMIT);
    trees->roots = with_room(trees->roots, &trees->root_room, trees->count + 1, sizeof(int32_t));
    return trees->roots[trees->count++] = add_nodes(trees, 1);
}

int trees_fork(Trees *trees, int node, int column, float threshold, double gain)
{
    int child = add_nodes(trees, 2);
    trees->nodes[node] = (TreeNode){.threshold = threshold, .column = column, .child = child};
    trees->gains[column / 2] += gain;
    return child;
}

int trees_vote(Trees *trees, int output, float amount, bool last)
{
    trees->votes = with_room(trees->votes, &trees->vote_room, trees->vote_count + 1, sizeof(Vote));
    trees->votes[trees->vote_count] = (Vote){output, amount, last};
    return trees->vote_count++;
}

void trees_leaf(Trees *trees, int node, int first_vote)
{
    trees->nodes[node] = (TreeNode){.threshold = INFINITY, .child = node, .vote = first_vote};
}

float threshold_between(float below, float above)
{
    if (isinf(below) || isinf(above))
        return isinf(below) ? -FLT_MAX : FLT_MAX;
    float middle = below / 2 + above / 2;
    return middle < above ? MAX(middle, below) : below;
}

/* A row on its way down a tree. */
typedef struct {
    uint32_t row, node;
} Walker;

typedef struct {
    uint32_t rows, width;
    float *columns; /* rows by width */
    uint32_t *leaves;
    Walker *walkers[2];
} Block;

/* Move each walker one level, with no branch, and keep those that were not on a leaf. */
static uint32_t step(const TreeNode *nodes, Block block, const Walker *from, uint32_t count,
                     Walker *to)
{
    uint32_t kept = 0;
    for (const Walker *walker = from; walker < from + count; walker++) {
        uint32_t row = walker->row, at = walker->node;
        float value = block.columns[row * block.width + (uint32_t)nodes[at].column];
        uint32_t next = (uint32_t)nodes[at].child + (value > nodes[at].threshold);
        block.leaves[row] = next;
        to[kept] = (Walker){row, next};
        kept += next != at;
    }
    return kept;
}

static void add_votes(const Trees *trees, int root, const Block *block, float *sums)
{
    for (uint32_t r = 0; r < block->rows; r++)
        block->walkers[0][r] = (Walker){r, (uint32_t)root};
    for (uint32_t count = block->rows, side = 0; count > 0; side = !side)
        count = step(trees->nodes, *block, block->walkers[side], count, block->walkers[!side]);
    for (uint32_t r = 0; r < block->rows; r++, sums += trees->outputs) {
        const Vote *vote = &trees->votes[trees->nodes[block->leaves[r]].vote];
        do
            sums[vote->output] += vote->amount;
        while (!vote++->last);
    }
}

static void pool(const Trees *trees, float *sums)
{
    float total = (float)trees->count;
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

void trees_predict(const void *body, const float *x, int rows, float *outputs)
{
    const Trees *trees = body;
    int most = MIN(CLAMP(BLOCK_VALUES / MAX(trees->inputs, 1), 16, BLOCK_ROWS), rows);
    /* A leaf looks at column 0, even if there is no input. */
    Block block = {.width = 2 * (uint32_t)trees->inputs,
                   .columns = NEW(float, 2 * most * trees->inputs + 1),
                   .leaves = NEW(uint32_t, most),
                   .walkers = {NEW(Walker, most), NEW(Walker, most)}};
    CLEAR(outputs, (size_t)rows * (size_t)trees->outputs);
    for (int first = 0; first < rows; first += most) {
        block.rows = (uint32_t)MIN(most, rows - first);
        for (uint32_t i = 0; i < block.rows * block.width; i += 2, x++) {
            block.columns[i] = isnan(*x) ? -INFINITY : *x;
            block.columns[i + 1] = isnan(*x) ? INFINITY : *x;
        }
        for (int t = 0; t < trees->count; t++)
            add_votes(trees, trees->roots[t], &block, outputs);
        for (uint32_t r = 0; r < block.rows; r++, outputs += trees->outputs)
            pool(trees, outputs);
    }
    free(block.columns);
    free(block.leaves);
    free(block.walkers[0]);
    free(block.walkers[1]);
}

int64_t trees_parameters(const void *body)
{
    return ((const Trees *)body)->node_count;
}

void trees_importance(const void *body, double *shares)
{
    const Trees *trees = body;
    double total = 0;
    for (int i = 0; i < trees->inputs; i++)
        total += trees->gains[i];
    for (int i = 0; i < trees->inputs; i++)
        shares[i] = total > 0 ? trees->gains[i] / total : 1.0 / trees->inputs;
}
