#include "trees/forest.h"

#include "base/fail.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "trees/gini.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <math.h>
#include <string.h>

enum { TREES, FEATURES, SPLIT, DEPTH };
enum {
    FEATURES_SQRT = -1,
    FEATURES_ALL = -2,
    FEATURES_AUTO = -3,
    SPLIT_BEST = -1,
    SPLIT_RANDOM = -2,
    DEPTH_ANY = -1
};

/* Counts and ranks are held in floats, which are exact up to here. */
enum { FOREST_ROW_LIMIT = 1 << 24 };

/* A node that has yet to be split, and its samples. */
typedef struct {
    int node, first, count, depth;
} Bud;

typedef struct {
    const Dataset *data;
    int depth;
    Trees *trees;
    Gini gini;
    GiniSplitter *split;
    float *values;
    Draw *samples;
    float *means;
    uint8_t *draws;
} Grower;

static void rank_column(GiniColumn *column, int rows)
{
    column->levels = NEW(float, rows + LANES);
    column->ranks = NEW(int32_t, rows);
    column->level_count = rank_values(column->values, rows, column->levels, column->ranks);
    RESIZE(column->levels, column->level_count + LANES);
}

/* The second view of a column, or NULL if it has no gaps. */
static float *raise_gaps(const float *values, int rows)
{
    int first = 0;
    while (first < rows && !isinf(values[first]))
        first++;
    if (first == rows)
        return NULL;
    float *raised = NEW(float, rows);
    for (int r = 0; r < rows; r++)
        raised[r] = isinf(values[r]) ? INFINITY : values[r];
    return raised;
}

static GiniColumn *columns_new(const Dataset *data, float *values, bool ranked)
{
    GiniColumn *columns = NEW(GiniColumn, 2 * data->features);
    for (int c = 0; c < 2 * data->features; c++) {
        float *low = values + (size_t)(c / 2) * (size_t)data->rows;
        columns[c].values = c % 2 ? raise_gaps(low, data->rows) : low;
        if (ranked && columns[c].values)
            rank_column(&columns[c], data->rows);
    }
    return columns;
}

static Gini gini_new(const Dataset *data, float *values, const double *settings)
{
    int room = data->rows + LANES, tries = (int)settings[FEATURES];
    if (tries == FEATURES_AUTO)
        tries = data->labels ? FEATURES_SQRT : FEATURES_ALL;
    if (tries < 0)
        tries = tries == FEATURES_ALL ? data->features : (int)sqrt(data->features);
    Gini gini = {
        .inputs = data->features,
        .tries = MIN(tries, data->features),
        .random = settings[SPLIT] == SPLIT_RANDOM,
        .deck = NEW(int32_t, data->features),
        .runs = NEW(ClassRun, data->outputs),
        .weights = NEW(float, room),
        .keys = {NEW(uint64_t, room), NEW(uint64_t, room)},
        .spare = NEW(Draw, room),
        .sweep = {NEW(int32_t, room), NEW(int32_t, room), NEW(float, room), NEW(float, room)},
        .balances = NEW(Balance, data->outputs)};
    gini.targets = data->labels ? 0 : data->outputs;
    gini.residuals = NEW(float *, gini.targets);
    for (int o = 0; o < gini.targets; o++)
        gini.residuals[o] = NEW(float, room);
    gini.columns = columns_new(data, values, !gini.random);
    for (int i = 0; i < data->features; i++)
        gini.deck[i] = i;
    for (int i = 0; i < GINI_BATCH; i++)
        gini.gathered[i] = NEW_ALIGNED(float, room);
    return gini;
}

