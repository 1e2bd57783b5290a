#include "trees/newton.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A split must lower the loss by more than rounding could. */
#define LEAST_GAIN 1e-6

/* A node that has yet to be split. Its histogram is at a level of a stack, if it may be. */
typedef struct {
    int slot, first, count, depth, level;
    Slopes total;
} Bud;

/* Features of like size share a pack, whose work follows the largest. */
static void list_features(Newton *newton)
{
    const Trees *trees = newton->trees;
    const uint8_t *bins = newton->binned->bins;
    for (int f = 0; f < trees->features; f++)
        newton->missing[f] =
            memchr(bins + f * newton->binned->stride, MISSING_BIN, (size_t)newton->rows);
    for (int size = 2; size <= BYTE_BINS + 1; size++)
        for (int f = 0; f < trees->features; f++)
            if (trees_bins(trees, f) + newton->missing[f] == size)
                newton->features[newton->feature_count++] = f;
}

Newton newton_new(Trees *trees, const BinnedRows *binned, int rows, TreeSettings settings)
{
    Newton newton = {.settings = settings,
                     .trees = trees,
                     .binned = binned,
                     .rows = rows,
                     .features = NEW(int32_t, trees->features),
                     .missing = NEW(bool, trees->features),
                     .slopes = NEW_ALIGNED(Slopes, binned->stride),
                     .sample = NEW(Slopes, binned->stride),
                     .orders = {NEW(int32_t, binned->stride), NEW(int32_t, binned->stride)}};
    list_features(&newton);
    newton.tries = (int)ceil(settings.columns > 0 ? settings.columns * newton.feature_count
                                                  : sqrt(32.0 * newton.feature_count));
    newton.tries = MIN(newton.tries, newton.feature_count);
    newton.pack_count = DIVIDE_UP(newton.tries, LANES);
    newton.packs = NEW(Pack, newton.pack_count);
    for (int p = 0; p < newton.pack_count; p++)
        newton.packs[p].codes = NEW_ALIGNED(uint8_t, (binned->stride + 1) * LANES);
    /* Each further level is for at most half as many rows. */
    double cells = MIN(settings.depth, floor(log2(rows)) + 1) * newton.pack_count * LANES *
                   (MIN(settings.bins, rows) + 2);
    memory_require(cells * sizeof(Slopes), "boost's histograms");
    newton.histograms = NEW_ALIGNED(Slopes, cells);
    return newton;
}

void newton_free(Newton *newton)
{
    for (int p = 0; p < newton->pack_count; p++)
        free(newton->packs[p].codes);
    FREE_ALL(newton->features, newton->missing, newton->packs, newton->slopes, newton->sample,
             newton->histograms, newton->orders[0], newton->orders[1]);
}

/* Merge a feature's bins, from a random start, so that different trees have different edges. */
static void add_to_pack(Newton *newton, Pack *pack, int feature)
{
    int bins = trees_bins(newton->trees, feature);
    Grid grid = {feature, MIN(GRID_UNIT * newton->settings.bins / bins, GRID_UNIT),
                 rng_below(&newton->rng, GRID_UNIT)};
    pack->grids[pack->width++] = grid;
    pack->bins = MAX(pack->bins, 2 + ((bins - 1) * grid.scale + grid.offset) / GRID_UNIT);
    pack->missing |= newton->missing[feature];
}

static void draw_features(Newton *newton)
{
    for (int i = 0, drawn = 0; drawn < newton->tries; i++) {
        if (rng_below(&newton->rng, newton->feature_count - i) >= newton->tries - drawn)
            continue;
        Pack *pack = &newton->packs[drawn / LANES];
        if (drawn++ % LANES == 0)
            *pack = (Pack){.codes = pack->codes};
        add_to_pack(newton, pack, newton->features[i]);
    }
    newton->cells = 0;
    for (Pack *pack = newton->packs; pack < newton->packs + newton->pack_count; pack++) {
        pack->first_cell = newton->cells;
        newton->cells += (size_t)pack->bins * LANES;
        SIMD_CHOOSE(newton_kernels)->fill_pack(newton, pack);
    }
}

static Slopes *histogram_of(const Newton *newton, const Bud *bud)
{
    return newton->histograms + (size_t)bud->level * newton->cells;
}

static int32_t *rows_of(const Newton *newton, const Bud *bud)
{
    return newton->orders[bud->depth % 2] + bud->first;
}

static bool may_split(const Newton *newton, const Bud *bud)
{
    return bud->depth < newton->settings.depth && bud->count > 1 &&
           (float)slopes_hessian(bud->total) >= 2 * newton->least_hessian;
}

/* Twice the fall in loss that a Newton step for these rows brings: G^2 / (H + lambda). */
static double worth(const Newton *newton, Slopes total)
{
    double gradient = slopes_gradient(total) * newton->gradient_unit;
    return gradient * gradient /
           MAX(slopes_hessian(total) * newton->hessian_unit + newton->lambda, 1e-6);
}

