/* What islands tell each other of a stretch of generations: one record, merged in their order. */
#ifndef BROOD_GA_PROGRESS_H
#define BROOD_GA_PROGRESS_H

#include "run/trainer.h"

/* A generation's fittest individual, and what it has cost since the stretch began. */
typedef struct {
    int64_t restarts, presentations;
    double loss, error;
    int32_t wrong;
} Generation;

/* The first island, by number, that did not just live through the stretch decides the ending. */
typedef enum { STRETCH_WHOLE, STRETCH_SOLVED, STRETCH_CUT } Ending;

typedef struct {
    int32_t ending;
    int32_t winner;   /* the island that solved the problem */
    int32_t reached;  /* generations: the winner's, or else the fewest of any island */
    int32_t furthest; /* the most of any island */
    int32_t pausing;  /* a member of the crew wants to */
    int64_t restarts, presentations;
    Generation entries[]; /* for each generation, if there is a trace */
} Verdict;

size_t verdict_size(int entries);
/* A Merge. Islands after the winner do not count, so one process need not run them. */
void verdict_merge(void *lower, const void *higher, size_t size);
void verdict_archive(Archive *archive, Verdict *verdict, int entries);

#endif
