/* A finished network at work: its outputs, and its score on all patterns. */
#ifndef BROOD_APPLY_H
#define BROOD_APPLY_H

#include "net/net.h"
#include "net/patterns.h"

/* The outputs for count rows of inputs, a row each. A row's outputs depend on no other row. */
void net_apply(const Net *net, const float *rows, int count, float *outputs);
/* The same for the second layer's sums: a replicant's state. */
void net_apply_state(const Net *net, const float *rows, int count, float *states);

bool net_is_finite(const Net *net);

typedef struct {
    double error;  /* the mean squared error over patterns and outputs */
    int wrong;     /* patterns with an output that is not within the tolerance */
    int misplaced; /* of rows with classes, those whose greatest output is another class's */
} Score;

/* Sweep all patterns, with the arithmetic of net_apply. */
Score net_score(const Net *net, const Patterns *patterns, double tolerance);

#endif
