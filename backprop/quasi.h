/*
 * L-BFGS, a quasi-Newton method: it learns the loss's curvature from its last few moves.
 *
 * There is no line search, so a pack of networks can keep in step. Every move teaches something of
 * the curvature, and the next starts from the lowest point so far: shorter if this one went up.
 */
#ifndef BROOD_QUASI_H
#define BROOD_QUASI_H

#include "base/archive.h"
#include "base/cpu.h"
#include "net/pass.h"

/* The arrays of a Quasi: the lowest point, its gradient, and two for each move that it remembers.
 */
enum { QUASI_MOVES = 8, QUASI_ARRAYS = 2 + 2 * QUASI_MOVES };

/* A value for each network; with only one, all lanes hold its value. */
typedef struct {
    float lowest_loss[LANES], reach[LANES], scale[LANES];
    float inverse_curvatures[QUASI_MOVES][LANES]; /* 0 for a move that taught nothing */
} QuasiLanes;

typedef struct {
    int nets;
    ptrdiff_t size; /* of each array: a whole number of packs */
    float *lowest, *lowest_gradient;
    float *moves, *changes; /* of the weights, and of the gradient with them */
    int learned;            /* moves so far */
    bool under_way;         /* the weights are a move from the lowest point */
    QuasiLanes lanes;
} Quasi;

Quasi quasi_new(ptrdiff_t size, int nets);
void quasi_free(Quasi *quasi);
void quasi_archive(Archive *archive, Quasi *quasi);

/* Start afresh. */
void quasi_forget(Quasi *quasi);
/* The loss has changed a little: forget its lowest point, but keep the curvature. */
void quasi_interrupt(Quasi *quasi);
/* Given the loss and its gradient at the weights, move them. */
void quasi_step(Quasi *quasi, float *weights, const float *gradient, const Tally *tallies);

typedef void QuasiMove(Quasi *quasi, float *weights, const float *gradient, const float *losses);
SIMD_DECLARE(QuasiMove, quasi_move);

#endif
