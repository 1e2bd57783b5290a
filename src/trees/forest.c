#include "trees/forest.h"

#include "base/fail.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/progress.h"
#include "trees/impurity.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <math.h>
#include <string.h>

enum { TREES, FEATURES, SPLIT, DEPTH, LEAVES };
enum { FEATURES_SQRT = -1, FEATURES_ALL = -2, FEATURES_AUTO = -3 };
enum { SPLIT_BEST = -1, SPLIT_RANDOM = -2, ANY = -1, LEAVES_AUTO = -2 };

/* Counts and ranks are held in floats, which are exact up to here. */
enum { FOREST_ROW_LIMIT = 1 << 24 };
/* The least limit that leaves=auto sets, and the most rows on which it tries one. */
enum { FEWEST_LEAVES = 1 << 13, PILOT_ROWS = 1 << 15 };
/* Doubling the leaves must bring a tree's error below this share. */
#define PILOT_FALL 0.98
/* Lists of votes that are remembered, for later leaves to share. */
enum { KNOWN_LISTS = 1 << 16 };

/* A node that has yet to become a fork or a leaf, and its samples. */
typedef struct {
    int slot, first, count, depth;
    Split split;
    double priority;
} Bud;

typedef struct {
    const Dataset *data;
    const double *settings;
    int32_t *order; /* of the data's rows, by class: every node then reads its columns forwards */
    Trees *trees;
    Splitter splitter;
    SplitSearch *search;
    Sample *samples, *spare;
    uint8_t *draws;
    float *means;   /* of the node's targets */
    int32_t *known; /* by hash: where a list of votes starts */
    Bud *heap;      /* the bud of the highest priority is first */
    int waiting;
} Forest;

static int label_of(const Dataset *data, int row)
{
    return data->labels ? data->labels[row] : 0;
}

static RankColumn column_new(const int32_t *ranks, int rows, int top, int missing_rank)
{
    RankColumn column = {NEW(float, rows), top, 1, top};
    for (int r = 0; r < rows; r++) {
        int rank = ranks[r] == MISSING_BIN ? missing_rank : ranks[r];
        column.ranks[r] = (float)rank;
        column.low = MIN(column.low, rank);
        column.high = MAX(column.high, rank);
    }
    return column;
}

/* Each value has a bin of its own. */
static RankColumn *rank_columns(const Dataset *data, const int32_t *order, Trees *trees)
{
    RankColumn *columns = NEW(RankColumn, 2 * data->features), *column = columns;
    int32_t *ranks = NEW(int32_t, data->rows);
    double *edges = NEW(double, data->rows);
    for (int f = 0; f < data->features; f++, column += 2) {
        int top = rank_feature(data, f, order, data->rows, ranks, edges);
        trees_add_edges(trees, f, edges, top);
        column[0] = column_new(ranks, data->rows, top, 0);
        if (column[0].low == 0)
            column[1] = column_new(ranks, data->rows, top, top + 1);
    }
    free(ranks);
    free(edges);
    return columns;
}

static Splitter splitter_new(const Dataset *data, const double *settings)
{
    int tries = (int)settings[FEATURES], targets = data->labels ? 0 : data->outputs;
    ptrdiff_t room = data->rows + 2 * LANES;
    if (tries == FEATURES_AUTO)
        tries = targets ? FEATURES_ALL : FEATURES_SQRT;
    if (tries < 0)
        tries = tries == FEATURES_ALL ? data->features : (int)sqrt(data->features);
    Splitter splitter = {
        .features = data->features,
        .tries = MIN(tries, data->features),
        .targets = targets,
        .random = settings[SPLIT] == SPLIT_RANDOM,
        .deck = NEW(int32_t, data->features),
        .runs = NEW(ClassRun, data->outputs),
        .weights = NEW(float, room),
        .residuals = NEW(float, room *targets),
        .room = room,
        .gathered = NEW(float, room *TRIAL_BATCH),
        .sweep = {NEW(int32_t, room), NEW(int32_t, room), NEW(float, room), NEW(float, room)},
        .keys = NEW(uint64_t, 2 * room),
        .balances = NEW(Balance, data->outputs)};
    for (int f = 0; f < data->features; f++)
        splitter.deck[f] = f;
    return splitter;
}

