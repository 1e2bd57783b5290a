/* The search for the split of a forest's node that leaves the least impurity. */
#ifndef BROOD_TREES_IMPURITY_H
#define BROOD_TREES_IMPURITY_H

#include "base/cpu.h"
#include "base/rng.h"

/* Vectors of thresholds that are judged in one pass over a node's rows. */
enum { TRIAL_BATCH = 4 };

/* A feature's ranks. Column 2f has missing values at 0, and column 2f + 1 at `top` + 1. */
typedef struct {
    float *ranks;  /* of each row; NULL in the odd column of a feature that is never missing */
    int top;       /* the greatest value's rank */
    int low, high; /* the extremes, missing values included */
} RankColumn;

/* A row, and how often the tree drew it. A node's samples are in order of class. */
typedef struct {
    int32_t row;
    unsigned label : 24, weight : 8;
} Sample;

/* A node's samples of one class. Under regression there is one run. */
typedef struct {
    int32_t label, end, weight;
} ClassRun;

/* A class's weight on the left of a threshold, and in the whole node. */
typedef struct {
    int32_t left, whole;
} Balance;

/* For each threshold of a node, in order: its rank, the left weight, and each side's squares. */
typedef struct {
    int32_t *rank, *left;
    float *left_squares, *right_squares;
} Sweep;

typedef struct {
    int features, tries; /* a node tries this many features, and more until one splits it */
    int targets;         /* numeric ones; 0 for classes */
    bool random;         /* one random threshold a feature, in place of the best */
    RankColumn *columns;
    int32_t *deck; /* the features, in the order of the last draw */
    Rng rng;

    /* The node. */
    const Sample *samples;
    int count, weight, run_count;
    ClassRun *runs;
    float *weights;
    float *residuals; /* targets by room: weight times the distance from the node's mean */

    ptrdiff_t room;  /* of each array below: the rows, and some to spare */
    float *gathered; /* TRIAL_BATCH of them */
    Sweep sweep;
    uint64_t *keys; /* two of them */

    Balance *balances; /* for each class */
} Splitter;

typedef struct {
    int column, bin; /* ranks up to the bin go left */
    bool missing;    /* the node has a missing value there */
    double gain;     /* the fall in impurity, times the node's weight */
} Split;

/* Find the node's split, or return false if it has none. */
typedef bool SplitSearch(Splitter *node, Split *split);
SIMD_DECLARE(SplitSearch, impurity_split);

#endif
