/* How far a run has come, and how good its best network is. */
#ifndef BROOD_OUTCOME_H
#define BROOD_OUTCOME_H

#include "run/trainer.h"

typedef enum {
    PHASE_OPEN,   /* there is work to do on it */
    PHASE_SPENT,  /* it has ended, and another budget would take it further */
    PHASE_CLOSED, /* the algorithm has solved the problem */
    PHASES
} Phase;

typedef struct {
    Phase phase;
    int64_t steps, restarts, presentations, evaluations;
    double seconds;
    bool scored; /* whether the rest is filled in */
    double error, test, fitness;
    Origin origin;
    int wrong;
    Merit merit;
} Outcome;

/* Score a network on all patterns, and on the problem's held-back and test rows. */
void outcome_score(Outcome *outcome, const Net *net, const Problem *problem, double tolerance);
/* Whether the run has ended with no pattern wrong. */
bool outcome_solved(const Outcome *outcome);

#endif