/* The slopes of the cut's left side. If the node has no missing value, they go with most weight. */
static Slopes settle_cut(const Newton *newton, const Bud *bud, Cut *cut)
{
    const Slopes *cells =
        histogram_of(newton, bud) + newton->packs[cut->lane / LANES].first_cell + cut->lane % LANES;
    Slopes left = 0;
    for (int bin = MISSING_BIN + !cut->missing_left; bin <= cut->bin; bin++)
        left += cells[(size_t)bin * LANES];
    if (cells[MISSING_BIN] == 0)
        cut->missing_left = slopes_hessian(left) > slopes_hessian(bud->total - left);
    return left;
}

/* List the rows for the next depth, those that go left first, and count those. */
static int partition(const Newton *newton, const Bud *bud, Cut cut)
{
    const uint8_t *codes = newton->packs[cut.lane / LANES].codes + cut.lane % LANES;
    const int32_t *rows = rows_of(newton, bud);
    int32_t *to = newton->orders[(bud->depth + 1) % 2] + bud->first;
    /* Taking 1 from each bin wraps MISSING_BIN round to the top. */
    int shift = !cut.missing_left;
    ptrdiff_t left = 0, count = bud->count;
    for (ptrdiff_t i = 0; i < count; i++) {
        int32_t row = rows[i];
        to[left] = to[count - 1 - (i - left)] = row;
        left += (uint8_t)(codes[(size_t)row * LANES] - shift) <= cut.bin - shift;
    }
    return (int)left;
}

/* Make the bud a fork with these two sides, unless no cut gains enough. */
static bool split(Newton *newton, const NewtonKernels *kernels, const Bud *bud, Bud sides[2])
{
    Cut cut = kernels->best_cut(newton, histogram_of(newton, bud), bud->total);
    if (cut.score == 0)
        return false;
    Slopes left = settle_cut(newton, bud, &cut), right = bud->total - left;
    double gain = worth(newton, left) + worth(newton, right) - worth(newton, bud->total);
    if (gain <= LEAST_GAIN)
        return false;
    Grid grid = newton->packs[cut.lane / LANES].grids[cut.lane % LANES];
    int bin = 1 + (cut.bin * GRID_UNIT - 1 - grid.offset) / grid.scale, depth = bud->depth + 1;
    int slot = trees_add_fork(newton->trees, bud->slot, 2 * grid.feature + !cut.missing_left,
                              MIN(bin, trees_bins(newton->trees, grid.feature)));
    newton->trees->gains[grid.feature] += gain;
    int count = depth < newton->settings.depth ? partition(newton, bud, cut) : 0;
    sides[0] = (Bud){slot, bud->first, count, depth, bud->level, left};
    sides[1] = (Bud){slot + 1, bud->first + count, bud->count - count, depth, bud->level, right};
    return true;
}

/* Only the smaller side is counted. The larger takes over its parent's histogram, less that. */
static void grow(Newton *newton, const NewtonKernels *kernels, const Bud *bud)
{
    Bud sides[2];
    if (!may_split(newton, bud) || !split(newton, kernels, bud, sides)) {
        trees_add_leaf(newton->trees, bud->slot);
        return;
    }
    bool left_larger = sides[0].count > sides[1].count;
    Bud *smaller = &sides[left_larger], *larger = &sides[!left_larger];
    smaller->level++;
    if (may_split(newton, smaller) || may_split(newton, larger))
        kernels->count(newton, rows_of(newton, smaller), smaller->count,
                       histogram_of(newton, smaller));
    if (may_split(newton, larger))
        kernels->subtract(histogram_of(newton, larger), histogram_of(newton, smaller),
                          newton->cells);
    grow(newton, kernels, smaller);
    grow(newton, kernels, larger);
}

static Bud take_sample(const Newton *newton)
{
    Bud root = {.slot = ROOT_SLOT};
    for (const Slopes *next = newton->slopes, *end = next + newton->rows; next < end; next++) {
        Slopes slopes = newton->sample[root.count] = *next;
        newton->orders[0][root.count] = root.count;
        root.total += slopes;
        root.count += slopes != 0;
    }
    return root;
}

void newton_grow(Newton *newton, const float *gradients, const float *hessians, Rng rng)
{
    const NewtonKernels *kernels = SIMD_CHOOSE(newton_kernels);
    const TreeSettings *settings = &newton->settings;
    kernels->fix(newton, gradients, hessians);
    Bud root = take_sample(newton);
    double hessian = slopes_hessian(root.total) * newton->hessian_unit;
    newton->lambda = settings->lambda + settings->lambda_rows * hessian / newton->rows;
    /* The cap keeps the products in a cut's score finite. */
    newton->penalty = (float)MIN(newton->lambda / newton->hessian_unit, 1e18);
    newton->least_hessian = (float)MAX(settings->weight / newton->hessian_unit, 1);
    newton->rng = rng;
    if (may_split(newton, &root)) {
        draw_features(newton);
        kernels->count(newton, rows_of(newton, &root), root.count, newton->histograms);
    }
    grow(newton, kernels, &root);
}
