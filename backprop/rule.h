/* The update rules. They go weight by weight, so they serve one network or a pack of them. */
#ifndef BROOD_RULE_H
#define BROOD_RULE_H

#include "base/cpu.h"

typedef enum { RULE_SGD, RULE_RPROP, RULE_ADAM } Rule;

/* How to take one step. */
typedef struct {
    Rule rule;
    float rate;     /* for rprop, the size of the first step */
    float momentum; /* for sgd and adam */
    float scale;    /* of the gradient, such as 1 / patterns */
    float decay;    /* adam shrinks each weight by rate * decay of itself */
    int64_t taken;  /* earlier steps since the memory was cleared */
    /* Unless this is 0, adam takes another rate for the floats from this one on. */
    ptrdiff_t later;
    float later_rate;
} Step;

/* Weights with a rule's memory of each, which starts as zeros. */
typedef struct {
    ptrdiff_t size; /* of each array: a whole number of packs */
    float *weights, *first, *second;
} Learner;

enum { LEARNER_ARRAYS = 3 };

/* The arrays lie end to end, as one of LEARNER_ARRAYS * size floats. */
Learner learner_new(ptrdiff_t weights);
void learner_free(Learner *learner);
void learner_forget(Learner *learner);
/* The gradient is as long as the learner's arrays. */
void learner_step(Learner *learner, const float *gradient, const Step *step);

typedef void TakeStep(Learner *learner, const float *gradient, const Step *step);
SIMD_DECLARE(TakeStep, take_step);

#endif
