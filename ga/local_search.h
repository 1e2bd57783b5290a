/* The combined algorithm's local search: children take steps of backpropagation. */
#ifndef BROOD_GA_LOCAL_SEARCH_H
#define BROOD_GA_LOCAL_SEARCH_H

#include "backprop/noisy.h"
#include "backprop/pause.h"
#include "backprop/rule.h"
#include "backprop/sample.h"
#include "ga/population.h"
#include "ga/settings.h"

/* How an island's children improve. WAY_POLISH is L-BFGS with the margin of backprop/escape.h. */
typedef enum { WAY_NONE, WAY_STRATEGY, WAY_SGD, WAY_ADAM, WAY_LBFGS, WAY_ESCAPE, WAY_POLISH } Way;

typedef struct {
    const Settings *settings;
    const Problem *problem;
    Pause *pause;
    Pass pass;
    Learner learner;
    Lbfgs lbfgs;
    float *gradient;
    Training noisy;
    const Configuration *configuration; /* that it was last made for */
    int64_t presentations;              /* since the caller last took them */
} LocalSearch;

LocalSearch local_search_new(const Settings *settings, const Task *task, Pause *pause);
void local_search_free(LocalSearch *search);
double local_search_bytes(const Problem *problem);

/* The value of Settings.configurations. */
Configurations local_search_configurations(const Settings *settings, const Problem *problem);

/* Whether children may take WAY_ESCAPE. */
bool local_search_escapes(const Settings *settings, const Problem *problem);
/* The size to draw an island's sample with. */
int local_search_sample(const Settings *settings, const Problem *problem);

/* What one generation learns from. */
typedef struct {
    Way way;
    float margin;
    Sample *sample;
    int64_t turn; /* on noisy rows, this picks the configuration */
    Rng *rng;
} Learning;

/* Let the children learn in turn, until one gets the whole sample right, or the run is leaving. */
void local_search_run(LocalSearch *search, Population *children, const Learning *learning);

#endif
