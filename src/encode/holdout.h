/* The one rule for the rows that a trainer holds back, to choose a network and when to stop. */
#ifndef BROOD_ENCODE_HOLDOUT_H
#define BROOD_ENCODE_HOLDOUT_H

#include "encode/dataset.h"
#include "table/labelled.h"

typedef struct {
    int32_t *order; /* the training, held-back and test rows; the caller frees it */
    int training, held, tested;
} Holdout;

/*
 * Set apart a share of the rows for a test and then, if that is wanted and the rest can spare them,
 * hold some back. The choice depends on the table alone. Groups stay whole, and rows of -A train.
 */
Holdout holdout_choose(const LabelledTable *labelled, double test_share, bool holds_back);
/* A copy of coded rows, with those that the same rule holds back last. */
Dataset holdout_apart(const Dataset *data, int *held);

#endif
