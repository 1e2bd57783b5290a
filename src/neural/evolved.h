/* The classic sigmoid network, trained by the combined algorithm. Its body is a Net. */
#ifndef BROOD_NEURAL_EVOLVED_H
#define BROOD_NEURAL_EVOLVED_H

#include "model/kind.h"

extern const Kind evolved_kind;

#endif
