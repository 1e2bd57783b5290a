/* Individuals side by side: LANES of them make a pack, in which each weight is a vector. */
#ifndef BROOD_POPULATION_H
#define BROOD_POPULATION_H

#include "backprop/validation.h"

typedef struct {
    int size, weights;
    float *genes;
    Tally *tallies; /* the lower an individual's loss, the fitter it is */
    Origin *origins;
} Population;

Population population_new(int size, int weights);
void population_free(Population *population);
double population_bytes(int size, int weights);
void population_archive(Archive *archive, Population *population);

static inline int population_packs(const Population *population)
{
    return DIVIDE_UP(population->size, LANES);
}

/* An individual's first weight; the others follow LANES floats apart. */
static inline float *population_genes(const Population *population, int individual)
{
    return population->genes + (ptrdiff_t)(individual / LANES) * population->weights * LANES +
           individual % LANES;
}

/* The work of reading or writing one individual, which touches the whole pack's memory. */
static inline int64_t lane_work(const Population *population)
{
    return (int64_t)LANES * LANES * population->weights;
}

/* The first use of much memory is slow. Get it over with in a way that can be abandoned. */
void population_touch(Population *population, Pause *pause);

/* Copy an individual out of its pack, or into it, as a migrant: its weights, then its origin. */
void population_get(const Population *population, int individual, float *migrant);
void population_set(Population *population, int individual, const float *migrant);
/* An individual's weights, side by side. */
void population_read(const Population *population, int individual, float *weights);
void population_write(Population *population, int individual, const float *weights);
/* Copy an individual over another. */
void population_move(Population *population, int to, int from);

/* Make the losses unknown, so that any child survives. */
void population_forget(Population *population);
int population_fittest(const Population *population);
int population_weakest(const Population *population);

#endif
