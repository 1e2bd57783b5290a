/* The splits of a table into training and test rows, which all models share. */
#ifndef BROOD_EXAM_SPLITS_H
#define BROOD_EXAM_SPLITS_H

#include "table/labelled.h"

/* PART_NONE is for an added row whose group is being tested. */
typedef enum { PART_TRAIN, PART_TEST, PART_NONE } Part;

extern const char *const part_names[];

typedef struct {
    int count, rows;
    uint8_t *parts;   /* splits by rows, each a Part */
    double test_rows; /* in a split, on average */
    int units;        /* that may be tested: groups, or else rows */
} Splits;

typedef struct {
    int count;
    double share; /* of the table's own rows to test or, from 1 up, their number */
    uint64_t seed;
    bool independent; /* draw each split afresh, whatever the classes */
} SplitOptions;

/* Split number i does not depend on the count. */
Splits splits_draw(const LabelledTable *labelled, SplitOptions options);
/* The one split that tests the rows of -T. */
Splits splits_external(const LabelledTable *labelled);
void splits_free(Splits *splits);

static inline const uint8_t *split_parts(const Splits *splits, int split)
{
    return splits->parts + (size_t)split * (size_t)splits->rows;
}

/* The rows of one part, ascending, and their count. The caller frees them. */
int32_t *split_rows(const Splits *splits, int split, Part part, int *count);
/* Replace each of these rows by its group's number among theirs, and count the groups. */
int rows_to_units(const LabelledTable *labelled, int32_t *rows, int count);

#endif
