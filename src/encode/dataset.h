/* Rows of a table as numbers that a model can learn from. */
#ifndef BROOD_ENCODE_DATASET_H
#define BROOD_ENCODE_DATASET_H

#include "base/rng.h"

typedef struct {
    int rows, inputs;
    int outputs;     /* classes, or quantities */
    float *x;        /* rows by inputs, with training mean 0 and about unit spread; NaN for a gap */
    int32_t *labels; /* each row's class; NULL for quantities */
    float *values;   /* rows by outputs, scaled; NULL for classes */
    int32_t *groups; /* rows that share a number stay together; NULL when each stands alone */
} Dataset;

/* A copy of the chosen rows, in that order. */
Dataset dataset_subset(const Dataset *data, const int32_t *rows, int count);
void dataset_free(Dataset *data);

/* Deal the rows into folds 0 .. folds - 1: groups whole, and each class as evenly as that allows.
 */
void dataset_folds(const Dataset *data, int folds, Rng *rng, int32_t *fold_of_row);
/* Copy the rows of one fold into held, and all others into kept. */
void dataset_split(const Dataset *data, const int32_t *fold_of_row, int fold, Dataset *kept,
                   Dataset *held);

#endif
