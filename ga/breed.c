#include "ga/breed.h"

#include <math.h>

enum { ENTRANTS = 6 };

/* The fittest of a few, as the place of its first weight. */
static int tournament(const Population *parents, Rng *rng)
{
    int winner = rng_below(rng, parents->size);
    for (int round = 1; round < ENTRANTS; round++) {
        int rival = rng_below(rng, parents->size);
        winner = parents->tallies[rival].loss < parents->tallies[winner].loss ? rival : winner;
    }
    return (int)(population_genes(parents, winner) - parents->genes);
}

/*
 * Children differ in how they mutate, from a few weights by much to many by little, so that some
 * suit whatever stage the search is in. All grow a little, which sharpens what already works.
 */
static void choose_mutation(Mating *mating, int lane, int weights, const Settings *settings,
                            Rng *rng)
{
    float spread = rng_unit(rng), reach = rng_unit(rng);
    float mutants = 4 + 0.4F * spread * spread * spread * (float)weights;
    mating->share[lane] = mutants / (float)weights;
    mating->size[lane] = (float)settings->mutation * (0.05F + reach * reach) / sqrtf(mutants);
    mating->growth[lane] = 1 + 0.025F * rng_unit(rng);
}

void breed(const Population *parents, const Shape *shape, const Settings *settings, Rng *rng,
           float *children)
{
    Mating mating = {.key = (uint32_t)rng_next(rng)};
    for (int lane = 0; lane < LANES; lane++) {
        mating.mother[lane] = mating.father[lane] = tournament(parents, rng);
        if (rng_unit(rng) < settings->crossover)
            mating.father[lane] = tournament(parents, rng);
        choose_mutation(&mating, lane, parents->weights, settings, rng);
    }
    SIMD_CHOOSE(operators)->conceive(parents, shape, &mating, children);
}

void supplant(Population *parents, const Population *children, int litter)
{
    int32_t chosen[LANES];
    for (int lane = 0, at = litter * LANES; lane < LANES; lane++, at++) {
        const Tally *child = &children->tallies[at], *parent = &parents->tallies[at];
        chosen[lane] = child->loss <= parent->loss || isnan(parent->loss);
        parents->tallies[at] = *(chosen[lane] ? child : parent);
    }
    SIMD_CHOOSE(operators)->overwrite(population_genes(parents, litter * LANES),
                                      population_genes(children, litter * LANES), parents->weights,
                                      chosen);
}
