/* Training rows dealt out in small batches, each blurred afresh so that no net can learn its noise.
 */
#ifndef BROOD_BACKPROP_BATCHES_H
#define BROOD_BACKPROP_BATCHES_H

#include "encode/dataset.h"
#include "net/batch.h"

/* A row x becomes x + along * g * (a random row of its class - that class's mean) + around * e,
 * where g and each element of e are standard normal. */
typedef struct {
    float along, around;
} InputNoise;

typedef struct Batches Batches;

/* A value of Blur.around that suits the distance from a row to the nearest of another class. */
float noise_for_margin(const Dataset *data);

/* Batches of `size` rows, which is at most the number of rows and at most TILE_PATTERNS. */
Batches *batches_open(const Dataset *data, const Shape *shape, int size, InputNoise noise, Rng rng);
/* The batch is valid until the next call. */
Batch *batches_next(Batches *lessons);
void batches_close(Batches *lessons);

#endif
