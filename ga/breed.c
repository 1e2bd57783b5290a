#include "ga/breed.h"

#include <math.h>

enum { ENTRANTS = 6, TEXTBOOK_ENTRANTS = 3 };
/* A pack is conceived in slices of about so many weights, each of which is so much work. */
enum { SLICE = 1 << 14, WEIGHT_WORK = 16 * LANES };
#define TEXTBOOK_SHARE 0.1F

static int tournament(const Population *parents, int entrants, Rng *rng)
{
    int winner = rng_below(rng, parents->size);
    for (int round = 1; round < entrants; round++) {
        int rival = rng_below(rng, parents->size);
        winner = parents->tallies[rival].loss < parents->tallies[winner].loss ? rival : winner;
    }
    return winner;
}

/*
 * Children differ in how they mutate, from a few weights by much to many by little, so that some
 * suit whatever stage the search is in. All grow a little, which sharpens what already works.
 */
static void choose_mutation(Mating *mating, int lane, int weights, float size, Rng *rng)
{
    float spread = rng_unit(rng), reach = rng_unit(rng);
    float mutants = 4 + 0.4F * spread * spread * spread * (float)weights;
    mating->share[lane] = mutants / (float)weights;
    mating->size[lane] = size * (0.05F + reach * reach) / sqrtf(mutants);
    mating->growth[lane] = 1 + 0.025F * rng_unit(rng);
}

static Mating mate_pack(const Population *parents, const Settings *settings, Rng *rng,
                        Population *children, int first)
{
    bool textbook = settings->method.textbook;
    int entrants = textbook ? TEXTBOOK_ENTRANTS : ENTRANTS;
    Mating mating = {.uniform = textbook, .key = (uint32_t)rng_next(rng)};
    for (int lane = 0; lane < LANES; lane++) {
        /* The first child is the first to learn, and may be the only one. */
        bool heir = first + lane == 0 && settings->steps > 0 && !textbook;
        int mother = heir ? population_fittest(parents) : tournament(parents, entrants, rng);
        int father = !heir && rng_unit(rng) < settings->crossover
                         ? tournament(parents, entrants, rng)
                         : mother;
        mating.mother[lane] = (int32_t)(population_genes(parents, mother) - parents->genes);
        mating.father[lane] = (int32_t)(population_genes(parents, father) - parents->genes);
        children->origins[first + lane] = MAX(parents->origins[mother], parents->origins[father]);
        mating.share[lane] = heir ? 0 : TEXTBOOK_SHARE;
        mating.size[lane] = (float)settings->mutation;
        mating.growth[lane] = 1;
        if (!textbook && !heir)
            choose_mutation(&mating, lane, parents->weights, (float)settings->mutation, rng);
    }
    return mating;
}

void breed(const Population *parents, const Settings *settings, Rng *rng, Population *children,
           Pause *pause)
{
    const Shape *shape = &settings->method.shape;
    int genes = settings->method.textbook ? parents->weights : shape->hidden;
    int each = parents->weights / genes, slice = DIVIDE_UP(SLICE, each);
    for (int first = 0; first < children->size; first += LANES) {
        Mating mating = mate_pack(parents, settings, rng, children, first);
        for (; mating.from < genes; mating.from = mating.to) {
            mating.to = MIN(mating.from + slice, genes);
            if (pause_abandons(pause, (int64_t)(mating.to - mating.from) * each * WEIGHT_WORK))
                return;
            SIMD_CHOOSE(operators)->conceive(parents, shape, &mating,
                                             population_genes(children, first));
        }
    }
}

static void replace_pack(Population *parents, const Population *children, int first,
                         const int32_t *chosen)
{
    for (int lane = 0, at = first; lane < LANES; lane++, at++) {
        parents->tallies[at] = (chosen[lane] ? children : parents)->tallies[at];
        parents->origins[at] = (chosen[lane] ? children : parents)->origins[at];
    }
    SIMD_CHOOSE(operators)->overwrite(population_genes(parents, first),
                                      population_genes(children, first), parents->weights, chosen);
}

void survive_in_pairs(Population *parents, const Population *children)
{
    for (int first = 0; first < parents->size; first += LANES) {
        int32_t chosen[LANES];
        for (int lane = 0, at = first; lane < LANES; lane++, at++)
            chosen[lane] = children->tallies[at].loss <= parents->tallies[at].loss ||
                           isnan(parents->tallies[at].loss);
        replace_pack(parents, children, first, chosen);
    }
}

void survive_by_generation(Population *parents, const Population *children)
{
    int elite = population_fittest(parents), weakest = population_weakest(children);
    bool kept = !isnan(parents->tallies[elite].loss);
    population_move(parents, weakest, elite);
    for (int first = 0; first < parents->size; first += LANES) {
        int32_t chosen[LANES];
        for (int lane = 0; lane < LANES; lane++)
            chosen[lane] = !kept || first + lane != weakest;
        replace_pack(parents, children, first, chosen);
    }
}
