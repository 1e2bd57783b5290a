/* The random splits of a sample into training and test rows, which all models share. */
#ifndef BROOD_SPLITS_H
#define BROOD_SPLITS_H

#include "table/labelled.h"

/* PART_NONE is for an added row whose group is being tested. */
typedef enum { PART_TRAIN, PART_TEST, PART_NONE } Part;

extern const char *const part_names[];

typedef struct {
    int count, rows;
    uint8_t *parts;   /* splits by rows, each a Part */
    double test_rows; /* in a split, on average */
} Splits;

/* Test a share of the sample's own rows or, from 1 up, a number of them. Labels play no part. */
Splits splits_draw(const LabelledTable *labelled, int count, double share, uint64_t seed);
void splits_free(Splits *splits);

static inline const uint8_t *split_parts(const Splits *splits, int split)
{
    return splits->parts + (size_t)split * (size_t)splits->rows;
}

/* List the rows of one part, ascending, and count them. */
int split_rows(const Splits *splits, int split, Part part, int32_t *rows);

#endif
