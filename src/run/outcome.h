/* How far a run has come, and how good its best network is. */
#ifndef BROOD_OUTCOME_H
#define BROOD_OUTCOME_H

#include "run/job.h"

typedef enum {
    PHASE_OPEN,   /* there is work to do on it */
    PHASE_SPENT,  /* it has ended, and another budget would take it further */
    PHASE_CLOSED, /* the algorithm has solved the problem */
    PHASES
} Phase;

typedef struct {
    Phase phase;
    Origin origin;
    int64_t steps, restarts, presentations, evaluations;
    double seconds, fitness;
    bool scored;    /* whether the rest is filled in */
    bool estimated; /* time or a signal cut a sweep short */
    int wrong;
    double error, test;
    double validation, r2; /* of a regression */
    Merit merit;
} Outcome;

extern const char *const origin_names[];

/* How a network is to be scored. All the ranks share the sweeps, and all get the same result. */
typedef struct {
    const Problem *problem;
    double tolerance;
    Team *ranks;
    double deadline;    /* by clock_seconds; past it, or after a signal, a sweep soon stops */
    double swept_error; /* Progress.error, if the network has solved the problem */
} Scoring;

/* On all patterns, and on the held-back and the test patterns; or by the outcome's fitness. */
void outcome_score(Outcome *outcome, const Net *net, const Scoring *scoring);
/* Whether the run has ended, and it is certain that no pattern is wrong. */
bool outcome_solved(const Outcome *outcome);

/* Whether a problem's test is a root mean squared error, and not a percentage right. */
bool test_is_error(const Problem *problem);
/* How far a fitness falls short of the goal; NaN if there is none. */
double fitness_shortfall(const Problem *problem, double fitness);

#endif
