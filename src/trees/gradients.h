/* The kernels of boost: the loss's derivatives, their histograms, and the best cut of one. */
#ifndef BROOD_TREES_GRADIENTS_H
#define BROOD_TREES_GRADIENTS_H

#include "base/cpu.h"
#include "trees/bins.h"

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

/* One tree's fixed point, and its settings in those units. */
typedef struct {
    double gradient_unit, hessian_unit;
    float lambda, least_hessian;
} Units;

/* Rows go left if their input's bin is at most this, and gaps as told. */
typedef struct {
    int input, bin;
    bool gaps_left;
    float score; /* the sum over both sides of gradient^2 / (hessian + lambda) */
} Cut;

/* Arrays of rows are padded to whole packs. */
typedef struct {
    /* Outputs by rows: the softmax of the margins. */
    void (*softmax)(const float *margins, int outputs, size_t rows, float *probabilities);
    /* Each row's slopes for one class, with hessian curvature * p * (1 - p), or 1 if that is 0.
     * Returns their sum. */
    Slopes (*slopes)(const float *probabilities, const float *truths, int rows, float curvature,
                     Units *units, Slopes *slopes);
    /* The histogram of the listed rows. */
    void (*count)(const Bins *bins, const int32_t *rows, int count, const Slopes *slopes,
                  Slopes *histogram);
    void (*subtract)(Slopes *histogram, const Slopes *part, size_t cells);
    /* The cut with the highest score, which is 0 if none leaves enough on both sides. */
    Cut (*best_cut)(const Bins *bins, const Slopes *histogram, Slopes total, const Units *units);
} GradientKernels;

SIMD_DECLARE(const GradientKernels, gradient_kernels);

#endif
