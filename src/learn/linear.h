/* Ridge regression, and logistic regression with the same penalty. */
#ifndef BROOD_LEARN_LINEAR_H
#define BROOD_LEARN_LINEAR_H

#include "learn/algebra.h"
#include "model/kind.h"

/* The body of linear_kind. */
typedef struct {
    bool classifies; /* the sums are then log odds: of two classes, the first one's are 0 */
    Dense weights;   /* a row for each output: its intercept, then a coefficient for each input */
} Linear;

extern const Kind linear_kind;

static inline float linear_coefficient(const Linear *linear, int output, int input)
{
    return dense_row(linear->weights, output)[1 + input];
}

/* Sums and targets have a row for each output and a column for each row of data. */
typedef struct {
    /* Fill in the answers, and return the loss: cross-entropy, or half the squared error. */
    double (*answer)(Dense sums, Dense targets, bool classifies, Dense answers);

    /* The second derivative of cross-entropy, as the sums move in a direction. */
    double (*curvature)(Dense probabilities, Dense direction);
} LinearKernels;

SIMD_DECLARE(const LinearKernels, linear_kernels);

#endif
