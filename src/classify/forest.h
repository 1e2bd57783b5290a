/* The random forest, and extremely randomised trees. */
#ifndef BROOD_FOREST_H
#define BROOD_FOREST_H

#include "classify/kind.h"

extern const Kind forest_kind;

#endif
