/* Rows on their way through trees. */
#ifndef BROOD_TREES_PREDICT_H
#define BROOD_TREES_PREDICT_H

#include "base/cpu.h"
#include "trees/trees.h"

/* Kernels take so many rows at a time, and arrays of rows are padded to suit. */
enum { ROW_STEP = 128 };
/* Fetch the bins of a later step: the processor does not follow so many columns by itself. */
static inline void prefetch_step(const uint8_t *bins)
{
    __builtin_prefetch(bins + 2 * (ptrdiff_t)ROW_STEP);
    __builtin_prefetch(bins + 2 * (ptrdiff_t)ROW_STEP + ROW_STEP / 2);
}

/* The most bins of a feature, beside MISSING_BIN, that a byte can tell. */
enum { BYTE_BINS = 255 };

typedef struct {
    int rows;
    ptrdiff_t stride; /* between features, and between outputs */
    bool wide;        /* a bin takes an int32_t, not a byte */
    void *bins;       /* features by rows */
    float *sums;      /* outputs by rows */
    int32_t *leaves;  /* of each row, in one tree */
} BinnedRows;

BinnedRows binned_new(const Trees *trees, int rows);
void binned_free(BinnedRows *binned);
/* Put the data's rows in their bins, from this place on, and start their sums. */
void binned_fill(BinnedRows *binned, int place, const Trees *trees, const Dataset *data);
void binned_find_leaves(BinnedRows *binned, const Trees *trees, int tree);
/* Add those leaves' amounts to the sums. */
void binned_add_leaves(BinnedRows *binned, const Trees *trees, int tree);

/* Turn the sums of the rows from this place on into rows of outputs. */
void binned_answer(const BinnedRows *binned, int place, const Trees *trees, float *outputs);

/* A small tree is quicker to sift than to walk: every fork is tried on a whole vector of rows. */
enum { SIFT_FORKS = 255 };
typedef void Sifter(const Fork *forks, Tree tree, BinnedRows *binned);
SIMD_DECLARE(Sifter, trees_sift);

#endif
