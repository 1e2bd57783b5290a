/*
 * A batch through a network, forwards and, for a gradient, backwards.
 *
 * The lanes hold either LANES patterns of one network, or one pattern of LANES networks, each of
 * whose weights is then a pack.
 */
#ifndef BROOD_PASS_H
#define BROOD_PASS_H

#include "net/batch.h"

/*
 * What training lowers. Sigmoid outputs take any; linear ones always take half the squared error,
 * and the other heads cross-entropy.
 */
typedef enum {
    LOSS_ENTROPY,
    LOSS_SQUARED,
    LOSS_MARGIN /* half the square of how far an output's sum falls short of a margin on its side */
} Loss;

/* Sums over a batch, for one network. */
typedef struct {
    double loss;  /* if the pass weighs it */
    double error; /* squared, over all outputs; not under LOSS_MARGIN */
    int wrong;    /* patterns with an output that is not within the tolerance */
} Tally;

typedef struct {
    Shape shape;
    int nets; /* 1 or LANES */

    Loss loss;
    bool weighs_loss;
    float tolerance, margin;
    /* Optional, with a float for each pattern and network, in whole packs. */
    const float *emphasis; /* a factor of the pattern's gradient, and not of its tally */
    float *misses;         /* filled in: the pattern's greatest distance from its target */
    /* Optional, for one network and no gradient: filled in with a row for each pattern. */
    float *outputs;

    /* If set, told of each tile's weights times patterns; a yes ends the pass, with no result. */
    bool (*abandons)(void *context, int64_t work);
    void *context;

    int columns, chunk; /* packs in a tile, and second-layer units taken at a time */
    float *hidden, *slopes, *blame, *second, *likelihoods, *pulls;
} Pass;

Pass pass_new(const Shape *shape, int nets);
void pass_free(Pass *pass);
double pass_bytes(const Shape *shape, int nets);

/* Fill in a tally for each network and, unless it is NULL, the gradient of its summed loss. */
void pass_run(Pass *pass, const float *weights, Batch *batch, float *gradient, Tally *tallies);

/* Tell Pass.abandons of this work. With none, ask whether the last pass was abandoned. */
static inline bool pass_abandons(const Pass *pass, int64_t work)
{
    return pass->abandons && pass->abandons(pass->context, work);
}

/* Fill in the errors that LOSS_MARGIN left out of these tallies, and return the first. */
Tally pass_measure(Pass *pass, const float *weights, Batch *batch, Tally *tallies);

/* The least float that is not below a tolerance: floats are below both or neither. */
float tolerance_as_float(double tolerance);

typedef void RunPass(Pass *pass, const float *weights, Batch *batch, float *gradient,
                     Tally *tallies);
SIMD_DECLARE(RunPass, run_pass);

#endif
