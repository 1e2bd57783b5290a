/*
 * Online sgd. One pattern at a time would fill one lane of a pass, so here the lanes hold hidden
 * units instead, in a working copy of the network.
 */
#ifndef BROOD_ONLINE_H
#define BROOD_ONLINE_H

#include "backprop/rule.h"
#include "net/pass.h"

/* Each row has a place for every hidden unit after one for the constant 1, in whole packs. */
typedef struct {
    Shape shape;
    int row;                     /* floats */
    float *weights, *velocities; /* a row for the biases and each input, then one for each output */
    float *hidden, *slopes;      /* a row each */
    float *outputs, *blames;
    bool squared; /* sigmoid outputs take the squared error, not the cross-entropy */
} Online;

/* Whether this kernel can take these steps; a pass can take any. */
bool online_fits(const Shape *shape, const Step *step);
Online online_new(const Shape *shape);
void online_free(Online *online);

/*
 * Update the learner after each pattern of the batch, and tally each as it was met, by the pass's
 * tolerance. Returns false, with the learner as it was, if the pass abandons the work.
 */
bool online_learn(Online *online, const Pass *pass, Learner *learner, Batch *batch,
                  const Step *step, Tally *tally);

/* Learn the patterns from `first` up to `end`, and add them to the tally. */
typedef Tally LearnOnline(const Online *online, Batch *batch, int first, int end, const Step *step,
                          float tolerance, Tally tally);
SIMD_DECLARE(LearnOnline, learn_online);

#endif
