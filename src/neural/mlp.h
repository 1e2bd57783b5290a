/* The multilayer perceptron: one layer of ReLU units and a softmax. Its body is a Net. */
#ifndef BROOD_NEURAL_MLP_H
#define BROOD_NEURAL_MLP_H

#include "model/kind.h"

extern const Kind mlp_kind;

#endif
