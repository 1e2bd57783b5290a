#include "trees/boost.h"

#include "base/memory.h"
#include "trees/gradients.h"
#include "trees/trees.h"

#include <math.h>

enum { ROUNDS, DEPTH, ETA, LAMBDA, WEIGHT };

/* A split must lower the loss by more than rounding could. */
#define LEAST_GAIN 1e-6
/* The margin of a class with no training row. */
#define ABSENT_MARGIN (-100.0F)

/* A node that has yet to be split. Its histogram is in a slot, if it may be. */
typedef struct {
    int node, first, count, depth, slot;
    Slopes total;
} Bud;

typedef struct {
    const double *settings;
    const GradientKernels *kernels;
    Bins bins;
    Trees *trees;
    int class_count; /* of those with training rows, which are numbered afresh */
    int32_t *classes;
    size_t stride; /* the rows, padded to whole packs */
    bool numeric;
    float *truths;
    float *margins, *probabilities; /* classes by stride */

    /* The tree being grown. */
    int label;
    Units units;
    Slopes *slopes, *histograms;
    int32_t *rows, *spare;
} Booster;

static Slopes *histogram_of(const Booster *booster, int slot)
{
    return booster->histograms + (size_t)slot * booster->bins.cells;
}

static bool may_split(const Booster *booster, const Bud *bud)
{
    return bud->depth < (int)booster->settings[DEPTH] && bud->count > 1 &&
           (float)slopes_hessian(bud->total) >= 2 * booster->units.least_hessian;
}

static void count_rows(const Booster *booster, const Bud *bud)
{
    booster->kernels->count(&booster->bins, booster->rows + bud->first, bud->count, booster->slopes,
                            histogram_of(booster, bud->slot));
}

/* The Newton step for these rows: -G / (H + lambda). */
static double newton_step(const Booster *booster, Slopes total)
{
    double hessian = slopes_hessian(total) * booster->units.hessian_unit;
    return -slopes_gradient(total) * booster->units.gradient_unit /
           MAX(hessian + booster->settings[LAMBDA], 1e-6);
}

/* Twice the fall in loss that this step brings: G^2 / (H + lambda). */
static double gain_of(const Booster *booster, Slopes total)
{
    return -slopes_gradient(total) * booster->units.gradient_unit * newton_step(booster, total);
}

static void make_leaf(Booster *booster, const Bud *bud)
{
    bool enough = (float)slopes_hessian(bud->total) >= booster->units.least_hessian;
    float step = enough ? (float)(booster->settings[ETA] * newton_step(booster, bud->total)) : 0;
    float *margins = booster->margins + (size_t)booster->label * booster->stride;
    for (int i = bud->first; i < bud->first + bud->count; i++)
        margins[booster->rows[i]] += step;
    int vote = trees_vote(booster->trees, booster->classes[booster->label], step, true);
    trees_leaf(booster->trees, bud->node, vote);
}

/* The slopes of the cut's left side. Gaps that the node has not met go with most of its weight. */
static Slopes settle_cut(const Booster *booster, const Bud *bud, Cut *cut)
{
    const Slopes *cells = histogram_of(booster, bud->slot) +
                          booster->bins.packs[cut->input / LANES].first_cell + cut->input % LANES;
    Slopes left = 0;
    for (int bin = cut->gaps_left ? GAP_BIN : GAP_BIN + 1; bin <= cut->bin; bin++)
        left += cells[(size_t)bin * LANES];
    if (cells[GAP_BIN] == 0)
        cut->gaps_left = slopes_hessian(left) > slopes_hessian(bud->total - left);
    return left;
}

/* Move the rows that go left first, in order, and count them. */
static int partition(const Booster *booster, const Bud *bud, Cut cut)
{
    const uint8_t *column = booster->bins.columns + (size_t)cut.input * (size_t)booster->bins.rows;
    int32_t *rows = booster->rows + bud->first, *spare = booster->spare;
    /* Taking 1 from each bin wraps GAP_BIN round to the top. */
    int shift = !cut.gaps_left, left = 0, count = bud->count;
    for (int i = 0; i < count; i++) {
        int32_t row = rows[i];
        rows[left] = spare[i - left] = row;
        left += (uint8_t)(column[row] - shift) <= cut.bin - shift;
    }
    COPY(rows + left, spare, count - left);
    return left;
}

