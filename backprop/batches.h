/* Training rows in small batches, with fresh input noise so that none is learned by heart. */
#ifndef BROOD_BACKPROP_BATCHES_H
#define BROOD_BACKPROP_BATCHES_H

#include "backprop/walk.h"
#include "base/rng.h"
#include "net/batch.h"
#include "run/problem.h"

/*
 * A row x becomes x + along g (y - z) / sqrt(2) + around e, where y and z are random rows of its
 * class, and g and each element of e are standard normal.
 */
typedef struct {
    float along, around;
} InputNoise;

/* A value of InputNoise.around that suits the distance between rows with different answers. */
float noise_for_margin(const Problem *problem);

/* All that decides which batches come next. */
typedef struct {
    Rng rng;
    Walk walk; /* through this epoch */
    int left;  /* rows in it */
} BatchOrder;

typedef struct {
    int size;
    BatchOrder order;
    int32_t *picks;
    Batch batch, mates;
    int32_t *by_class, *class_starts; /* the rows in order of class, if they have classes */
} Batches;

/* Batches of up to `size` of the problem's patterns, and never of those that it holds back. */
Batches batches_new(const Problem *problem, const Shape *shape, int size);
void batches_free(Batches *batches);
void batches_archive(Archive *archive, Batches *batches);

/* Begin an epoch. This and all later ones depend on the random numbers alone. */
void batches_restart(Batches *batches, Rng rng);
/* The next batch, valid until the next call. The last of an epoch may be short. */
Batch *batches_next(Batches *batches, InputNoise noise);

#endif
