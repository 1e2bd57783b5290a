/* The choice of a network's size and course, by trials on rows that are held back from them. */
#ifndef BROOD_NEURAL_SELECTION_H
#define BROOD_NEURAL_SELECTION_H

#include "backprop/noisy.h"

/*
 * The first course is the favourite, and wins unless another is better beyond doubt: on few rows,
 * a close choice is mostly noise. The winner then learns from all the rows.
 */
Net selection_fit(const Configuration *configurations, int count, const Dataset *data, Rng rng);

#endif
