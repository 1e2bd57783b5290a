#ifndef BROOD_GA_SETTINGS_H
#define BROOD_GA_SETTINGS_H

#include "backprop/workset.h"

/* What the options of the genetic algorithm set. */
typedef struct {
    int population, islands;
    int lessons;  /* backpropagation steps a generation */
    int sample;   /* patterns to judge by; 0 for all */
    int interval; /* generations between migrations */
    double crossover, mutation, rate;
} Settings;

static inline int largest_island(const Settings *settings)
{
    return DIVIDE_UP(settings->population, settings->islands);
}

/* How many patterns an individual's fitness is measured on. */
static inline int scored_patterns(const Settings *settings, const Problem *problem)
{
    return settings->sample ? settings->sample : trainable_patterns(problem);
}

#endif
