/* A course of Adam on small batches: the one loop that fits both mlp and replicant. */
#ifndef BROOD_BACKPROP_NOISY_H
#define BROOD_BACKPROP_NOISY_H

#include "backprop/batches.h"

typedef struct {
    Shape shape;
    bool restarts; /* train LANES networks side by side, and keep the one with the lowest loss */
    float reach;   /* the size of a hidden unit's first weights, as a multiple of the usual */
    InputNoise noise;
    double length;           /* rows presented in all, if the work allows */
    float hidden_rate, rate; /* of the hidden layer and the rest; both fall in a line to 0 */
    float decay;             /* each step shrinks every weight by its rate * decay of itself */
} Configuration;

/* The course, cut short where weights times rows presented would pass `work`, but not to fewer
 * than `epochs` rounds of the rows. */
Configuration configuration_within(Configuration configuration, const Dataset *data, double work,
                                   double epochs);

/* Train a network from a random start. */
Net noisy_fit(const Configuration *configuration, const Dataset *data, Rng rng);
/* The same, keeping the weights that did best on the validation rows. */
Net noisy_fit_validated(const Configuration *configuration, const Dataset *data,
                        const Dataset *validation, Rng rng);
/* Train a network further. */
void noisy_continue(const Configuration *configuration, Net *net, const Dataset *data, Rng rng);

#endif
