#include "classify/trees.h"

#include "base/fail.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>

/* Rows that walk a tree side by side, and the most rows and values that are laid out at once. */
enum { ABREAST = 8, BLOCK_ROWS = 4096, BLOCK_VALUES = 1 << 16 };

Trees *trees_new(int inputs, int outputs, Tally tally)
{
    Trees *trees = NEW(Trees, 1);
    *trees = (Trees){.inputs = inputs, .outputs = outputs, .tally = tally};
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

/* Leaves lead to themselves, so rows step together, with no branch, until none moves. */
static void walk(const TreeNode *nodes, int root, const float *columns, size_t width,
                 int32_t leaves[ABREAST])
{
    for (int r = 0; r < ABREAST; r++)
        leaves[r] = root;
    for (int32_t moved = nodes[root].child != root; moved;) {
        moved = 0;
#pragma GCC unroll 8
        for (size_t r = 0; r < ABREAST; r++) {
            const TreeNode *node = &nodes[leaves[r]];
            float value = columns[r * width + (size_t)node->column];
            leaves[r] = node->child + (value > node->threshold);
            moved |= nodes[leaves[r]].child ^ leaves[r];
        }
    }
}

static void add_votes(const Trees *trees, int root, const float *columns, int rows, float *sums)
{
    size_t width = 2 * (size_t)trees->inputs;
    for (int first = 0; first < rows; first += ABREAST) {
        int32_t leaves[ABREAST];
        walk(trees->nodes, root, columns + (size_t)first * width, width, leaves);
        for (int r = 0; r < MIN(ABREAST, rows - first); r++, sums += trees->outputs) {
            const Vote *vote = &trees->votes[trees->nodes[leaves[r]].vote];
            do
                sums[vote->output] += vote->amount;
            while (!vote++->last);
        }
    }
}

static void tally(const Trees *trees, float *sums)
{
    float total = (float)trees->count;
    if (trees->tally == TALLY_SOFTMAX) {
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
    size_t inputs = (size_t)trees->inputs, width = (size_t)trees->outputs;
    int block = CLAMP(BLOCK_VALUES / MAX(trees->inputs, 1), ABREAST, BLOCK_ROWS);
    float *columns = NEW(float, 2 * inputs * (size_t)(MIN(block, rows) + ABREAST));
    CLEAR(outputs, (size_t)rows * width);
    for (int first = 0; first < rows; first += block) {
        int count = MIN(block, rows - first);
        for (size_t i = 0; i < (size_t)count * inputs; i++, x++) {
            columns[2 * i] = isnan(*x) ? -INFINITY : *x;
            columns[2 * i + 1] = isnan(*x) ? INFINITY : *x;
        }
        for (int t = 0; t < trees->count; t++)
            add_votes(trees, trees->roots[t], columns, count, outputs);
        for (int r = 0; r < count; r++, outputs += width)
            tally(trees, outputs);
    }
    free(columns);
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
