/* The most accurate network for tables: learned curves of the inputs, then hidden layers. */
#ifndef BROOD_NEURAL_DEEP_H
#define BROOD_NEURAL_DEEP_H

#include "model/kind.h"

extern const Kind deep_kind;

#endif
