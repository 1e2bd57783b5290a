/* Gradient-boosted trees, by the algorithm of XGBoost. */
#ifndef BROOD_TREES_BOOST_H
#define BROOD_TREES_BOOST_H

#include "model/kind.h"

extern const Kind boost_kind;

#endif
