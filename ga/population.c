#include "ga/population.h"

#include "base/memory.h"

#include <math.h>

Population population_new(int size, int weights)
{
    ptrdiff_t places = DIVIDE_UP(size, LANES) * LANES;
    return (Population){size, weights, NEW_ALIGNED(float, places *weights), NEW(Tally, places),
                        NEW(Origin, places)};
}

void population_free(Population *population)
{
    FREE_ALL(population->genes, population->tallies, population->origins);
}

double population_bytes(int size, int weights)
{
    int places = DIVIDE_UP(size, LANES) * LANES;
    return places * ((double)weights * sizeof(float) + sizeof(Tally) + sizeof(Origin));
}

void population_archive(Archive *archive, Population *population)
{
    archive_tag(archive, "population");
    for (int i = 0; i < population->size; i++) {
        archive_double(archive, &population->tallies[i].loss);
        archive_double(archive, &population->tallies[i].error);
        archive_int(archive, &population->tallies[i].wrong, 0, INT32_MAX);
        origin_archive(archive, &population->origins[i]);
    }
    archive_words(archive, population->genes,
                  (size_t)population_packs(population) * (size_t)population->weights * LANES);
}

void population_touch(Population *population, Pause *pause)
{
    enum { PAGE = 1024 };
    ptrdiff_t size = (ptrdiff_t)population_packs(population) * LANES * population->weights;
    for (ptrdiff_t at = PAGE; at < size && !pause_abandons(pause, PAGE * LANES); at += PAGE)
        population->genes[at] = 0;
}

void population_read(const Population *population, int individual, float *weights)
{
    const float *genes = population_genes(population, individual);
    for (ptrdiff_t i = 0; i < population->weights; i++)
        weights[i] = genes[i * LANES];
}

void population_write(Population *population, int individual, const float *weights)
{
    float *genes = population_genes(population, individual);
    for (ptrdiff_t i = 0; i < population->weights; i++)
        genes[i * LANES] = weights[i];
}

void population_get(const Population *population, int individual, float *migrant)
{
    population_read(population, individual, migrant);
    migrant[population->weights] = (float)population->origins[individual];
}

void population_set(Population *population, int individual, const float *migrant)
{
    population_write(population, individual, migrant);
    float origin = migrant[population->weights];
    population->origins[individual] =
        origin >= 0 && origin <= ORIGIN_SAVED ? (Origin)origin : ORIGIN_RANDOM;
}

void population_move(Population *population, int to, int from)
{
    for (ptrdiff_t i = 0; i < population->weights; i++)
        population_genes(population, to)[i * LANES] = population_genes(population, from)[i * LANES];
    population->tallies[to] = population->tallies[from];
    population->origins[to] = population->origins[from];
}

void population_forget(Population *population)
{
    for (int i = 0; i < population_packs(population) * LANES; i++)
        population->tallies[i].loss = NAN;
}

int population_fittest(const Population *population)
{
    int fittest = 0;
    double least = INFINITY;
    for (int i = 0; i < population->size; i++) {
        double loss = population->tallies[i].loss;
        fittest = loss < least ? i : fittest;
        least = loss < least ? loss : least;
    }
    return fittest;
}

int population_weakest(const Population *population)
{
    int weakest = 0;
    for (int i = 1; i < population->size; i++)
        if (!(population->tallies[i].loss <= population->tallies[weakest].loss))
            weakest = i;
    return weakest;
}