/* Make the bud a fork with these two sides, unless no cut gains enough. */
static bool split(Booster *booster, const Bud *bud, Bud sides[2])
{
    Cut cut = booster->kernels->best_cut(&booster->bins, histogram_of(booster, bud->slot),
                                         bud->total, &booster->units);
    if (cut.score == 0)
        return false;
    Slopes left = settle_cut(booster, bud, &cut), right = bud->total - left;
    double gain = gain_of(booster, left) + gain_of(booster, right) - gain_of(booster, bud->total);
    if (gain <= LEAST_GAIN)
        return false;
    int count = partition(booster, bud, cut), depth = bud->depth + 1;
    int child =
        trees_fork(booster->trees, bud->node, 2 * cut.input + !cut.gaps_left,
                   booster->bins.edges[(size_t)cut.input * BIN_LIMIT + (size_t)cut.bin], gain);
    sides[0] = (Bud){child, bud->first, count, depth, bud->slot, left};
    sides[1] = (Bud){child + 1, bud->first + count, bud->count - count, depth, bud->slot, right};
    return true;
}

/* Only the smaller side is counted. The larger takes over its parent's histogram, less that. */
static void grow(Booster *booster, const Bud *bud)
{
    Bud sides[2];
    if (!may_split(booster, bud) || !split(booster, bud, sides)) {
        make_leaf(booster, bud);
        return;
    }
    bool left_larger = sides[0].count > sides[1].count;
    Bud *smaller = &sides[left_larger], *larger = &sides[!left_larger];
    smaller->slot++;
    if (may_split(booster, smaller) || may_split(booster, larger))
        count_rows(booster, smaller);
    if (may_split(booster, larger))
        booster->kernels->subtract(histogram_of(booster, larger->slot),
                                   histogram_of(booster, smaller->slot), booster->bins.cells);
    grow(booster, smaller);
    grow(booster, larger);
}

static void add_tree(Booster *booster, int label)
{
    Units *units = &booster->units;
    Bud root = {.node = trees_plant(booster->trees), .count = booster->bins.rows};
    booster->label = label;
    size_t at = (size_t)label * booster->stride;
    root.total = booster->kernels->slopes(
        (booster->numeric ? booster->margins : booster->probabilities) + at, booster->truths + at,
        root.count,
        booster->numeric           ? 0
        : booster->class_count > 2 ? 2
                                   : 1,
        units, booster->slopes);
    /* The cap keeps the products in a cut's score finite. */
    units->lambda = (float)MIN(booster->settings[LAMBDA] / units->hessian_unit, 1e18);
    units->least_hessian = (float)MAX(booster->settings[WEIGHT] / units->hessian_unit, 1);
    for (int r = 0; r < root.count; r++)
        booster->rows[r] = r;
    if (may_split(booster, &root))
        count_rows(booster, &root);
    grow(booster, &root);
}

/* Start each margin at its target's mean, or the log of its class's share. */
static void start_margins(Booster *booster, const Dataset *data)
{
    trees_leaf(booster->trees, trees_plant(booster->trees), 0);
    for (int c = 0; c < data->outputs; c++) {
        size_t at = (size_t)booster->class_count * booster->stride;
        double sum = 0;
        for (ptrdiff_t r = 0; r < data->rows; r++)
            sum += (double)(booster->truths[at + (size_t)r] =
                                data->labels ? (float)(data->labels[r] == c)
                                             : data->values[r * data->outputs + c]);
        float margin = (float)(booster->numeric ? sum / data->rows
                               : sum            ? log(sum / data->rows)
                                                : (double)ABSENT_MARGIN);
        trees_vote(booster->trees, c, margin, c == data->outputs - 1);
        if (!booster->numeric && sum == 0)
            continue;
        for (size_t r = 0; r < booster->stride; r++)
            booster->margins[at + r] = margin;
        booster->classes[booster->class_count++] = c;
    }
}

