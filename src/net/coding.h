/*
 * Sigmoid networks learn faster when their signals lie around 0. So training centres the hidden
 * units, and bits go in as -1 and 1; the same function is then saved as plain logistic neurons.
 */
#ifndef BROOD_CODING_H
#define BROOD_CODING_H

#include "net/net.h"
#include "net/patterns.h"

Shape training_shape(const Shape *plain);

/* Rewrite centred weights, every stride-th float, as those of plain logistic neurons. */
void weights_uncentre(const Shape *shape, InputKind input, float *weights, int stride);

/* Convert between a plain network and every stride-th float of weights in either shape. */
void net_from_weights(Net *net, const Shape *shape, InputKind input, const float *weights,
                      int stride);
void net_to_weights(const Net *net, const Shape *shape, InputKind input, float *weights,
                    int stride);

#endif
