/* The patterns that a pass has in hand, as its layers and its head both see them. */
#ifndef BROOD_TILE_H
#define BROOD_TILE_H

#include "net/pass.h"
#include "net/product.h"

/* A column is a pack of patterns for one network, or one pattern for a pack of networks. */
typedef struct {
    const Pass *pass;
    bool learning; /* a gradient is wanted */
    int place, count, columns;
    Matrix x;
    const int32_t *numbers, *codes;
    TargetKind target;
    Matrix values;
    Matrix second; /* a chunk of the second layer's sums, which the head turns into their blame */
    Matrix attractors; /* a row for each output */
    float *pulls;      /* their gradient, in packs */

    /* The head's findings: the greatest miss of each column, and sums by lane. */
    Vec misses[TILE_PATTERNS / LANES][PACK_VECS];
    Vec loss[PACK_VECS], error[PACK_VECS];
} Tile;

/* Take in hand the batch's patterns from this place on, as many as the pass has room for. */
void SIMD_NAME(load_tile)(Tile *tile, Batch *batch, int place);
/* Add the head's findings to the tally of each network. */
void SIMD_NAME(tally_tile)(const Tile *tile, Tally *tallies);
/* Score the second layer's units from `first` on, which are the rows of tile->second. */
void SIMD_NAME(score_chunk)(Tile *tile, int first, int count);

#endif
