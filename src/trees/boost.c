#include "trees/boost.h"

#include "base/memory.h"
#include "base/progress.h"
#include "trees/loss.h"
#include "trees/newton.h"
#include "trees/ranks.h"

#include <math.h>
#include <string.h>

enum { ROUNDS, DEPTH, ETA, LAMBDA, WEIGHT, ROWS, SAMPLE, COLUMNS, BINS, LEAF };
enum { AUTO = -1, LEAF_SCALAR = -1, LEAF_VECTOR = -2 };

/* The margin of a class with no training row. */
#define ABSENT_MARGIN (-100.0F)
/* The most rows that edges are chosen from, and that a float may sum. */
enum { EDGE_ROWS = 1 << 17, FLOAT_ROWS = 1 << 13 };
/* The low bits of an amount, which are left 0 to keep the model small. */
enum { IDLE_BITS = 12 };

/* Rounds between looks at the validation rows, and the least that may pass without a new best. */
enum { LOOK_ROUNDS = 4, PATIENCE = 32 };
/* A fall in log loss that is worth going on for. */
#define LEAST_FALL 1e-4

typedef struct {
    double settings[SETTING_LIMIT];
    const LossKernels *kernels;
    Trees *trees;
    Loss loss;
    Newton newton;
    int32_t *grown; /* the first output of each tree of a round */
    int grown_count, rounds;
    float *direction;
} Booster;

/* A bin ends with its fair share of the rows that are left, or when each rank can have its own. */
static int merge_ranks(const int32_t *sizes, int ranks, int64_t rows, double *edges)
{
    int bins = 0;
    int64_t held = 0;
    for (int rank = 1; rank <= ranks; rank++) {
        int spare = BYTE_BINS - 1 - bins;
        held += sizes[rank];
        if (ranks - rank > spare && held * (spare + 1) < rows)
            continue;
        edges[bins++] = edges[rank - 1];
        rows -= held;
        held = 0;
    }
    return bins;
}

static void choose_edges(Trees *trees, const Dataset *data)
{
    int count = MIN(data->rows, EDGE_ROWS);
    int32_t *rows = NEW(int32_t, data->rows), *ranks = NEW(int32_t, count),
            *sizes = NEW(int32_t, count + 1);
    double *edges = NEW(double, count);
    Rng rng = rng_seeded(0);
    for (int r = 0, drawn = 0; r < data->rows; r++) {
        rows[drawn] = r;
        drawn += rng_below(&rng, data->rows - r) < count - drawn;
    }
    for (int f = 0; f < data->features; f++) {
        int top = rank_feature(data, f, rows, count, ranks, edges);
        CLEAR(sizes, top + 1);
        for (int i = 0; i < count; i++)
            sizes[ranks[i]]++;
        trees_add_edges(trees, f, edges,
                        merge_ranks(sizes, top, count - sizes[MISSING_BIN], edges));
    }
    FREE_ALL(rows, ranks, sizes, edges);
}

/* Start at each target's mean or class's log share, and list the outputs that need trees. */
static int choose_bias(Trees *trees, const Dataset *data, int32_t *outputs)
{
    int count = 0;
    for (int o = 0; o < data->outputs; o++) {
        double sum = 0;
        for (int r = 0; r < data->rows; r++)
            sum += (double)target_of(data, r, o);
        bool absent = data->labels && sum == 0;
        trees->bias[o] = absent ? ABSENT_MARGIN
                                : (float)(data->labels ? log(sum / data->rows) : sum / data->rows);
        outputs[count] = o;
        count += !absent;
    }
    /* Of two classes only the second has trees, which makes the softmax the logistic function. */
    if (data->labels && count <= 2)
        outputs[0] = outputs[--count];
    return count;
}

static Loss loss_new(const Trees *trees, const Dataset *train, const Dataset *validation)
{
    int first_held = DIVIDE_UP(train->rows, LANES) * LANES;
    Loss loss = {.binned = binned_new(trees, first_held + validation->rows),
                 .outputs = train->outputs,
                 .learned = train->rows,
                 .first_held = first_held};
    ptrdiff_t stride = loss.binned.stride;
    loss.truths = NEW_ALIGNED(float, stride *loss.outputs);
    loss.derivatives = NEW_ALIGNED(float, stride *loss.outputs * 2);
    loss.gradients = NEW_ALIGNED(float, stride);
    loss.hessians = NEW_ALIGNED(float, stride);
    binned_fill(&loss.binned, 0, trees, train);
    binned_fill(&loss.binned, first_held, trees, validation);
    for (int o = 0; o < loss.outputs; o++)
        for (int r = 0; r < train->rows; r++)
            loss.truths[o * stride + r] = target_of(train, r, o);
    return loss;
}

