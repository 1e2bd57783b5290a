/*
 * A simulator may give its inputs in kelvin or pixels, which would saturate every unit. So genes
 * weigh each input times a factor, which is folded into the weights of the network that is tried.
 */
#ifndef BROOD_GA_SCALING_H
#define BROOD_GA_SCALING_H

#include "net/answer.h"

/* A factor for each input, which is 1 for those of a moderate size. */
void scaling_choose(float *factors, const InputLog *seen);
/* Turn the first layer of genes into that of a network, and back. */
void scaling_fold(const float *factors, const Shape *shape, float *weights);
void scaling_unfold(const float *factors, const Shape *shape, float *weights);

#endif
