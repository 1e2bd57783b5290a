/* Small trees are quicker to sift than to walk: every fork is tried on a whole vector of rows. */
#ifndef BROOD_TREES_SIFT_H
#define BROOD_TREES_SIFT_H

#include "base/cpu.h"
#include "base/lanes.h"
#include "trees/trees.h"

/* Rows are sifted so many at a time. */
enum { SIFT_ROWS = 4 * LANES };

typedef struct {
    int most_nodes; /* of a tree that it pays to sift */
    /* Find each row's leaf in the tree of nodes root .. end - 1. Columns are `stride` apart. */
    void (*sift)(const TreeNode *nodes, int root, int end, const float *columns, int stride,
                 int rows, int32_t *leaves);
} Sieve;

SIMD_DECLARE(const Sieve, sieve);

#endif
