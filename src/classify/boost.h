/* Gradient-boosted trees, by the algorithm of XGBoost. */
#ifndef BROOD_BOOST_H
#define BROOD_BOOST_H

#include "classify/kind.h"

extern const Kind boost_kind;

#endif
