/* What an algorithm offers to the run around it. */
#ifndef BROOD_TRAINER_H
#define BROOD_TRAINER_H

#include "run/merit.h"
#include "run/problem.h"

#include <stdlib.h>

/* What every algorithm is told about one run. */
typedef struct {
    const Problem *problem;
    const Net *start; /* or NULL for random weights */
    uint64_t seed;
    double tolerance;
    int patience; /* steps without progress before a fresh start; 0 for never */
} Task;

/* Where a run stands. */
typedef struct {
    int64_t steps, restarts, presentations;
    bool solved;    /* by a sweep of all patterns */
    bool exhausted; /* it has done what is worth doing without a budget */
    double error;   /* if solved and not 0: that sweep's mean squared error, to spare another */
    int64_t evaluations; /* calls of the problem's fitness */
    double fitness;      /* of the network that Trainer.best would give; -HUGE_VAL before any */
} Progress;

/* What a network's weights grew from. */
typedef enum { ORIGIN_RANDOM, ORIGIN_STAIRCASE, ORIGIN_SAVED } Origin;

/* One row of the trace: the step's best network, on the patterns that the step used. */
typedef struct {
    int64_t step, restarts, presentations;
    double error;
    int wrong;
    int64_t evaluations; /* these two for a fitness, in place of error and wrong */
    double fitness;
} TraceRow;

/* How long to go on. Neither pauses nor a trace change the course of a run. */
typedef struct Watch Watch;
struct Watch {
    int64_t step_limit;
    bool until_exhausted;
    /* Asked about every millisecond or step; a yes from any rank of the run pauses them all. */
    bool (*wants_pause)(Watch *watch);
    bool leaving; /* set with a yes that ends the run here, so that work under way may be dropped */
    bool out_of_time; /* set with it when the budget of time is why */
    /* If not NULL, called for each step, in order, on every rank of the run. */
    void (*trace)(Watch *watch, const TraceRow *row);
};

static inline bool watch_is_over(const Watch *watch, const Progress *progress)
{
    return progress->solved || progress->steps >= watch->step_limit ||
           (watch->until_exhausted && progress->exhausted);
}

/* An algorithm with its settings. All ranks of a run make each call on it together. */
typedef struct Trainer Trainer;
struct Trainer {
    /* Add the algorithm's own options. */
    void (*declare)(Trainer *trainer, Command *command);
    /* Work out the defaults that follow the problem, a negative patience too, and those below. */
    void (*settle)(Trainer *trainer, Task *task);
    bool takes_fitness;    /* it can do without patterns */
    const char *algorithm; /* one word, for the report's column */
    Bytes description;     /* for the report's second comment */
    int most_ranks;        /* how many processes can share one run */
    double bytes;          /* the memory of one run in one process */
    double common_bytes;   /* the part of that which ranks do not divide: each has a copy */

    /* Start a run; or resume it from what save wrote, which every rank is given whole. */
    void *(*open)(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved);
    /* Train until solved, at the limit, exhausted or paused. Every rank gets the same answer. */
    Progress (*train)(void *run, Watch *watch);
    /* Append the run's state to the text of the run's first rank. */
    void (*save)(void *run, Bytes *text);
    /* Fill in the best network so far, on the run's first rank. */
    void (*best)(void *run, Net *net);
    /* Optional, on that rank and after best: where that network came from. */
    Origin (*origin)(void *run);
    void (*close)(void *run);
};

/* A trainer heads the one allocation that holds its settings. */
static inline void trainer_free(Trainer *trainer)
{
    bytes_free(&trainer->description);
    free(trainer);
}

#endif
