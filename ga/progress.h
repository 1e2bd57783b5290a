/* What islands tell each other of a migration interval: one record, merged in their order. */
#ifndef BROOD_GA_PROGRESS_H
#define BROOD_GA_PROGRESS_H

#include "run/trainer.h"

typedef struct {
    int64_t restarts, presentations, evaluations;
} Cost;

/* a + sign * b */
Cost cost_sum(Cost a, int sign, Cost b);
void cost_archive(Archive *archive, Cost *cost);

/* A generation's fittest individual, and the cost since the interval began. */
typedef struct {
    Cost cost;
    double loss, error;
    int32_t wrong;
} Generation;

/* The first island, by number, that did not just live through the interval decides its ending. */
typedef enum { INTERVAL_WHOLE, INTERVAL_SOLVED, INTERVAL_CUT } Ending;

typedef struct {
    int32_t ending;
    int32_t winner;            /* the island that solved the problem */
    int32_t reached;           /* generations: the winner's, or else the fewest of any island */
    int32_t furthest;          /* the most of any island */
    bool pausing, out_of_time; /* on any rank */
    double swept_error;        /* the winner's: see Progress.error */
    Cost cost;
    Generation entries[]; /* for each generation; merged only if there is a trace */
} Interval;

size_t interval_size(int entries);
/* A Merge. Islands after the winner do not count, so one process need not run them. */
void interval_merge(void *lower, const void *higher, size_t size);
void interval_archive(Archive *archive, Interval *interval, int entries);

#endif
