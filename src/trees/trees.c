#include "trees/trees.h"

#include "base/fail.h"
#include "base/memory.h"

#define MAKE_ROOM(array, room, count) ((array) = with_room(array, &(room), count, sizeof *(array)))

static void *with_room(void *array, int *room, int needed, size_t size)
{
    if (needed <= *room)
        return array;
    if (needed > TREES_LIMIT)
        fail("the trees need a table of over %d entries; try fewer trees or less depth",
             TREES_LIMIT);
    *room = MIN(2 * needed, TREES_LIMIT);
    if (*room > 1 << 22)
        memory_require((double)needed * (double)size, "the trees");
    return reallocate(array, (size_t)*room, size);
}

Trees *trees_new(int features, int outputs, int width, Pooling pooling)
{
    Trees *trees = NEW(Trees, 1);
    *trees = (Trees){.features = features,
                     .outputs = outputs,
                     .width = width,
                     .pooling = pooling,
                     .bias = NEW(float, outputs),
                     .first_edge = NEW(int32_t, features + 1),
                     .gains = NEW(double, features)};
    MAKE_ROOM(trees->forks, trees->fork_room, 1);
    return trees;
}

void trees_release(void *body)
{
    Trees *trees = body;
    FREE_ALL(trees->trees, trees->forks, trees->amounts, trees->votes, trees->bias,
             trees->first_edge, trees->edges, trees->gains, trees);
}

void trees_add_edges(Trees *trees, int feature, const double *edges, int count)
{
    int32_t *first = trees->first_edge + feature;
    first[1] = first[0] + count;
    MAKE_ROOM(trees->edges, trees->edge_room, first[1]);
    COPY(trees->edges + first[0], edges, count);
}

void trees_add_tree(Trees *trees, int output)
{
    MAKE_ROOM(trees->trees, trees->tree_room, trees->count + 1);
    trees->trees[trees->count++] = (Tree){.first = trees->fork_count, .output = output};
}

static void hang(Trees *trees, int slot, int node)
{
    Tree *tree = &trees->trees[trees->count - 1];
    *(slot == ROOT_SLOT ? &tree->root : &trees->forks[tree->first + slot / 2].next[slot % 2]) =
        node;
}

int trees_add_fork(Trees *trees, int slot, int column, int bin)
{
    int fork = trees->trees[trees->count - 1].forks++;
    MAKE_ROOM(trees->forks, trees->fork_room, trees->fork_count + 1);
    trees->forks[trees->fork_count++] = (Fork){.column = column, .bin = bin};
    hang(trees, slot, fork);
    return 2 * fork;
}

float *trees_add_leaf(Trees *trees, int slot)
{
    int first = trees->amount_count;
    hang(trees, slot, ~((first - trees_amount(trees, trees->count - 1, 0)) / trees->width));
    MAKE_ROOM(trees->amounts, trees->amount_room, trees->amount_count += trees->width);
    return trees->amounts + first;
}

void trees_add_vote(Trees *trees, int output, float amount, bool last)
{
    MAKE_ROOM(trees->amounts, trees->amount_room, trees->amount_count + 1);
    MAKE_ROOM(trees->votes, trees->vote_room, trees->amount_count + 1);
    trees->votes[trees->amount_count] = 2 * output + last;
    trees->amounts[trees->amount_count++] = amount;
}

void trees_add_list(Trees *trees, int slot, int first_vote)
{
    hang(trees, slot, ~first_vote);
}

static void drop_unused_edges(Trees *trees)
{
    int32_t *first = trees->first_edge, *bins = NEW(int32_t, first[trees->features]), kept = 0;
    for (int i = 0; i < trees->fork_count; i++)
        bins[trees_edge(trees, &trees->forks[i])] = 1;
    for (int f = 0; f < trees->features; f++) {
        bins[first[f + 1] - 1] = 1;
        for (int edge = first[f], bin = 0; edge < first[f + 1]; edge++) {
            trees->edges[kept] = trees->edges[edge];
            kept += bins[edge];
            bins[edge] = bin += bins[edge];
        }
    }
    for (int i = 0; i < trees->fork_count; i++)
        trees->forks[i].bin = bins[trees_edge(trees, &trees->forks[i])];
    for (int f = 0; f < trees->features; f++)
        first[f + 1] = first[f] + bins[first[f + 1] - 1];
    trees->edge_room = kept + 1;
    RESIZE(trees->edges, trees->edge_room);
    free(bins);
}

void trees_finish(Trees *trees, int count)
{
    if (count < trees->count) {
        trees->amount_count = trees_amount(trees, count, 0);
        trees->fork_count = trees->trees[count].first;
        trees->count = count;
    }
    drop_unused_edges(trees);
}

/* Forks and leaves. */
int64_t trees_parameters(const void *body)
{
    const Trees *trees = body;
    return 2 * trees->fork_count + trees->count;
}

void trees_importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Trees *trees = body;
    for (int f = 0; f < trees->features; f++)
        of_column[feature_column(encoding, f)] += trees->gains[f];
}
