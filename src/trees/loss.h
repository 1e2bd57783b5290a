/* The kernels of boost that go over all rows: the loss's derivatives, and their sums. */
#ifndef BROOD_TREES_LOSS_H
#define BROOD_TREES_LOSS_H

#include "base/lanes.h"
#include "trees/predict.h"

typedef struct {
    BinnedRows binned; /* its sums are the margins */
    int outputs;
    int learned;                 /* the rows that come first */
    int first_held;              /* the validation rows, from the next whole pack to the end */
    float curvature;             /* a hessian is this times p (1 - p); 0 stands for squared error */
    float *truths;               /* outputs by rows */
    float *derivatives;          /* for each output: the rows' gradients, then their hessians */
    float *gradients, *hessians; /* that shape the next tree */
} Loss;

typedef struct {
    /* Find the learned rows' derivatives. */
    void (*derive)(const Loss *loss);
    /* The derivatives along a direction among some outputs. */
    void (*project)(const Loss *loss, int first, int count, const float *direction);
    /* Draw a share of the rows, and of those a part that favours large gradients; reweight them. */
    void (*thin)(const Loss *loss, float share, float part, uint32_t seed);
    /* For each leaf, `stride` apart: the sums of each output's gradients and hessians. */
    void (*sum_leaves)(const Loss *loss, int output, int count, int first, int end, int stride,
                       float *sums);
} LossKernels;

SIMD_DECLARE(const LossKernels, loss_kernels);

#endif
