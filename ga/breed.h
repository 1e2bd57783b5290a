/* The genetic operators: selection, crossover, mutation and survival. */
#ifndef BROOD_BREED_H
#define BROOD_BREED_H

#include "base/cpu.h"
#include "base/rng.h"
#include "ga/population.h"
#include "ga/settings.h"

/* Fill in the children, from parents that tournaments choose, unless that is abandoned. */
void breed(const Population *parents, const Settings *settings, Rng *rng, Population *children,
           Pause *pause);
/* Each child takes the place of one parent, unless that is fitter. */
void survive_in_pairs(Population *parents, const Population *children);
/* The children replace the parents, but the fittest parent ousts the weakest child. */
void survive_by_generation(Population *parents, const Population *children);

/* What sets the children of a pack apart. */
typedef struct {
    int32_t mother[LANES], father[LANES]; /* where their first weights are among the genes */
    float growth[LANES];                  /* a factor on every weight */
    float share[LANES], size[LANES];      /* of the weights that mutate, and of each mutation */
    bool uniform;                         /* crossover goes by single weights, not hidden units */
    int from, to;                         /* which of those to conceive */
    uint32_t key;
} Mating;

typedef struct {
    void (*conceive)(const Population *parents, const Shape *shape, const Mating *mating,
                     float *children);
    void (*overwrite)(float *pack, const float *children, int weights, const int32_t *chosen);
} Operators;

SIMD_DECLARE(const Operators, operators);

#endif
