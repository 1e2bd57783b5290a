/* Bringing a column of numbers to about unit spread, whatever its tails and outliers. */
#ifndef BROOD_ENCODE_RAMP_H
#define BROOD_ENCODE_RAMP_H

#include "base/common.h"

/* A value v is coded as (v - centre) / spread. */
typedef struct {
    double centre, spread;
} Scale;

typedef struct {
    double value, code;
} Knot;

/* A rising function that is straight between its knots, and goes straight on past both ends. */
typedef struct {
    int count; /* 0 for no ramp, or else at least 2 */
    Knot *knots;
} Ramp;

/* The ramp that evens out these sorted, finite values; none if they are even enough as they are. */
Ramp ramp_learn(const double *sorted, int count);
/* NaN stays NaN. */
double ramp_code(const Ramp *ramp, double value);

/* The mean and the deviation of sorted values, but a wider spread where a few lie far out. */
Scale scale_learn(const double *sorted, int count);

#endif