static void gini_free(Gini *gini)
{
    for (int c = 0; c < 2 * gini->inputs; c++) {
        if (c % 2)
            free(gini->columns[c].values);
        free(gini->columns[c].levels);
        free(gini->columns[c].ranks);
    }
    for (int i = 0; i < GINI_BATCH; i++)
        free(gini->gathered[i]);
    for (int o = 0; o < gini->targets; o++)
        free(gini->residuals[o]);
    void *arrays[] = {gini->residuals,
                      gini->columns,
                      gini->deck,
                      gini->runs,
                      gini->weights,
                      gini->keys[0],
                      gini->keys[1],
                      gini->spare,
                      gini->balances,
                      gini->sweep.rank,
                      gini->sweep.left,
                      gini->sweep.left_squares,
                      gini->sweep.right_squares};
    for (int i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

static int label_of(const Dataset *data, int row)
{
    return data->labels ? data->labels[row] : 0;
}

/* With the rows in order of class, every node reads its columns forwards. */
static Dataset sorted_by_class(const Dataset *data)
{
    int32_t *starts = NEW(int32_t, data->outputs + 1), *order = NEW(int32_t, data->rows);
    for (int r = 0; r < data->rows; r++)
        starts[label_of(data, r) + 1]++;
    for (int c = 1; c < data->outputs; c++)
        starts[c] += starts[c - 1];
    for (int r = 0; r < data->rows; r++)
        order[starts[label_of(data, r)]++] = r;
    Dataset sorted = dataset_subset(data, order, data->rows);
    free(starts);
    free(order);
    return sorted;
}

/* Draw a tree's samples and count them: with replacement, or all rows for random splits. */
static int draw_samples(Grower *grower)
{
    int rows = grower->data->rows, count = 0;
    memset(grower->draws, grower->gini.random, (size_t)rows);
    for (int i = 0; i < rows && !grower->gini.random; i++)
        grower->draws[rng_below(&grower->gini.rng, rows)]++;
    for (int r = 0; r < rows; r++) {
        unsigned label = (unsigned)label_of(grower->data, r);
        grower->samples[count] = (Draw){r, label & 0xffffff, grower->draws[r]};
        count += grower->draws[r] > 0;
    }
    return count;
}

static void enter_node(Gini *gini, Draw *samples, int count)
{
    int run = 0, weight = 0, label = samples[0].label;
    for (int i = 0; i < count; i++) {
        run += samples[i].label != label;
        label = samples[i].label;
        weight += samples[i].weight;
        gini->weights[i] = (float)samples[i].weight;
        gini->runs[run] = (ClassRun){label, i + 1, weight};
    }
    gini->samples = samples;
    gini->count = count;
    gini->run_count = run + 1;
}

/* Votes for the shares of the classes in a leaf that is not pure. */
static int mixed_votes(Trees *trees, const Gini *gini)
{
    int first = trees->vote_count, last = gini->run_count - 1;
    for (int r = 0, before = 0; r <= last; before = gini->runs[r++].weight) {
        float share = (float)(gini->runs[r].weight - before) / (float)gini->runs[last].weight;
        trees_vote(trees, gini->runs[r].label, share, r == last);
    }
    return first;
}

/* Find the node's means and residuals. Returns whether any target varies. */
static bool centre_targets(Grower *grower)
{
    const Gini *gini = &grower->gini;
    bool varies = false;
    for (int o = 0; o < gini->targets; o++) {
        float *values = gini->residuals[o];
        double sum = 0;
        for (int i = 0; i < gini->count; i++) {
            values[i] = grower->data->values[(ptrdiff_t)gini->samples[i].row * gini->targets + o];
            sum += (double)values[i] * (double)gini->weights[i];
            varies |= values[i] != values[0];
        }
        float mean = grower->means[o] = (float)(sum / gini->runs[0].weight);
        for (int i = 0; i < gini->count; i++)
            values[i] = gini->weights[i] * (values[i] - mean);
    }
    return varies;
}

static int mean_votes(const Grower *grower)
{
    int first = grower->trees->vote_count, last = grower->gini.targets - 1;
    for (int o = 0; o <= last; o++)
        trees_vote(grower->trees, o, grower->means[o], o == last);
    return first;
}

/* Recursing into the smaller child alone bounds the stack, however deep the tree. */
static void grow(Grower *grower, Bud bud)
{
    Trees *trees = grower->trees;
    for (;;) {
        Draw *samples = grower->samples + bud.first;
        bool numeric = grower->gini.targets;
        if (!numeric && samples[0].label == samples[bud.count - 1].label) {
            trees_leaf(trees, bud.node, samples[0].label);
            return;
        }
        GiniSplit split;
        enter_node(&grower->gini, samples, bud.count);
        if ((numeric && !centre_targets(grower)) || bud.depth == grower->depth ||
            !grower->split(&grower->gini, &split)) {
            trees_leaf(trees, bud.node,
                       numeric ? mean_votes(grower) : mixed_votes(trees, &grower->gini));
            return;
        }
        int child = trees_fork(trees, bud.node, split.column, split.threshold, split.gain);
        int left = split.left_count;
        Bud sides[] = {{child, bud.first, left, bud.depth + 1},
                       {child + 1, bud.first + left, bud.count - left, bud.depth + 1}};
        bool left_larger = 2 * left > bud.count;
        grow(grower, sides[left_larger]);
        bud = sides[!left_larger];
    }
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    if (train->rows > FOREST_ROW_LIMIT)
        fail("a forest can learn from at most %d rows", FOREST_ROW_LIMIT);
    memory_require((16.0 * train->features + 80) * train->rows, "the forest's columns");
    Dataset sorted = sorted_by_class(train);
    Grower grower = {.data = &sorted,
                     .depth = (int)settings[DEPTH],
                     .trees = trees_new(train->features, train->outputs, POOLING_MEAN),
                     .split = SIMD_CHOOSE(gini_split),
                     .values = dataset_columns(&sorted),
                     .samples = NEW(Draw, train->rows),
                     .means = NEW(float, train->outputs),
                     .draws = NEW(uint8_t, train->rows)};
    grower.gini = gini_new(train, grower.values, settings);
    /* All pure leaves of class c share vote c. */
    for (int c = 0; c < train->outputs; c++)
        trees_vote(grower.trees, c, 1, true);
    for (int t = 0; t < (int)settings[TREES]; t++) {
        grower.gini.rng = rng_branch(rng, (uint64_t)t);
        grow(&grower, (Bud){.node = trees_plant(grower.trees), .count = draw_samples(&grower)});
    }
    gini_free(&grower.gini);
    free(grower.values);
    dataset_free(&sorted);
    free(grower.samples);
    free(grower.draws);
    free(grower.means);
    return grower.trees;
}

const Kind forest_kind = {
    .name = "forest",
    .settings = {[TREES] = {"trees", 100, 1, 100000, true, NULL},
                 [FEATURES] = {"features", FEATURES_AUTO, 1, 1000000, true,
                               (const char *const[]){"sqrt", "all", "auto", NULL}},
                 [SPLIT] = {"split", SPLIT_BEST, 0, 0, true,
                            (const char *const[]){"best", "random", NULL}},
                 [DEPTH] = {"depth", DEPTH_ANY, 1, 10000, true,
                            (const char *const[]){"any", NULL}}},
    .fit = fit,
    TREES_OPERATIONS};
