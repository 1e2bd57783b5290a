/* The random forest, and extremely randomised trees. */
#ifndef BROOD_TREES_FOREST_H
#define BROOD_TREES_FOREST_H

#include "model/kind.h"

extern const Kind forest_kind;

#endif
