/* Chosen patterns, laid out for the kernels: LANES patterns side by side in each pack. */
#ifndef BROOD_BATCH_H
#define BROOD_BATCH_H

#include "base/cpu.h"
#include "base/lanes.h"
#include "net/net.h"
#include "net/patterns.h"

/* The most patterns that the kernels take at a time. */
enum { TILE_PATTERNS = 16 * LANES };

/* A batch that outgrows its room is packed a window at a time, so any number of patterns fits. */
typedef struct {
    const Patterns *patterns;
    int inputs, outputs;
    bool centred; /* bits go in as -1 and 1 */

    int count;
    const int32_t *picks; /* which patterns; if NULL they count up from first */
    int first;

    int room;
    int window, packed; /* the arrays hold the patterns from this place on, so many */
    int stride;         /* packs of x for each LANES patterns */
    float *x;           /* 1 for a pattern or 0 for padding, then each input that is not one-hot */
    int32_t *numbers;   /* by pattern_number */
    int32_t *codes;
    float *values;
} Batch;

/* An empty batch, which keeps up to `room` patterns packed if they fit in some megabytes. */
Batch batch_new(const Patterns *patterns, const Shape *shape, int room);
void batch_free(Batch *batch);
double batch_bytes(const Patterns *patterns, const Shape *shape, int room);

/* Choose the patterns. The picks stay the caller's. */
void batch_range(Batch *batch, int first, int count);
void batch_pick(Batch *batch, const int32_t *picks, int count);

/* Pack the pattern at this place unless it is already, and return its place in the arrays. */
int batch_reach(Batch *batch, int place);

/* Add normal noise to the inputs of a batch that fits its room. */
void batch_add_noise(Batch *batch, float deviation, uint32_t key);

typedef void PackWindow(Batch *batch);
typedef void NoiseWindow(Batch *batch, float deviation, uint32_t key);
SIMD_DECLARE(PackWindow, pack_window);
SIMD_DECLARE(NoiseWindow, noise_window);

#endif
