/*
 * L-BFGS, a quasi-Newton method: it learns the loss's curvature from its last few moves.
 *
 * There is no line search, so a pack of networks can keep in step. Every move teaches something of
 * the curvature, and the next starts from the lowest point so far: shorter if this one went up.
 */
#ifndef BROOD_BACKPROP_LBFGS_H
#define BROOD_BACKPROP_LBFGS_H

#include "base/archive.h"
#include "base/cpu.h"
#include "net/pass.h"

/* Its arrays: the lowest point, its gradient, and two for each move that it remembers. */
enum { LBFGS_MOVES = 8, LBFGS_ARRAYS = 2 + 2 * LBFGS_MOVES };

/* A value for each network; with only one, all lanes hold its value. */
typedef struct {
    float lowest_loss[LANES], reach[LANES], scale[LANES];
    float inverse_curvatures[LBFGS_MOVES][LANES]; /* 0 for a move that taught nothing */
} LbfgsLanes;

typedef struct {
    int nets;
    ptrdiff_t size; /* of each array: a whole number of packs */
    float *lowest, *lowest_gradient;
    float *moves, *changes; /* of the weights, and of the gradient with them */
    int learned;            /* moves so far */
    bool under_way;         /* the weights are a move from the lowest point */
    LbfgsLanes lanes;
} Lbfgs;

Lbfgs lbfgs_new(ptrdiff_t size, int nets);
void lbfgs_free(Lbfgs *lbfgs);
void lbfgs_archive(Archive *archive, Lbfgs *lbfgs);

/* Start afresh. */
void lbfgs_forget(Lbfgs *lbfgs);
/* The loss has changed a little: forget its lowest point, but keep the curvature. */
void lbfgs_interrupt(Lbfgs *lbfgs);
/* Given the loss and its gradient at the weights, move them. */
void lbfgs_step(Lbfgs *lbfgs, float *weights, const float *gradient, const Tally *tallies);

typedef void LbfgsMove(Lbfgs *lbfgs, float *weights, const float *gradient, const float *losses);
SIMD_DECLARE(LbfgsMove, lbfgs_move);

#endif
