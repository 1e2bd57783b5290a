/* One attempt of backpropagation: a network, the way that it starts, and its updates. */
#ifndef BROOD_BACKPROP_ATTEMPT_H
#define BROOD_BACKPROP_ATTEMPT_H

#include "backprop/lbfgs.h"
#include "backprop/method.h"
#include "backprop/rule.h"
#include "backprop/sample.h"
#include "backprop/stall.h"
#include "backprop/validation.h"

/* The values of -a, -z, -n and -m. */
typedef struct {
    Method method;
    Rule rule; /* that the method names; adam for auto */
    int batch;
    double rate, momentum;
    bool varies;  /* auto chooses a way for each attempt, and may train on a sample */
    bool escapes; /* and WAY_ESCAPE is among them */
} Choices;

/* WAY_POLISH is L-BFGS for a while, within an attempt by WAY_ESCAPE (see escape.h). */
typedef enum { WAY_RULE, WAY_LBFGS, WAY_ESCAPE, WAY_POLISH } Way;

/* What a way adds to Pass.margin. */
static inline float way_margin(Way way)
{
    return way >= WAY_ESCAPE ? 10 : 0;
}

typedef struct {
    const Choices *choices;
    const Task *task;
    Rng rng;
    int64_t number;
    struct {
        int64_t attempts, updates;
    } spent[2]; /* on other starts, and on staircases */
    Origin origin;
    Way way;
    Stall stall;
    int redraws;        /* of single units */
    double share_wrong; /* of all patterns, at the last sweep */
    Learner learner;
    Step step;
    Lbfgs lbfgs;
    Sample sample; /* for updates on the whole set, or on a sample of it */
    Pass pass;
    float margin; /* the method's */
    float *gradient, *trend;
} Attempt;

double attempt_bytes(const Choices *choices, const Problem *problem);
Attempt attempt_new(const Choices *choices, const Task *task, Pause *pause);
void attempt_free(Attempt *attempt);
void attempt_archive(Archive *archive, Attempt *attempt);

/* Start afresh, as the attempt with this number. Returns the presentations that it took. */
int attempt_begin(Attempt *attempt, int64_t number);
/* Go on from the present weights in this way, with no memory of earlier updates. */
void attempt_take_way(Attempt *attempt, Way way);
/* Pass the sample through the network, for the gradient. */
Tally attempt_present(Attempt *attempt);
/* Move the weights by that gradient. */
void attempt_update(Attempt *attempt, const Tally *tally);
/* L-BFGS has yet to try its last move: return to the lowest point that it knows. */
void attempt_take_back(Attempt *attempt);
/* Note an epoch's loss. */
void attempt_note(Attempt *attempt, const Tally *tally);
/* Whether so few patterns of the sample are wrong that it should take in more. */
bool attempt_wants_patterns(const Attempt *attempt, const Tally *tally);
/* Whether it has stalled for good. If it can escape, it does so here. */
bool attempt_gives_up(Attempt *attempt);

/* The most wrong patterns that a sweep is to find. */
int attempt_most_quota(const Choices *choices, const Problem *problem);
/* Tell the validator how far to sweep, and afterwards take in the wrong patterns that it found. */
void attempt_aim_sweep(const Attempt *attempt, Validator *validator);
void attempt_admit(Attempt *attempt, const Validator *validator);

#endif