/* Give the settings that are `auto`, or `all`, their values. */
static void follow_size(double *settings, const Dataset *train)
{
    double rows = train->rows, outputs = train->labels && train->outputs == 2 ? 1 : train->outputs;
    double values[SETTING_LIMIT] = {
        [ROUNDS] = CLAMP(floor(MIN(12000, 1e8 / rows) / outputs), 200, 1000),
        [DEPTH] = 5 + (rows >= (train->labels ? 2000 : 500)) + (rows >= 20000) + (rows >= 100000),
        [ETA] = CLAMP(sqrt(sqrt(rows * outputs)) / 80, 0.06, 0.25),
        [LAMBDA] = train->labels ? 0.02 : 0.3,
        [BINS] = CLAMP(floor(sqrt(rows) / 3), 4, 64),
        [COLUMNS] = 0,
        [SAMPLE] = rows};
    for (int s = 0; s < LEAF; s++)
        settings[s] = settings[s] == AUTO ? values[s] : settings[s];
}

static void booster_start(Booster *booster, const Dataset *train, const Dataset *validation)
{
    double *settings = booster->settings;
    memory_require((16.0 * train->outputs + 2.0 * train->features + 64) *
                       (train->rows + validation->rows),
                   "boost's columns");
    double lambda_rows = settings[LAMBDA] == AUTO && train->labels ? 10 : 0;
    follow_size(settings, train);
    Trees *trees = booster->trees = trees_new(train->features, train->outputs, 1,
                                              train->labels ? POOLING_SOFTMAX : POOLING_SUM);
    booster->kernels = SIMD_CHOOSE(loss_kernels);
    booster->direction = NEW(float, train->outputs);
    booster->grown = NEW(int32_t, train->outputs);
    booster->grown_count = choose_bias(trees, train, booster->grown);
    choose_edges(trees, train);
    booster->loss = loss_new(trees, train, validation);
    booster->loss.curvature = !train->labels ? 0 : booster->grown_count > 1 ? 2 : 1;
    if (settings[LEAF] == LEAF_VECTOR && booster->grown_count > 1) {
        trees->width = train->outputs;
        booster->grown[0] = 0;
        booster->grown_count = 1;
    }
    booster->newton =
        newton_new(trees, &booster->loss.binned, train->rows,
                   (TreeSettings){(int)settings[DEPTH], (int)settings[BINS], settings[WEIGHT],
                                  settings[COLUMNS], settings[LAMBDA], lambda_rows});
}

static void booster_free(Booster *booster)
{
    Loss *loss = &booster->loss;
    newton_free(&booster->newton);
    binned_free(&loss->binned);
    FREE_ALL(loss->truths, loss->derivatives, loss->gradients, loss->hessians, booster->grown,
             booster->direction);
}

static float shortened(double amount)
{
    float value = (float)amount;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + (1 << IDLE_BITS) / 2) >> IDLE_BITS << IDLE_BITS;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* Each leaf takes a Newton step for all its rows, sampled or not: -eta G / (H + lambda). */
static void fill_leaves(const Booster *booster, int tree)
{
    const Trees *trees = booster->trees;
    int leaves = trees->trees[tree].forks + 1, width = trees->width,
        rows = booster->loss.first_held;
    int stride = DIVIDE_UP(2 * width, LANES) * LANES;
    size_t size = (size_t)leaves * (size_t)stride;
    float *parts = NEW(float, size), *amounts = trees->amounts + trees_amount(trees, tree, 0);
    double *sums = NEW(double, 2 * leaves * width);
    for (int first = 0; first < rows; first += FLOAT_ROWS) {
        CLEAR(parts, size);
        booster->kernels->sum_leaves(&booster->loss, trees->trees[tree].output, width, first,
                                     MIN(first + FLOAT_ROWS, rows), stride, parts);
        for (int leaf = 0; leaf < leaves; leaf++)
            for (int i = 0; i < 2 * width; i++)
                sums[2 * leaf * width + i] += (double)parts[leaf * stride + i];
    }
    for (ptrdiff_t i = 0; i < leaves * width; i++)
        amounts[i] = shortened(-booster->settings[ETA] * sums[2 * i] /
                               MAX(sums[2 * i + 1] + booster->newton.lambda, 1e-6));
    FREE_ALL(parts, sums);
}

/* A unit vector at random. Among classes it sums to 0, as a row's gradients do. */
static void draw_direction(float *direction, int count, bool classes, Rng *rng)
{
    float mean = 0, squares = 0;
    for (int o = 0; o < count; o++)
        mean += direction[o] = rng_normal(rng);
    for (int o = 0; o < count; o++) {
        direction[o] -= classes ? mean / (float)count : 0;
        squares += direction[o] * direction[o];
    }
    for (int o = 0; squares > 0 && o < count; o++)
        direction[o] /= sqrtf(squares);
}