static Booster booster_new(const Dataset *data, const double *settings)
{
    size_t stride = (size_t)DIVIDE_UP(data->rows, LANES) * LANES;
    memory_require((8.0 * data->outputs + 6.0 * data->features + 64) * data->rows,
                   "boost's columns");
    Booster booster = {.settings = settings,
                       .kernels = SIMD_CHOOSE(gradient_kernels),
                       .bins = bins_new(data),
                       .trees = trees_new(data->features, data->outputs,
                                          data->labels ? POOLING_SOFTMAX : POOLING_SUM),
                       .classes = NEW(int32_t, data->outputs),
                       .stride = stride,
                       .numeric = !data->labels,
                       .truths = NEW_ALIGNED(float, (size_t)data->outputs *stride),
                       .margins = NEW_ALIGNED(float, (size_t)data->outputs *stride),
                       .probabilities = NEW_ALIGNED(float, (size_t)data->outputs *stride),
                       .slopes = NEW_ALIGNED(Slopes, stride),
                       .rows = NEW(int32_t, stride),
                       .spare = NEW(int32_t, stride)};
    /* Each further slot is for at most half as many rows. */
    double cells = MIN(settings[DEPTH], floor(log2(data->rows)) + 1) * (double)booster.bins.cells;
    memory_require(cells * sizeof(Slopes), "boost's histograms");
    booster.histograms = NEW_ALIGNED(Slopes, cells);
    start_margins(&booster, data);
    return booster;
}

static void booster_free(Booster *booster)
{
    bins_free(&booster->bins);
    void *arrays[] = {booster->classes, booster->truths, booster->margins, booster->probabilities,
                      booster->slopes,  booster->rows,   booster->spare,   booster->histograms};
    for (int i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

/* Add the latest trees to the validation rows' margins, and return their loss. */
static double validate(const Trees *trees, int first, const Dataset *rows, float *margins)
{
    double loss = 0;
    for (ptrdiff_t r = 0; r < rows->rows; r++, margins += rows->outputs) {
        for (int t = first; t < trees->count; t++) {
            const TreeNode *node = trees->nodes + trees->roots[t];
            while (trees->nodes + node->child != node) {
                float value = (float)rows->cells[r * rows->features + node->column / 2];
                node = trees->nodes + node->child +
                       (isnan(value) ? node->column % 2 : value > node->threshold);
            }
            const Vote *vote = &trees->votes[node->vote];
            do
                margins[vote->output] += vote->amount;
            while (!vote++->last);
        }
        double sum = 0;
        for (int o = 0; o < rows->outputs; o++)
            sum += rows->labels
                       ? exp((double)(margins[o] - margins[rows->labels[r]]))
                       : pow((double)(margins[o] - rows->values[r * rows->outputs + o]), 2);
        loss += rows->labels ? log(sum) : sum;
    }
    return loss;
}

static void *fit_validated(const Dataset *train, const Dataset *validation, const double *settings,
                           Rng rng)
{
    (void)rng;
    Booster booster = booster_new(train, settings);
    Trees *trees = booster.trees, best = *trees;
    float *margins = NEW(float, (ptrdiff_t)validation->rows * train->outputs);
    double least = validate(trees, 0, validation, margins);
    /* Of two classes only the second has trees, which makes the softmax the logistic function. */
    int first = !booster.numeric && booster.class_count <= 2;
    for (int round = 0, stale = 0; round < (int)settings[ROUNDS] && stale++ < 40; round++) {
        int before = trees->count;
        if (!booster.numeric)
            booster.kernels->softmax(booster.margins, booster.class_count, booster.stride,
                                     booster.probabilities);
        for (int label = first; label < booster.class_count; label++)
            add_tree(&booster, label);
        double loss = validate(trees, before, validation, margins);
        if (loss < least || validation->rows == 0) {
            least = loss;
            best = *trees;
            stale = 0;
        }
    }
    trees->count = best.count;
    trees->node_count = best.node_count;
    trees->vote_count = best.vote_count;
    free(margins);
    booster_free(&booster);
    return trees;
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    return fit_validated(train, &(Dataset){0}, settings, rng);
}

const Kind boost_kind = {.name = "boost",
                         .settings = {[ROUNDS] = {"rounds", 100, 1, 100000, true, NULL},
                                      [DEPTH] = {"depth", 6, 1, 64, true, NULL},
                                      [ETA] = {"eta", 0.3, 0.0001, 1, false, NULL},
                                      [LAMBDA] = {"lambda", 1, 0, 1000000, false, NULL},
                                      [WEIGHT] = {"weight", 1, 0, 1000000, false, NULL}},
                         .fit = fit,
                         .fit_validated = fit_validated,
                         TREES_OPERATIONS};
