/* The combined algorithm's local search: children take steps of backpropagation. */
#ifndef BROOD_GA_LOCAL_SEARCH_H
#define BROOD_GA_LOCAL_SEARCH_H

#include "backprop/noisy.h"
#include "ga/population.h"
#include "ga/settings.h"

typedef struct {
    const Settings *settings;
    Validator *validator;
    Pause *pause;
    Attempt attempt; /* on exact patterns, each child in turn is its network */
    Training noisy;
    const Configuration *configuration; /* that it was last made for */
    int64_t presentations;              /* since the caller last took them */
} LocalSearch;

LocalSearch local_search_new(const Settings *settings, const Task *task, Validator *validator);
void local_search_free(LocalSearch *search);

/* The value of Settings.configurations. */
Configurations local_search_configurations(const Settings *settings, const Problem *problem);

/* Whether children may take WAY_ESCAPE. */
bool local_search_escapes(const Settings *settings, const Problem *problem);
/* The size to draw an island's sample with. */
int local_search_sample(const Settings *settings, const Problem *problem);

/* What one generation learns from. */
typedef struct {
    Way way;
    Sample *sample;
    Champion *champion; /* for swept children to challenge */
    int64_t turn;       /* on noisy rows, this picks the configuration */
    Rng *rng;
    bool restocked; /* filled in: whether sweeps changed the sample */
    Sample before;  /* and if so the sample as it was, for the caller to free */
} Learning;

/* Let the children learn in turn, until one ends with the sample right, or the run is leaving. */
void local_search_run(LocalSearch *search, Population *children, Learning *learning);

#endif
