/* The search for the split of a forest's node that leaves the least Gini impurity. */
#ifndef BROOD_TREES_GINI_H
#define BROOD_TREES_GINI_H

#include "base/cpu.h"
#include "base/rng.h"

/* Columns that are judged in one pass over a node's rows. */
enum { GINI_BATCH = 4 };

/* One of the two views of an input that trees.h describes. */
typedef struct {
    float *values; /* of each row; NULL for the second view of an input with no gaps */
    int level_count;
    float *levels;  /* the distinct values, ascending, and LANES zeros; NULL for random splits */
    int32_t *ranks; /* each row's level */
} GiniColumn;

/* A row, and how often the tree drew it. A node's samples are in order of class. */
typedef struct {
    int32_t row;
    unsigned label : 24, weight : 8;
} Draw;

/* A node's samples of one class. */
typedef struct {
    int32_t label;
    int32_t end, weight; /* of this class and those before it */
} ClassRun;

/* A class's weight on the left of a threshold, and in the whole node. */
typedef struct {
    int32_t left, whole;
} Balance;

/* For each threshold of a sorted node: its rank, the left weight, and the squared counts. */
typedef struct {
    int32_t *rank, *left;
    float *left_squares, *right_squares;
} Sweep;

typedef struct {
    int inputs, tries; /* a node tries this many inputs, and more until one splits it */
    bool random;       /* one random threshold an input, in place of the best */
    GiniColumn *columns;
    int32_t *deck; /* the inputs, in the order of the last draw */
    Rng rng;

    /* The node. */
    Draw *samples;
    int count, run_count;
    ClassRun *runs;
    float *weights;
    int targets;       /* numeric ones; 0 for classes */
    float **residuals; /* for each: a sample's weight times its distance from the node's mean */

    /* Room for each row, and LANES more. */
    float *gathered[GINI_BATCH];
    Sweep sweep;
    uint64_t *keys[2];
    Draw *spare;

    Balance *balances; /* for each class */
} Gini;

typedef struct {
    int column, left_count;
    float threshold;
    double gain; /* the fall in impurity, times the node's weight */
} GiniSplit;

/* Find the node's split and move the left samples first, or return false if it has none. */
typedef bool GiniSplitter(Gini *gini, GiniSplit *split);
SIMD_DECLARE(GiniSplitter, gini_split);

#endif
