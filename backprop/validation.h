/* The judge says how good a network really is: as it would be saved, and beyond any sample. */
#ifndef BROOD_BACKPROP_VALIDATION_H
#define BROOD_BACKPROP_VALIDATION_H

#include "backprop/workset.h"
#include "net/pass.h"
#include "run/trainer.h"

/* The best network that a search has shown to the judge. */
typedef struct {
    Net net;
    double demerit; /* the error on held-back patterns if there are any, else the share wrong */
    bool solved;
} Champion;

Champion champion_new(const Shape *shape);
/* A rival that is better takes over; a solution is never replaced. */
void champion_challenge(Champion *champion, const Champion *rival);
void champion_archive(Archive *archive, Champion *champion);

typedef struct {
    const Task *task;
    int64_t presentations; /* since the caller last took them */
    int sample_size;       /* 0 if training is on all patterns */
    Net net;               /* the one being judged */
    Pass pass;
    Batch sweep, held_back;
    int32_t *numbers, *found;
    float *misses;
} Validator;

Validator validator_new(const Task *task, int sample_size);
void validator_free(Validator *validator);
double validator_bytes(const Problem *problem);

/* Take the next network to judge from every stride-th float of weights in the training shape. */
void validator_receive(Validator *validator, const float *weights, int stride);
/*
 * Return its demerit, and let it replace the champion if it is better. Where training is on a
 * sample, the sweep stops once it has found enough wrong patterns; they join this one, if not NULL.
 */
double validator_weigh(Validator *validator, Champion *champion, Workset *sample, Rng *rng);

/* The same, leaving no mark on a run that may go on. */
void validator_challenge(Validator *validator, Champion *champion);

/* Whether getting every pattern right ends the search. A quantity can always be fitted closer. */
static inline bool solving_ends(const Problem *problem)
{
    return !problem->noisy || problem->shape.head != HEAD_LINEAR;
}

#endif
