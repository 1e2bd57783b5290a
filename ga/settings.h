#ifndef BROOD_GA_SETTINGS_H
#define BROOD_GA_SETTINGS_H

#include "backprop/attempt.h"
#include "backprop/configuration.h"
#include "run/trainer.h"

enum { INTERVAL_LIMIT = 1 << 16 };

/* What the options of the genetic algorithm set. */
typedef struct {
    Method method;
    int population, islands;
    int steps;    /* of backpropagation, for each child */
    int sample;   /* patterns to estimate the error on; 0 for all */
    int interval; /* generations between migrations */
    double crossover, mutation, rate;
    bool replicated;               /* each rank has every island, and the ranks split the scoring */
    Choices choices;               /* of backpropagation, on exact patterns */
    Configurations configurations; /* on noisy patterns; the islands take turns through them */
} Settings;

/* Replace each negative value, and a negative patience, by its default; or fail. */
void settings_settle(Settings *settings, Task *task);

static inline const Configuration *noisy_configuration(const Settings *settings, int64_t turn)
{
    return &settings->configurations.each[turn % settings->configurations.count];
}

static inline int largest_island(const Settings *settings)
{
    return DIVIDE_UP(settings->population, settings->islands);
}

/* How many patterns an individual's loss is measured on. */
static inline int scored_patterns(const Settings *settings, const Problem *problem)
{
    return settings->sample ? settings->sample : trainable_patterns(problem);
}

/* A fitness has inputs of any size, which no coding touches. */
static inline InputKind input_kind(const Problem *problem)
{
    return problem->fitness ? INPUT_ROWS : problem->patterns.input;
}

#endif
