/*
 * The quickest way that we know from random weights to an exact fit of binary targets: adam with
 * long steps on a wide margin, and two escapes from local minima. Patterns that stay wrong gain
 * emphasis, and when the loss stalls, the hidden unit that does least is drawn anew.
 */
#ifndef BROOD_BACKPROP_ESCAPE_H
#define BROOD_BACKPROP_ESCAPE_H

#include "backprop/method.h"
#include "backprop/rule.h"
#include "base/rng.h"

#define ESCAPE_MOMENTUM 0.65

bool escape_fits(const Method *method, const Patterns *patterns);
/* The hidden layer's usual rate. */
double escape_rate(const Shape *shape);
/* For the gradient of the summed loss. */
Step escape_step(const Shape *shape, double rate);

/* Both work on every stride-th float of weights. */
void escape_start(const Shape *shape, Rng *rng, float *weights, int stride);
void escape_redraw_unit(const Shape *shape, Rng *rng, float *weights, int stride);

/* After a step, update Pass.emphasis, which starts as ones, from Pass.misses. */
void escape_emphasise(float *emphasis, const float *misses, ptrdiff_t count, float tolerance);

#endif
