/* What an algorithm offers to the run around it. */
#ifndef BROOD_TRAINER_H
#define BROOD_TRAINER_H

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
} Progress;

/* One row of the trace: the step's best network, on the patterns that the step used. */
typedef struct {
    int64_t step, restarts, presentations;
    double error;
    int wrong;
} TraceRow;

/* How long to go on. Neither pauses nor a trace change the course of a run. */
typedef struct Watch Watch;
struct Watch {
    int64_t step_limit;
    bool until_exhausted;
    /* Asked about every millisecond or step; a yes from any member of the crew pauses them all. */
    bool (*wants_pause)(Watch *watch);
    bool leaving; /* set with a yes that ends the run here, so that work under way may be dropped */
    bool out_of_time; /* set with it when the budget of time is why */
    /* If not NULL, called for each step, in order, on every member of the crew. */
    void (*trace)(Watch *watch, const TraceRow *row);
};

static inline bool watch_is_over(const Watch *watch, const Progress *progress)
{
    return progress->solved || progress->steps >= watch->step_limit ||
           (watch->until_exhausted && progress->exhausted);
}

/* An algorithm with its settings. All members of a crew make each call on a run together. */
typedef struct Trainer Trainer;
struct Trainer {
    /* Add the algorithm's own options. */
    void (*declare)(Trainer *trainer, Command *command);
    /* Work out the defaults that follow the problem, a negative patience too, and those below. */
    void (*settle)(Trainer *trainer, Task *task);
    const char *algorithm; /* one word, for the report's column */
    Bytes description;     /* for the report's second comment */
    int most_ranks;        /* how many processes can share one run */
    double bytes;          /* the memory of one run, over its whole crew */

    /* Start a run; or resume it from what save wrote, which every member is given whole. */
    void *(*open)(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved);
    /* Train until solved, at the limit, exhausted or paused. Every member gets the same answer. */
    Progress (*train)(void *run, Watch *watch);
    /* Append the run's state to the text of the crew's rank 0. */
    void (*save)(void *run, Bytes *text);
    /* Fill in the best network so far, on the crew's rank 0. */
    void (*best)(void *run, Net *net);
    void (*close)(void *run);
};

/* A trainer heads the one allocation that holds its settings. */
static inline void trainer_free(Trainer *trainer)
{
    bytes_free(&trainer->description);
    free(trainer);
}

#endif
