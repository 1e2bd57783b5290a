/* The multilayer perceptron: one layer of ReLU units and a softmax. Its body is a Net. */
#ifndef BROOD_MLP_H
#define BROOD_MLP_H

#include "classify/kind.h"

extern const Kind mlp_kind;

#endif