static void add_tree(Booster *booster, int output, Rng rng)
{
    Trees *trees = booster->trees;
    Loss *loss = &booster->loss;
    int tree = trees->count;
    booster->direction[0] = 1;
    if (trees->width > 1)
        draw_direction(booster->direction, trees->width, trees->pooling == POOLING_SOFTMAX, &rng);
    booster->kernels->project(loss, output, trees->width, booster->direction);
    double share = booster->settings[ROWS],
           part = MIN(booster->settings[SAMPLE] / (share * loss->learned), 1);
    if (share * part < 1)
        booster->kernels->thin(loss, (float)share, (float)part, (uint32_t)rng_next(&rng));
    trees_add_tree(trees, output);
    newton_grow(&booster->newton, loss->gradients, loss->hessians, rng);
    binned_find_leaves(&loss->binned, trees, tree);
    fill_leaves(booster, tree);
    binned_add_leaves(&loss->binned, trees, tree);
}

static void add_rounds(Booster *booster, int count, Rng rng)
{
    for (int round = 0; round < count; round++) {
        progress_note(booster->rounds++, booster->settings[ROUNDS]);
        booster->kernels->derive(&booster->loss);
        for (int i = 0; i < booster->grown_count; i++)
            add_tree(booster, booster->grown[i], rng_branch(rng, (uint64_t)booster->trees->count));
    }
}

/* Add rounds for as long as the validation rows gain from them. Returns the best number. */
static int add_useful_rounds(Booster *booster, Stopping *stopping, Rng rng)
{
    Trees *trees = booster->trees;
    float *outputs = NEW(float, (ptrdiff_t)stopping->rows->rows * trees->outputs);
    double *gains = NEW(double, trees->features), least = INFINITY;
    int best = 0;
    for (;;) {
        binned_answer(&booster->loss.binned, booster->loss.first_held, trees, outputs);
        double loss = stopping_note(stopping, outputs);
        if (loss < least - (stopping->rows->labels ? LEAST_FALL : 0)) {
            least = loss;
            best = booster->rounds;
            COPY(gains, trees->gains, trees->features);
        }
        int left =
            MIN((int)booster->settings[ROUNDS], best + PATIENCE + best / 5) - booster->rounds;
        if (left <= 0 || stopping->flawless)
            break;
        add_rounds(booster, MIN(left, LOOK_ROUNDS + booster->rounds / 32), rng);
    }
    COPY(trees->gains, gains, trees->features);
    FREE_ALL(outputs, gains);
    return best;
}

static void *fit_stopping(const Dataset *train, Stopping *stopping, const double *settings, Rng rng)
{
    Booster booster = {0};
    COPY(booster.settings, settings, SETTING_LIMIT);
    booster_start(&booster, train, stopping->rows);
    int rounds = (int)booster.settings[ROUNDS];
    if (stopping->rows->rows > 0)
        rounds = add_useful_rounds(&booster, stopping, rng);
    else
        add_rounds(&booster, rounds, rng);
    trees_finish(booster.trees, rounds * booster.grown_count);
    booster_free(&booster);
    return booster.trees;
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    return fit_stopping(train, &(Stopping){.rows = &(Dataset){0}}, settings, rng);
}

static const char *const automatic[] = {"auto", NULL};

const Kind boost_kind = {
    .name = "boost",
    .settings = {[ROUNDS] = {"rounds", 100, 1, 100000, true, automatic},
                 [DEPTH] = {"depth", 6, 1, 64, true, automatic},
                 [ETA] = {"eta", 0.3, 0.0001, 1, false, automatic},
                 [LAMBDA] = {"lambda", 1, 0, 1000000, false, automatic},
                 [WEIGHT] = {"weight", 1, 0, 1000000, false, NULL},
                 [ROWS] = {"rows", 1, 0.001, 1, false, NULL},
                 [SAMPLE] = {"sample", 250000, 100, 1e9, true, (const char *const[]){"all", NULL}},
                 [COLUMNS] = {"columns", 1, 0.001, 1, false, automatic},
                 [BINS] = {"bins", BYTE_BINS, 1, BYTE_BINS, true, automatic},
                 [LEAF] = {"leaf", LEAF_SCALAR, 0, 0, true,
                           (const char *const[]){"scalar", "vector", NULL}}},
    .fit = fit,
    .fit_stopping = fit_stopping,
    TREES_OPERATIONS};
