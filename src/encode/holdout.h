/* The rows of a sample that a trainer holds back, to tell when to stop. */
#ifndef BROOD_ENCODE_HOLDOUT_H
#define BROOD_ENCODE_HOLDOUT_H

#include "table/labelled.h"

typedef struct {
    int32_t *order; /* all rows, with those that are held back last; the caller frees it */
    int count;      /* of those: none if the table is too small to spare them, or complete */
    bool complete;  /* it is a truth table: every combination of a few values, once each */
} Holdout;

/* The choice depends on the sample alone. Groups stay whole, and no row of -A is held back. */
Holdout holdout_choose(const LabelledTable *labelled);

#endif