static void forest_free(Forest *forest)
{
    const Splitter *s = &forest->splitter;
    for (int c = 0; c < 2 * s->features; c++)
        free(s->columns[c].ranks);
    FREE_ALL(s->columns, s->deck, s->runs, s->weights, s->residuals, s->gathered, s->keys);
    FREE_ALL(s->balances, s->sweep.rank, s->sweep.left, s->sweep.left_squares,
             s->sweep.right_squares);
    FREE_ALL(forest->order, forest->samples, forest->spare, forest->draws, forest->means,
             forest->known, forest->heap);
}

/* Draw a tree's samples and count them: with replacement, or else all rows. */
static int draw_samples(Forest *forest, bool bootstrap)
{
    int rows = forest->data->rows, count = 0;
    memset(forest->draws, !bootstrap, (size_t)rows);
    for (int i = 0; i < rows && bootstrap; i++)
        forest->draws[rng_below(&forest->splitter.rng, rows)]++;
    for (int r = 0; r < rows; r++) {
        unsigned label = (unsigned)label_of(forest->data, forest->order[r]);
        forest->samples[count] = (Sample){r, label & 0xffffff, forest->draws[r]};
        count += forest->draws[r] > 0;
    }
    return count;
}

/* Find one target's mean and residuals. Returns whether it varies. */
static bool centre_target(Forest *forest, int target)
{
    const Splitter *node = &forest->splitter;
    float *values = node->residuals + target * node->room;
    bool varies = false;
    double sum = 0;
    for (int i = 0; i < node->count; i++) {
        ptrdiff_t row = forest->order[node->samples[i].row];
        values[i] = forest->data->values[row * node->targets + target];
        sum += (double)values[i] * (double)node->weights[i];
        varies |= values[i] != values[0];
    }
    float mean = forest->means[target] = (float)(sum / node->weight);
    for (int i = 0; i < node->count; i++)
        values[i] = node->weights[i] * (values[i] - mean);
    return varies;
}

/* Give the splitter the bud's samples. Returns whether their targets differ. */
static bool enter(Forest *forest, const Bud *bud)
{
    Splitter *node = &forest->splitter;
    const Sample *samples = node->samples = forest->samples + bud->first;
    int run = 0, weight = 0, label = samples[0].label;
    for (int i = 0; i < bud->count; i++) {
        run += samples[i].label != label;
        label = samples[i].label;
        weight += samples[i].weight;
        node->weights[i] = (float)samples[i].weight;
        node->runs[run] = (ClassRun){label, i + 1, weight};
    }
    for (int r = run; r > 0; r--)
        node->runs[r].weight -= node->runs[r - 1].weight;
    node->count = bud->count;
    node->weight = weight;
    node->run_count = run + 1;
    bool mixed = run > 0;
    for (int o = 0; o < node->targets; o++)
        mixed |= centre_target(forest, o);
    return mixed;
}

/* The list of the classes' shares in the node. Small leaves have few different ones. */
static int list_shares(Forest *forest)
{
    const Splitter *node = &forest->splitter;
    Trees *trees = forest->trees;
    int first = trees->amount_count, count = node->run_count;
    for (int r = 0; r < count; r++)
        trees_add_vote(trees, node->runs[r].label,
                       (float)node->runs[r].weight / (float)node->weight, r == count - 1);
    size_t size = (size_t)count * sizeof(float);
    uint64_t hash = hash_bytes(HASH_START, trees->amounts + first, size);
    int32_t *known = &forest->known[hash_bytes(hash, trees->votes + first, size) % KNOWN_LISTS];
    if (*known == first || memcmp(trees->votes + *known, trees->votes + first, size) != 0 ||
        memcmp(trees->amounts + *known, trees->amounts + first, size) != 0)
        return *known = first;
    trees->amount_count = first;
    return *known;
}

