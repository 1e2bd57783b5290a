/* Which of two networks is better: the one rule, within a run and between runs. */
#ifndef BROOD_MERIT_H
#define BROOD_MERIT_H

#include "run/problem.h"

#include <math.h>

/* Less is better, and the error only settles ties. */
typedef struct {
    double wrong, error;
} Merit;

#define MERIT_WORST ((Merit){HUGE_VAL, HUGE_VAL})

/*
 * From the share of patterns that are wrong and the mean error: on the held-back patterns, if there
 * are any. Among noisy patterns the tolerance says little, so the error alone counts.
 */
static inline Merit merit_of_errors(const Problem *problem, double wrong, double error)
{
    return isnan(error) ? MERIT_WORST : (Merit){problem->noisy ? 0 : wrong, error};
}

static inline Merit merit_of_fitness(double fitness)
{
    return isfinite(fitness) ? (Merit){0, -fitness} : MERIT_WORST;
}

static inline bool merit_beats(Merit a, Merit b)
{
    return a.wrong != b.wrong ? a.wrong < b.wrong : a.error < b.error;
}

#endif
