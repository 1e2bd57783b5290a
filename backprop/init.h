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
 * with their thresholds spread over its range. That suits any target that depends on few
 * directions.
 */
bool staircase_fits(const Shape *shape, const Patterns *patterns);
/* A trend holds -1 or 1 for each input, or one of these. */
enum { TREND_UNKNOWN = 0, TREND_UNUSED = 2 };
/* The direction takes each input's sign from the trend, and at random if that is unknown or NULL.
 */
void init_staircase(const Shape *shape, const Patterns *patterns, const float *trend, Rng *rng,
                    float *weights, int stride);

/* Find how each input goes with the targets, as far as the batch shows. */
void init_find_trend(const Shape *shape, Batch *batch, float *trend);
/* Mark the inputs that never change the target, among pairs of patterns that differ in one alone.
 */
void init_drop_unused(const Shape *shape, const Patterns *patterns, Rng *rng, float *trend);
/*
 * Whether the targets of the batch follow from the number of inputs that go with a known trend, and
 * change with it more than once: a single threshold needs no staircase.
 */
bool init_trend_decides(Batch *batch, const float *trend);

/*
 * Find a staircase's direction from a batch, and return whether it is likely to suit: the inputs
 * are continuous, or the targets follow from a count along it. A thorough survey looks at more
 * patterns, for inputs that never matter.
 */
bool init_survey(const Shape *shape, Batch *batch, bool thorough, Rng *rng, float *trend);

#endif
