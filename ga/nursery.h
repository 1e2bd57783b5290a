/* Where children are measured and, in the combined algorithm, taught. Islands take turns with it.
 */
#ifndef BROOD_NURSERY_H
#define BROOD_NURSERY_H

#include "backprop/judge.h"
#include "backprop/quasi.h"
#include "backprop/rule.h"
#include "ga/population.h"
#include "ga/settings.h"

typedef struct {
    const Settings *settings;
    const Task *task;
    Shape shape; /* in training */
    Population children;
    Pass pass;
    Judge judge;
    Learner learner;
    Quasi quasi;    /* if lessons are by L-BFGS */
    Workset primer; /* if each lesson is on a small batch of its own */
    float blur;     /* of its inputs, which each island sets */
    float *gradient, *trend;

    Watch *watch;
    Team *crew;
    int64_t presentations; /* since an island last took them */
    int64_t unwatched;     /* work since the watch was last asked */
    bool pausing;          /* the watch has asked for it */
} Nursery;

/* It has room for the children of the largest island. */
Nursery nursery_new(const Settings *settings, const Task *task, Team *crew);
void nursery_free(Nursery *nursery);
double nursery_bytes(const Settings *settings, const Problem *problem);
/* About how many weights times patterns one island's generation takes. */
double nursery_work(const Settings *settings, const Problem *problem);

/* Fill in the tallies of one litter. */
void nursery_measure(Nursery *nursery, Population *population, int litter, Workset *sample);
/* Teach a litter of children, then measure it. Returns false if that was abandoned. */
bool nursery_raise(Nursery *nursery, int litter, Workset *sample, Rng *rng);

#endif
