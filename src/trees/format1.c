/* Trees as release 1.0 wrote them: lists of votes, and nodes that hold their own thresholds. */
#include "trees/file.h"

#include "base/memory.h"

#include <math.h>

/* What a fork asks, until the features have edges. */
typedef struct {
    float threshold;
    int32_t feature, fork;
} Question;

static float read_finite(Archive *archive)
{
    float value;
    archive_floats(archive, &value, 1);
    if (!isfinite(value))
        archive_fail(archive, "expected a finite number");
    return value;
}

static int read_int(Archive *archive, int low, int high)
{
    int value;
    archive_int(archive, &value, low, high);
    return value;
}

static void read_votes(Archive *archive, Trees *trees, int count)
{
    for (int i = 0; i < count; i++) {
        archive_tag(archive, "vote");
        int output = read_int(archive, 0, trees->outputs - 1);
        float amount = read_finite(archive);
        trees_add_vote(trees, output, amount, read_int(archive, i == count - 1, 1));
    }
}

/* A fork gives the distance to its two children, and a leaf 0. Returns the number of nodes. */
static int read_tree(Archive *archive, Trees *trees, int most, Question *questions)
{
    enum { NO_SLOT = ROOT_SLOT - 1 };
    archive_tag(archive, "tree");
    int size = read_int(archive, 1, most), *slots = NEW(int, size);
    for (int at = 0; at < size; at++)
        slots[at] = at ? NO_SLOT : ROOT_SLOT;
    trees_add_tree(trees, 0);
    for (int at = 0; at < size; at++) {
        int child = at + read_int(archive, 0, MAX(size - 2 - at, 0));
        if (slots[at] == NO_SLOT || (child > at && MAX(slots[child], slots[child + 1]) != NO_SLOT))
            archive_fail(archive, "the nodes do not make a tree");
        if (child == at) {
            trees_add_list(trees, slots[at], read_int(archive, 0, trees->amount_count - 1));
            continue;
        }
        int column = read_int(archive, 0, 2 * trees->features - 1);
        questions[trees->fork_count] =
            (Question){read_finite(archive), column / 2, trees->fork_count};
        slots[child] = trees_add_fork(trees, slots[at], column, 0);
        slots[child + 1] = slots[child] + 1;
    }
    free(slots);
    return size;
}

static int by_feature_and_threshold(const void *a, const void *b)
{
    const Question *x = a, *y = b;
    if (x->feature != y->feature)
        return x->feature - y->feature;
    return (x->threshold > y->threshold) - (x->threshold < y->threshold);
}

static void make_edges(Trees *trees, Question *questions)
{
    double *edges = NEW(double, trees->fork_count + 1);
    qsort(questions, (size_t)trees->fork_count, sizeof *questions, by_feature_and_threshold);
    for (int f = 0, i = 0; f < trees->features; f++) {
        int count = 0;
        for (; i < trees->fork_count && questions[i].feature == f; i++) {
            if (count == 0 || (double)questions[i].threshold > edges[count - 1])
                edges[count++] = questions[i].threshold;
            trees->forks[questions[i].fork].bin = count;
        }
        edges[count] = INFINITY;
        trees_add_edges(trees, f, edges, count + 1);
    }
    free(edges);
}

void trees_read_format1(Archive *archive, Trees *trees)
{
    int count = read_int(archive, 1, TREES_LIMIT), nodes = read_int(archive, 1, TREES_LIMIT);
    int votes = read_int(archive, 1, TREES_LIMIT);
    archive_pooling(archive, trees);
    archive_expect(archive, count + 2.0 * nodes + 3.0 * votes);
    archive_gains(archive, trees);
    read_votes(archive, trees, votes);
    Question *questions = NEW(Question, nodes);
    for (int t = 0; t < count; t++)
        nodes -= read_tree(archive, trees, nodes, questions);
    if (nodes > 0)
        archive_fail(archive, "the trees have too few nodes");
    make_edges(trees, questions);
    free(questions);
}
