/* Starting weights. How they are drawn decides more runs than the update rule does. */
#ifndef BROOD_BACKPROP_INIT_H
#define BROOD_BACKPROP_INIT_H

#include "base/rng.h"
#include "net/batch.h"

/* In radians: the scale of a cosine unit's weights. */
#define HALF_TURN 3.14159265F

/* Each function fills in every stride-th float of weights. */

/* Independent weights, sized so that each unit's sum is about 1. */
void init_scattered(const Shape *shape, const Patterns *patterns, Rng *rng, float *weights,
                    int stride);

/* The textbook's: uniform from -0.5 to 0.5. */
void init_uniform(const Shape *shape, Rng *rng, float *weights, int stride);

/*
 * Whether the hidden units can start as a staircase: all along one direction through the inputs,
 * with their thresholds spread over its range. That suits a target that depends on one sum.
 */
bool staircase_fits(const Shape *shape, const Patterns *patterns);
/* The direction is a trend from init_survey. Where that is 0, or NULL, the signs are random. */
void init_staircase(const Shape *shape, const Patterns *patterns, const float *trend, Rng *rng,
                    float *weights, int stride);

/*
 * Find a staircase's direction from a batch, and return whether it is likely to suit: the inputs
 * are continuous, or the targets follow from a count along it. A thorough survey looks at more
 * patterns, for inputs that never matter.
 */
bool init_survey(const Shape *shape, Batch *batch, bool thorough, Rng *rng, float *trend);

#endif
