/*
 * Mutation that adapts itself, as in CMA-ES: children are drawn around a mean, and the mean, a step
 * size for each weight and the correlations between weights move towards those of the fittest.
 */
#ifndef BROOD_GA_STRATEGY_H
#define BROOD_GA_STRATEGY_H

#include "base/cpu.h"
#include "base/rng.h"
#include "ga/population.h"

/* Up to so many weights, all of them are correlated. */
enum { STRATEGY_WIDEST_BLOCK = 128 };

typedef struct {
    double loss;
    int child;
} Ranked;

typedef struct {
    int weights;
    int block;  /* weights are correlated within blocks of so many, which keeps the cost linear */
    int length; /* of a row of weights, in whole blocks */
    bool has_moved; /* since it began */
    double median;  /* of the last generation's losses */
    Origin origin;
    /* The state: rows that lie end to end. A weight whose step is 0 stays as it is. */
    float *mean, *steps;
    float *step_path, *direction_path; /* fading sums of the mean's moves, as draws and as moves */
    float *correlations;               /* a square for each block */
    /* The present generation, whose children come in pairs: mean + steps * move, and its mirror. */
    int pairs;
    float *draws, *moves; /* a row for each pair: independent normals, and those correlated */
    float *scratch;
    float *pulls, *spreads; /* of each pair: its say in the mean, and in the correlations */
    Ranked *ranking;
} Strategy;

/* It has room for so many children. */
Strategy strategy_new(int weights, int children);
void strategy_free(Strategy *strategy);
double strategy_bytes(int weights, int children);
void strategy_archive(Archive *archive, Strategy *strategy);

/* Start from the mean and steps that the caller has set, with no correlations. */
void strategy_begin(Strategy *strategy);
/* Make a child the mean. */
void strategy_move(Strategy *strategy, const Population *children, int child);
/* The mean as a migrant: see population_get. */
void strategy_get(const Strategy *strategy, float *migrant);
/* Fill in the children, unless that is abandoned. */
void strategy_breed(Strategy *strategy, Population *children, Rng *rng, Pause *pause);
/* Learn from the losses of those children. */
void strategy_adapt(Strategy *strategy, const Population *children);

typedef struct {
    /* Fill in one block's moves from its draws. */
    void (*correlate)(Strategy *strategy, int first);
    /* Fade one block's correlations, and add the pairs' moves by their spreads; row `pairs` too. */
    void (*accumulate)(Strategy *strategy, int first, float kept);
} StrategyKernels;

SIMD_DECLARE(const StrategyKernels, strategy_kernels);

#endif
