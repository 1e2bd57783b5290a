/* The one network: two dense layers, a hidden activation and an output head. */
#ifndef BROOD_NET_H
#define BROOD_NET_H

#include "base/archive.h"

/* HIDDEN_CENTRED is 2 sigmoid - 1, which only training uses. */
typedef enum { HIDDEN_SIGMOID, HIDDEN_RELU, HIDDEN_COSINE, HIDDEN_CENTRED } Activation;
typedef enum { HEAD_SIGMOID, HEAD_LINEAR, HEAD_SOFTMAX, HEAD_ATTRACTOR } Head;

extern const char *const activation_names[], *const head_names[];

enum { NET_UNIT_LIMIT = 1 << 20, NET_DIMENSION_LIMIT = 64, NET_WEIGHT_LIMIT = 1 << 26 };

typedef struct {
    int inputs, hidden, outputs;
    Activation activation;
    Head head;
    int dimensions; /* of the state that HEAD_ATTRACTOR puts between the hidden units and outputs */
} Shape;

/*
 * The weights are a row for each hidden unit, then a row for each unit of the second layer, each
 * with its bias first. Under HEAD_ATTRACTOR the second layer is the state and has no biases, and
 * the coordinates of each output's attractor follow.
 */
typedef struct {
    Shape shape;
    float *weights;
} Net;

/* Units in the second layer. */
static inline int shape_width(const Shape *shape)
{
    return shape->head == HEAD_ATTRACTOR ? shape->dimensions : shape->outputs;
}

/* Weights in a row of the second layer. */
static inline int shape_fan_in(const Shape *shape)
{
    return shape->hidden + (shape->head != HEAD_ATTRACTOR);
}

/* Where the second layer and the attractors start among the weights, and how many there are. */
static inline int shape_second_layer(const Shape *shape)
{
    return shape->hidden * (shape->inputs + 1);
}

static inline int shape_attractors(const Shape *shape)
{
    return shape_second_layer(shape) + shape_width(shape) * shape_fan_in(shape);
}

static inline int shape_weights(const Shape *shape)
{
    return shape_attractors(shape) +
           (shape->head == HEAD_ATTRACTOR ? shape->outputs * shape->dimensions : 0);
}

bool shape_equal(const Shape *a, const Shape *b);
/* Fail if the shape is past the limits. */
void shape_check(const Shape *shape);

/* A network of zero weights. */
Net net_new(const Shape *shape);
Net net_copy(const Net *net);
void net_free(Net *net);
/* A reader allocates the weights. */
void net_archive(Archive *archive, Net *net);

#endif
