#ifndef BROOD_MOMENTUM_H
#define BROOD_MOMENTUM_H

#include "base/vec.h"

/* Keeps averages that decay towards 0 among the normal floats, which are many times faster. */
#define TINY 1e-24F

/* The textbook rule: velocity = momentum velocity + push slope; weight += velocity. */
INLINE void descend(float *weight, float *velocity, Vec momentum, Vec push, Vec slope)
{
    Vec speed = vec_fma(push, slope, vec_fma(vec_load(velocity), momentum, vec_all(TINY)));
    vec_store(velocity, speed);
    vec_store(weight, vec_load(weight) + speed);
}

#endif