/* Of the node that was entered last. */
static void make_leaf(Forest *forest, int slot)
{
    const Splitter *node = &forest->splitter;
    if (node->targets)
        COPY(trees_add_leaf(forest->trees, slot), forest->means, node->targets);
    else
        trees_add_list(forest->trees, slot,
                       node->run_count > 1 ? list_shares(forest) : node->runs[0].label);
}

/* Put the bud in the heap with its split, or else make it a leaf. */
static void offer(Forest *forest, Bud bud)
{
    if (!enter(forest, &bud) || bud.depth == forest->settings[DEPTH] ||
        !forest->search(&forest->splitter, &bud.split)) {
        make_leaf(forest, bud.slot);
        return;
    }
    /* A random split's gain says little of its node, and bad luck would end a large one. */
    bud.priority = forest->splitter.random ? bud.count : bud.split.gain;
    int at = forest->waiting++;
    for (; at > 0 && forest->heap[(at - 1) / 2].priority < bud.priority; at = (at - 1) / 2)
        forest->heap[at] = forest->heap[(at - 1) / 2];
    forest->heap[at] = bud;
}

static Bud take_best(Forest *forest)
{
    Bud *heap = forest->heap, best = heap[0], last = heap[--forest->waiting];
    int at = 0;
    for (int child = 1; child < forest->waiting; at = child, child = 2 * at + 1) {
        child += heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= last.priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return best;
}

/* Move the samples that go left first, and count them. Both sides stay in order of class. */
static int partition(const Forest *forest, const Bud *bud)
{
    Sample *samples = forest->samples + bud->first, *spare = forest->spare;
    const float *ranks = forest->splitter.columns[bud->split.column].ranks,
                bin = (float)bud->split.bin;
    int left = 0, count = bud->count;
    for (int i = 0; i < count; i++) {
        Sample sample = samples[i];
        samples[left] = spare[i - left] = sample;
        left += ranks[sample.row] <= bin;
    }
    COPY(samples + left, spare, count - left);
    return left;
}

static void make_fork(Forest *forest, Bud bud)
{
    int feature = bud.split.column / 2, left = partition(forest, &bud), right = bud.count - left;
    /* No edge lies below all values, so missing values that go alone must go right. */
    bool swap = bud.split.bin == MISSING_BIN;
    /* If the node saw no missing value, missing values follow its larger child. */
    bool missing_right = bud.split.missing ? swap || bud.split.column % 2 : left <= right;
    int slot = trees_add_fork(forest->trees, bud.slot, 2 * feature + missing_right,
                              swap ? trees_bins(forest->trees, feature) : bud.split.bin);
    forest->trees->gains[feature] += bud.split.gain;
    offer(forest, (Bud){slot + swap, bud.first, left, bud.depth + 1, .priority = 0});
    offer(forest, (Bud){slot + !swap, bud.first + left, right, bud.depth + 1, .priority = 0});
}

/* The best splits are made first, so a limit on the leaves drops those that gain least. */
static void grow_tree(Forest *forest, int most_leaves, bool bootstrap, Rng rng)
{
    forest->splitter.rng = rng;
    trees_add_tree(forest->trees, 0);
    offer(forest, (Bud){.slot = ROOT_SLOT, .count = draw_samples(forest, bootstrap)});
    for (int leaves = 1; forest->waiting && leaves != most_leaves; leaves++)
        make_fork(forest, take_best(forest));
    while (forest->waiting) {
        const Bud *bud = &forest->heap[--forest->waiting];
        enter(forest, bud);
        make_leaf(forest, bud->slot);
    }
}

/* On rows that the only tree did not draw: its wrong answers, or its squared error. */
static double out_of_bag_error(const Forest *forest)
{
    int32_t *rows = NEW(int32_t, forest->data->rows), count = 0;
    for (int r = 0; r < forest->data->rows; r += 1 + forest->data->rows / (3 * PILOT_ROWS))
        if (forest->draws[r] == 0)
            rows[count++] = forest->order[r];
    Dataset held = dataset_subset(forest->data, rows, count);
    float *outputs = NEW(float, (ptrdiff_t)count *held.outputs), *row = outputs;
    trees_predict(forest->trees, &held, outputs);
    double error = 0;
    for (int r = 0; r < count; r++, row += held.outputs) {
        error += held.labels && likeliest_class(row, held.outputs) != held.labels[r];
        for (int o = 0; !held.labels && o < held.outputs; o++)
            error +=
                (double)((row[o] - target_of(&held, r, o)) * (row[o] - target_of(&held, r, o)));
    }
    dataset_free(&held);
    FREE_ALL(rows, outputs);
    return error;
}

/* Double a pilot tree's leaves while they learn detail, and not noise. It is not kept. */
static int choose_leaves(Forest *forest, Rng rng)
{
    Trees *trees = forest->trees;
    int leaves = FEWEST_LEAVES, pure_lists = trees->amount_count;
    double least = HUGE_VAL;
    for (int tried = leaves; leaves < forest->data->rows; tried *= 2) {
        for (int f = 0; f < trees->features; f++)
            forest->splitter.deck[f] = f;
        grow_tree(forest, tried, true, rng);
        double error = out_of_bag_error(forest);
        bool whole = trees->fork_count + 1 < tried;
        trees->count = trees->fork_count = 0;
        trees->amount_count = pure_lists;
        CLEAR(trees->gains, trees->features);
        CLEAR(forest->known, KNOWN_LISTS);
        if (error >= PILOT_FALL * least)
            return leaves == FEWEST_LEAVES ? leaves : tried; /* many trees bear more than one */
        if (whole)
            return ANY;
        least = error;
        leaves = tried;
    }
    return leaves;
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    if (train->rows > FOREST_ROW_LIMIT)
        fail("a forest can learn from at most %d rows", FOREST_ROW_LIMIT);
    memory_require((20.0 * train->features + 120) * train->rows, "the forest's columns");
    Trees *trees = trees_new(train->features, train->outputs, train->labels ? 0 : train->outputs,
                             POOLING_MEAN);
    Forest forest = {.data = train,
                     .settings = settings,
                     .order = order_by_label(train->labels, train->rows, train->outputs, NULL),
                     .trees = trees,
                     .splitter = splitter_new(train, settings),
                     .search = SIMD_CHOOSE(impurity_split),
                     .samples = NEW(Sample, train->rows),
                     .spare = NEW(Sample, train->rows),
                     .draws = NEW(uint8_t, train->rows),
                     .means = NEW(float, train->outputs),
                     .known = NEW(int32_t, KNOWN_LISTS),
                     .heap = NEW(Bud, train->rows / 2 + 1)};
    forest.splitter.columns = rank_columns(train, forest.order, trees);
    /* All pure leaves of class c share list c. */
    for (int c = 0; train->labels && c < train->outputs; c++)
        trees_add_vote(trees, c, 1, true);
    int leaves = settings[LEAVES] == LEAVES_AUTO
                     ? choose_leaves(&forest, rng_branch(rng, UINT64_MAX))
                     : (int)settings[LEAVES];
    for (int t = 0; t < (int)settings[TREES]; t++) {
        progress_note(t, settings[TREES]);
        grow_tree(&forest, leaves, !forest.splitter.random, rng_branch(rng, (uint64_t)t));
    }
    forest_free(&forest);
    trees_finish(trees, trees->count);
    return trees;
}

const Kind forest_kind = {
    .name = "forest",
    .settings = {[TREES] = {"trees", 100, 1, 100000, true, NULL},
                 [FEATURES] = {"features", FEATURES_AUTO, 1, 1000000, true,
                               (const char *const[]){"sqrt", "all", "auto", NULL}},
                 [SPLIT] = {"split", SPLIT_BEST, 0, 0, true,
                            (const char *const[]){"best", "random", NULL}},
                 [DEPTH] = {"depth", ANY, 1, 10000, true, (const char *const[]){"any", NULL}},
                 [LEAVES] = {"leaves", LEAVES_AUTO, 2, FOREST_ROW_LIMIT, true,
                             (const char *const[]){"any", "auto", NULL}}},
    .fit = fit,
    TREES_OPERATIONS};
