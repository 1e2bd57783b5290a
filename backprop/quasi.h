/* L-BFGS, a quasi-Newton method: it learns the loss's curvature from its last few moves. */
#ifndef BROOD_QUASI_H
#define BROOD_QUASI_H

#include "base/archive.h"
#include "base/cpu.h"

/* The arrays of a Quasi: its own three, and two for each move that it remembers. */
enum { QUASI_MOVES = 8, QUASI_ARRAYS = 3 + 2 * QUASI_MOVES };

typedef struct {
    ptrdiff_t size; /* of each array: a whole number of packs */
    float *origin, *origin_gradient, *direction;
    float *moves, *changes; /* of the weights, and of the gradient with them */
    float curvatures[QUASI_MOVES], scale;
    int learned; /* moves so far */

    /* The search along the direction. */
    int trials; /* 0 when none is under way */
    double origin_loss, origin_slope;
    double length, too_short, too_long;
} Quasi;

Quasi quasi_new(ptrdiff_t size);
void quasi_free(Quasi *quasi);
void quasi_archive(Archive *archive, Quasi *quasi);

/* Start afresh. */
void quasi_forget(Quasi *quasi);
/* The loss has changed a little: drop the search under way, but keep the curvature. */
void quasi_interrupt(Quasi *quasi);
/* Given the loss and its gradient at the weights, move them. Returns false if no way leads down. */
bool quasi_step(Quasi *quasi, float *weights, const float *gradient, double loss);

/* For arrays of whole packs. */
typedef struct {
    float (*dot)(const float *a, const float *b, ptrdiff_t size);
    /* sum = a + factor * b */
    void (*add)(float *sum, const float *a, float factor, const float *b, ptrdiff_t size);
} Algebra;

SIMD_DECLARE(const Algebra, algebra);

#endif
