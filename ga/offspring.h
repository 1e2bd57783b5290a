/* What a rank needs to train, score and validate children. Its islands take turns with it. */
#ifndef BROOD_GA_OFFSPRING_H
#define BROOD_GA_OFFSPRING_H

#include "backprop/validation.h"
#include "ga/local_search.h"
#include "ga/scaling.h"

typedef struct {
    const Settings *settings;
    const Task *task;
    int weights;
    Pause pause;
    Net net;        /* with a fitness, the child being evaluated */
    float *factors; /* that scale its inputs; the rest is for patterns */

    Population children; /* with room for those of the largest island */
    LocalSearch search;
    Pass pass;
    float margin; /* the usual one */
    Validator validator;
    bool unfinished; /* the validator's candidate is from a generation that was abandoned */
    int64_t presentations;
} Offspring;

Offspring *offspring_new(const Settings *settings, const Task *task, Team *ranks);
void offspring_free(Offspring *offspring);
double offspring_bytes(const Settings *settings, const Problem *problem);
/* About how many weights times patterns one island's generation takes. */
double offspring_work(const Settings *settings, const Problem *problem);

/* Fill in the tallies, or return false if that was abandoned. */
bool offspring_score(Offspring *offspring, Population *population, Batch *sample, Way way);
/* Train the children, and score them. Returns false if that was abandoned. */
bool offspring_train(Offspring *offspring, Population *children, Learning *learning);
/* Make an individual the validator's candidate. */
void offspring_propose(Offspring *offspring, const Population *population, int individual);
/* The presentations of all this, since the last call. */
int64_t offspring_take_presentations(Offspring *offspring);

#endif
