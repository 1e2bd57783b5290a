/* Individuals side by side: LANES of them make a litter, in which each weight is a pack. */
#ifndef BROOD_POPULATION_H
#define BROOD_POPULATION_H

#include "base/archive.h"
#include "net/pass.h"

typedef struct {
    int size, weights;
    float *genes;
    Tally *tallies; /* the lower an individual's loss, the fitter it is */
} Population;

Population population_new(int size, int weights);
void population_free(Population *population);
void population_archive(Archive *archive, Population *population);

static inline int population_litters(const Population *population)
{
    return DIVIDE_UP(population->size, LANES);
}

/* An individual's first weight; the others follow LANES floats apart. */
static inline float *population_genes(const Population *population, int individual)
{
    return population->genes + (ptrdiff_t)(individual / LANES) * population->weights * LANES +
           individual % LANES;
}

/* Copy an individual's weights out of its litter, or into it. */
void population_get(const Population *population, int individual, float *weights);
void population_set(Population *population, int individual, const float *weights);

int population_fittest(const Population *population);
int population_weakest(const Population *population);

#endif
