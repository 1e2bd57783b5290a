/* A run of backpropagation on noisy patterns: attempts by each configuration in turn. */
#ifndef BROOD_BACKPROP_NOISY_RUN_H
#define BROOD_BACKPROP_NOISY_RUN_H

#include "backprop/configuration.h"
#include "run/trainer.h"

typedef struct {
    const Method *method;
    Rule rule; /* unless the method is automatic */
    /* The values of -z, -n and -m. A negative one is settled, unless each configuration has its
     * own. */
    int *batch;
    double *rate, *momentum;
    Configurations configurations;
} NoisyPlan;

/* Work out the configurations, and do all that Trainer.settle does but name the algorithm. */
void noisy_settle(NoisyPlan *plan, Trainer *trainer, Task *task);
/* Trainer.open. The other calls on the run are put in place by noisy_settle. */
void *noisy_open(const NoisyPlan *plan, const Task *task, Team *ranks, Archive *saved);

#endif
