/* A Gaussian process, which learns how much each input counts. It is a member of auto alone. */
#ifndef BROOD_LEARN_GAUSSIAN_H
#define BROOD_LEARN_GAUSSIAN_H

#include "model/kind.h"

extern const Kind gaussian_kind;

#endif
