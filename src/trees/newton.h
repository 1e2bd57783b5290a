/* The shape of one boosted tree, grown from histograms of its rows' gradients and hessians. */
#ifndef BROOD_TREES_NEWTON_H
#define BROOD_TREES_NEWTON_H

#include "base/lanes.h"
#include "trees/predict.h"

/*
 * A gradient times 2^32 plus a hessian, both in fixed point. One addition sums both, no order of
 * summing changes the result, and a node's histogram is exactly its parent's less its sibling's.
 */
typedef int64_t Slopes;

static inline int32_t slopes_gradient(Slopes slopes)
{
    return (int32_t)(slopes >> 32);
}

static inline int32_t slopes_hessian(Slopes slopes)
{
    return (int32_t)(slopes & INT32_MAX);
}

/* A feature as one tree sees it: bin b becomes 1 + ((b - 1) * scale + offset) / GRID_UNIT. */
enum { GRID_UNIT = 256 };
typedef struct {
    int feature, scale, offset;
} Grid;

/* Up to LANES of a tree's features. A histogram has LANES cells for each bin of each pack. */
typedef struct {
    Grid grids[LANES];
    int width, bins; /* bins of the feature that has most, with MISSING_BIN */
    bool missing;
    size_t first_cell;
    uint8_t *codes; /* the sample's rows by LANES: each value's bin */
} Pack;

typedef struct {
    int depth, bins;
    double weight, columns;     /* the columns' share is 0 for the rule that follows their count */
    double lambda, lambda_rows; /* a tree's lambda is the first, plus so many mean hessians */
} TreeSettings;

typedef struct {
    TreeSettings settings;
    Trees *trees;
    const BinnedRows *binned;
    int rows; /* the first so many of those, which are learned */
    int feature_count, tries;
    int32_t *features; /* those that vary, from the fewest bins to the most */
    bool *missing;     /* whether each feature ever is */
    Rng rng;

    /* The tree being grown. Its sample is the rows whose slopes are not 0. */
    int pack_count;
    Pack *packs;
    size_t cells; /* of a histogram */
    Slopes *slopes, *sample, *histograms;
    int32_t *orders[2]; /* of the sample, by node: for even depths and for odd */
    double lambda, gradient_unit, hessian_unit;
    float penalty, least_hessian; /* lambda and the least weight, in those units */
} Newton;

Newton newton_new(Trees *trees, const BinnedRows *binned, int rows, TreeSettings settings);
void newton_free(Newton *newton);
/* Give the latest tree its nodes, with amounts yet to be filled in. The arrays' padding is 0. */
void newton_grow(Newton *newton, const float *gradients, const float *hessians, Rng rng);

/* Rows go left if their bin is at most this, and missing values as told. */
typedef struct {
    int lane, bin; /* the lane counts through all packs */
    bool missing_left;
    float score; /* the sum over both sides of gradient^2 / (hessian + lambda) */
} Cut;

typedef struct {
    /* Choose the units and fill in the slopes. */
    void (*fix)(Newton *newton, const float *gradients, const float *hessians);
    /* Fill in the codes of the sample. */
    void (*fill_pack)(const Newton *newton, const Pack *pack);
    /* The histogram of the listed rows of the sample. */
    void (*count)(const Newton *newton, const int32_t *rows, int count, Slopes *histogram);
    void (*subtract)(Slopes *histogram, const Slopes *part, size_t cells);
    /* The cut with the highest score. That is 0 if none leaves enough on both sides. */
    Cut (*best_cut)(const Newton *newton, const Slopes *histogram, Slopes total);
} NewtonKernels;

SIMD_DECLARE(const NewtonKernels, newton_kernels);

#endif
