#include "trees/trees.h"

#include "base/fail.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>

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

int64_t trees_parameters(const void *body)
{
    return ((const Trees *)body)->node_count;
}

void trees_importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Trees *trees = body;
    for (int i = 0; i < trees->inputs; i++)
        of_column[feature_column(encoding, i)] += trees->gains[i];
}
