/*
 * A deeper network, for tables. Each input becomes one or more features, which are learned curves:
 *
 *     feature = slope x + sum over its waves of amplitude cos(frequency x + phase)
 *
 * Dense hidden layers of units s sigmoid(s) follow, and then a softmax or linear head.
 */
#ifndef BROOD_NET_DEEP_H
#define BROOD_NET_DEEP_H

#include "base/rng.h"
#include "net/pass.h"

enum { DEEP_LAYER_LIMIT = 4, WAVE_WEIGHTS = 3 };

typedef struct {
    int32_t input, waves;
} Feature;

typedef struct {
    Shape shape; /* its hidden units are those of each layer; its activation is not used */
    int layers;  /* hidden ones */
    int feature_count;
    Feature *features;
} DeepShape;

/* A dense layer: a row of weights for each unit, with its bias first. */
typedef struct {
    ptrdiff_t first;   /* of its weights, on the edge of a pack */
    int units, fan_in; /* which counts the bias */
    int from, to;      /* among all values: the 1 before its inputs, and the 1 before its own */
} DeepLayer;

/* The weights are each feature's slope and waves, then the hidden layers, then the head. */
DeepLayer deep_layer(const DeepShape *deep, int layer);
ptrdiff_t deep_weights(const DeepShape *deep);
void deep_init(const DeepShape *deep, Rng *rng, float *weights);

typedef struct {
    const DeepShape *deep;
    Pass head; /* takes the choices of a pass, and has no buffers */
    DeepLayer layers[DEEP_LAYER_LIMIT + 1];
    int value_count;
    /* For each pack of patterns, a pack for each value: first a 1, then the features. */
    float *values, *slopes, *blame, *waves;
} DeepPass;

DeepPass deep_pass_new(const DeepShape *deep);
void deep_pass_free(DeepPass *pass);
/* As pass_run, for one network. */
Tally deep_pass_run(DeepPass *pass, const float *weights, Batch *batch, float *gradient);

typedef Tally RunDeep(DeepPass *pass, const float *weights, Batch *batch, float *gradient);
SIMD_DECLARE(RunDeep, run_deep);

#endif
