/* Where children are measured and, in the combined algorithm, taught. Islands take turns with it.
 */
#ifndef BROOD_GA_OFFSPRING_H
#define BROOD_GA_OFFSPRING_H

#include "backprop/lbfgs.h"
#include "backprop/rule.h"
#include "backprop/validation.h"
#include "ga/population.h"
#include "ga/settings.h"

typedef struct {
    const Settings *settings;
    const Task *task;
    Shape shape; /* in training */
    Population children;
    Pass pass;
    Validator validator;
    Learner learner;
    Lbfgs lbfgs;    /* if lessons are by L-BFGS */
    Workset primer; /* if each lesson is on a small batch of its own */
    float noise;    /* of its inputs, which each island sets */
    float *gradient, *trend;

    Watch *watch;
    Team *ranks;
    int64_t presentations; /* since an island last took them */
    int64_t unwatched;     /* work since the watch was last asked */
    bool pausing;          /* the watch has asked for it */
} Offspring;

/* It has room for the children of the largest island. */
Offspring offspring_new(const Settings *settings, const Task *task, Team *ranks);
void offspring_free(Offspring *offspring);
double offspring_bytes(const Settings *settings, const Problem *problem);
/* About how many weights times patterns one island's generation takes. */
double offspring_work(const Settings *settings, const Problem *problem);

/* Fill in the tallies of one litter. */
void offspring_measure(Offspring *offspring, Population *population, int litter, Workset *sample);
/* Teach a litter of children, then measure it. Returns false if that was abandoned. */
bool offspring_raise(Offspring *offspring, int litter, Workset *sample, Rng *rng);

#endif
