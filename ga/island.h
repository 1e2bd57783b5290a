/* One population that evolves by itself, but for the migrants that it is handed. */
#ifndef BROOD_ISLAND_H
#define BROOD_ISLAND_H

#include "backprop/stall.h"
#include "ga/offspring.h"
#include "ga/progress.h"
#include "ga/strategy.h"

/* What an island must do before its next generation is bred. */
typedef enum {
    DUE_FOUNDERS, /* that generation has no parents */
    DUE_NOTHING,
    DUE_SCORES, /* the sample has changed since the parents were scored */
    DUE_RESTART
} Due;

typedef struct {
    int number;
    int64_t steps;
    Cost cost;
    bool solved; /* in the last of those steps */
    Due due;
    Way way; /* that its children learn in */
    Stall stall;
    Tally leader; /* of the last generation's fittest individual, or of the one that solved */
    Champion champion;
    Population parents;
    Sample sample;

    /* With a fitness, an island keeps its children while they wait to be evaluated. */
    Population children;
    bool born;
    int evaluated;

    /* With a fitness, and unless it is the textbook's, a strategy takes the parents' place. */
    bool by_strategy; /* it breeds the children */
    Strategy strategy;
    bool linear;         /* only the weights of a linear controller are free */
    double initial_loss; /* since the last restart */
} Island;

/* An island takes its memory when it first needs it: an easy problem never reaches most of them. */
Island island_new(int number);
void island_free(Island *island);
double island_bytes(const Settings *settings, const Problem *problem);
void island_archive(Archive *archive, Island *island, Offspring *offspring);

/*
 * Live one generation, with an immigrant, if not NULL, among its children. Returns false if they
 * are waiting, or if it was abandoned; the same call later goes on to the same result.
 */
bool island_advance(Island *island, Offspring *offspring, const float *immigrant);
void island_emigrate(const Island *island, float *migrant);
/* With a fitness: evaluate a network before any generation, as the first champion. */
void island_take_start(Island *island, Offspring *offspring);
/* Let the champion, and the fittest individual, challenge the best so far. */
void island_challenge(const Island *island, Offspring *offspring, Champion *best);

/* Forget the parents and the progress from before a start. */
void island_begin(Island *island);

/* Its next generation's size. Over its restarts, a strategy takes 1, 2 and 4 times the usual. */
enum { MOST_GROWTH = 4 };
int island_children(const Island *island, const Offspring *offspring);

/* Each part of a generation has its own random numbers, so that any part can be done again. */
Rng island_stream(const Island *island, const Offspring *offspring, Due part);

static inline bool island_waits(const Island *island)
{
    return island->born && island->evaluated < island->children.size && !island->champion.solved;
}

#endif
