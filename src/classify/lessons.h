/* Training rows dealt out in small batches, each blurred afresh so that no net can learn its noise.
 */
#ifndef BROOD_LESSONS_H
#define BROOD_LESSONS_H

#include "net/batch.h"
#include "table/dataset.h"

/* A row x becomes x + along * g * (a random row of its class - that class's mean) + around * e,
 * where g and each element of e are standard normal. */
typedef struct {
    float along, around;
} Blur;

typedef struct Lessons Lessons;

/* A value of Blur.around that suits the distance from a row to the nearest of another class. */
float blur_for_margin(const Dataset *data);

/* Batches of `size` rows, which is at most the number of rows and at most TILE_PATTERNS. */
Lessons *lessons_open(const Dataset *data, const Shape *shape, int size, Blur blur, Rng rng);
/* The batch is valid until the next call. */
Batch *lessons_next(Lessons *lessons);
void lessons_close(Lessons *lessons);

#endif
