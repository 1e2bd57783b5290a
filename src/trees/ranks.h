/* Columns and their order, from which trees are grown. */
#ifndef BROOD_TREES_RANKS_H
#define BROOD_TREES_RANKS_H

#include "encode/dataset.h"

/* The inputs, a column after another, with gaps as minus infinity and all else finite. */
float *dataset_columns(const Dataset *data);

/* Sort by bits 32 to 32 + bits - 1, keeping ties in order. Returns whichever array ends sorted. */
uint64_t *sort_keys(uint64_t *keys, uint64_t *spare, int count, int bits);

/* Put the distinct values in levels, ascending, and each value's level in ranks; count levels. */
int rank_values(const float *values, int count, float *levels, int32_t *ranks);

#endif
