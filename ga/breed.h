/* The genetic operators: selection, crossover, mutation and survival, a litter at a time. */
#ifndef BROOD_BREED_H
#define BROOD_BREED_H

#include "base/cpu.h"
#include "base/rng.h"
#include "ga/population.h"
#include "ga/settings.h"

/* Fill a litter of children with the offspring of parents that tournaments choose. */
void breed(const Population *parents, const Shape *shape, const Settings *settings, Rng *rng,
           float *children);
/* Each child takes the place of the parent in its lane, unless that is fitter: the best survives.
 */
void supplant(Population *parents, const Population *children, int litter);

/* What sets each lane's child apart. */
typedef struct {
    int32_t mother[LANES], father[LANES]; /* where their first weights are among the genes */
    float growth[LANES];                  /* a factor on every weight */
    float share[LANES], size[LANES];      /* of the weights that mutate, and of each mutation */
    uint32_t key;
} Mating;

typedef struct {
    void (*conceive)(const Population *parents, const Shape *shape, const Mating *mating,
                     float *children);
    void (*overwrite)(float *litter, const float *children, int weights, const int32_t *chosen);
} Operators;

SIMD_DECLARE(const Operators, operators);

#endif
