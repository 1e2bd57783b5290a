/* Rows of a table as numbers that a model can learn from. */
#ifndef BROOD_ENCODE_DATASET_H
#define BROOD_ENCODE_DATASET_H

#include "base/rng.h"

/* Networks read a row as scaled inputs, and trees as features, which keep the true order. */
typedef enum { VIEW_INPUTS = 1, VIEW_FEATURES = 2, VIEW_BOTH = 3 } Views;

typedef struct {
    int rows, inputs, features;
    int outputs;     /* classes, or numeric targets */
    float *x;        /* rows by inputs, around 0 with about unit spread; NaN if missing */
    double *cells;   /* rows by features; NaN if missing */
    int32_t *labels; /* each row's class; NULL in regression */
    float *values;   /* rows by outputs, scaled; NULL for classes */
    int32_t *groups; /* rows that share a number stay together; NULL when each stands alone */
    const struct Encoding *encoding; /* that coded the rows, or NULL */
} Dataset;

/* Neighbouring rows, which stay the data's. */
Dataset dataset_range(const Dataset *data, int first, int count);

/* A copy of the chosen rows, in that order. */
Dataset dataset_subset(const Dataset *data, const int32_t *rows, int count);
/* The same for at most so many, drawn at random. */
Dataset dataset_sample(const Dataset *data, int most, Rng *rng);
/* Put a copy of more rows, which are coded alike, after the data's own. */
void dataset_append(Dataset *data, const Dataset *more);
void dataset_free(Dataset *data);

/*
 * The numbers below count, by their labels; NULL labels are all 0. Starts, unless NULL, has room
 * for classes + 1 and gets where each class begins. The caller frees the order.
 */
int32_t *order_by_label(const int32_t *labels, int count, int classes, int32_t *starts);

/* Deal the rows into folds 0 .. folds - 1: groups whole, and each class as evenly as it can be. */
void dataset_folds(const Dataset *data, int folds, Rng *rng, int32_t *fold_of_row);
/* Copy the rows of one fold into held, and all others into kept. */
void dataset_split(const Dataset *data, const int32_t *fold_of_row, int fold, Dataset *kept,
                   Dataset *held);

#endif
