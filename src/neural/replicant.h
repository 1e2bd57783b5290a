/* The logic replicant: cosine units, a small state, an attractor a class. Its body is a Net. */
#ifndef BROOD_NEURAL_REPLICANT_H
#define BROOD_NEURAL_REPLICANT_H

#include "model/kind.h"

extern const Kind replicant_kind;

#endif
