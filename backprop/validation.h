/* How good a network really is: as it would be saved, and beyond any sample that trained it. */
#ifndef BROOD_BACKPROP_VALIDATION_H
#define BROOD_BACKPROP_VALIDATION_H

#include "backprop/pause.h"
#include "backprop/sample.h"
#include "net/pass.h"

/* The best network that a search has validated. */
typedef struct {
    Net net;
    Merit merit; /* its error is the mean over patterns and outputs */
    bool solved;
    Origin origin;
} Champion;

Champion champion_new(const Shape *shape);
/* A rival that is better takes over; a solution is never replaced. */
void champion_challenge(Champion *champion, const Champion *rival);
void origin_archive(Archive *archive, Origin *origin);
void champion_archive(Archive *archive, Champion *champion);

typedef struct {
    const Task *task;
    Shape shape;           /* in training */
    Pause *pause;          /* it may abandon a sweep, which its replicated ranks split */
    int64_t presentations; /* since the caller last took them */
    int sample_size;       /* 0 if training is on all patterns */
    Champion candidate;    /* the one being validated */
    int quota;             /* wrong patterns that are enough: at most sample_size */
    int64_t enough;        /* after so many patterns, one is; a quota of 0 sweeps them all */
    int32_t *found;        /* those of the last sweep */
    int found_count;
    Pass pass;
    int tile; /* patterns that a sweep takes at a time */
    Batch sweep, held_back;
    int32_t *numbers;
    float *misses;
} Validator;

Validator validator_new(const Task *task, const Shape *shape, int sample_size, Pause *pause);
void validator_free(Validator *validator);
double validator_bytes(const Problem *problem);

/* Take the next candidate from every stride-th float of weights in the training shape. */
void validator_receive(Validator *validator, const float *weights, int stride, Origin origin);
/*
 * Find the candidate's merit, and let it challenge the champion. Where training is on a sample, the
 * sweep stops once it has found enough wrong patterns, which join it unless it is NULL. Returns
 * false, with the champion and the sample as they were, if the sweep was abandoned.
 */
bool validator_weigh(Validator *validator, Champion *champion, Sample *sample, Rng *rng);
/* The same for Trainer.best: it sweeps a bounded part, and leaves no mark on the run. */
void validator_challenge(Validator *validator, Champion *champion);
/* What that costs, in weights times patterns. */
int64_t validator_hasty_work(const Validator *validator);

/* Whether getting every pattern right ends the search. A regression can always come closer. */
static inline bool solving_ends(const Problem *problem)
{
    return !problem->noisy || problem->shape.head != HEAD_LINEAR;
}

/* The value of Progress.error for a run that this champion may have solved. */
static inline double champion_swept_error(const Champion *champion, const Problem *problem)
{
    return champion->solved && problem->held_back == 0 ? champion->merit.error : 0;
}

#endif
