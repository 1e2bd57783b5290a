/* The order of a feature's values, which is all that trees learn from. */
#ifndef BROOD_TREES_RANKS_H
#define BROOD_TREES_RANKS_H

#include "encode/dataset.h"

/* Sort by bits 32 to 32 + bits - 1, keeping ties in order. Returns whichever array ends sorted. */
uint64_t *sort_keys(uint64_t *keys, uint64_t *spare, int count, int bits);

/*
 * Rank one feature of the listed rows: 0 if it is missing, and otherwise from 1 for the least
 * value. Edge i - 1 parts rank i from the next, and the last is infinite. Returns the edges' count.
 */
int rank_feature(const Dataset *data, int feature, const int32_t *rows, int count, int32_t *ranks,
                 double *edges);

/* A number of few digits near the middle, from below up to but not including above. */
double edge_between(double below, double above);

#endif
