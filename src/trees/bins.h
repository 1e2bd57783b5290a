/* Inputs cut into bins of about equal count, at whose edges boost may split. */
#ifndef BROOD_TREES_BINS_H
#define BROOD_TREES_BINS_H

#include "base/lanes.h"
#include "encode/dataset.h"

/* Values have bins 1 to BIN_LIMIT - 1. */
enum { GAP_BIN = 0, BIN_LIMIT = 256 };

/* Up to LANES neighbouring inputs. A histogram has LANES cells for each bin of each pack. */
typedef struct {
    int width, bins; /* bins of the input that has most, with GAP_BIN */
    bool gaps;
    size_t first_cell;
    uint8_t *codes; /* rows by LANES: each value's bin */
} BinPack;

typedef struct {
    int rows, inputs, pack_count;
    BinPack *packs;
    size_t cells;     /* of a histogram */
    uint8_t *columns; /* the same codes, inputs by rows */
    float *edges;     /* inputs by BIN_LIMIT: a bin holds values up to its edge */
} Bins;

Bins bins_new(const Dataset *data);
void bins_free(Bins *bins);

#endif
