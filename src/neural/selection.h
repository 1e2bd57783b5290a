/* Model selection: the choice of a configuration, by trials on rows that are held back. */
#ifndef BROOD_NEURAL_SELECTION_H
#define BROOD_NEURAL_SELECTION_H

#include "backprop/configuration.h"
#include "encode/dataset.h"

/*
 * Fit the problem, which is the data's. The first of its configurations wins unless another is
 * better beyond doubt: on few rows, a close choice is mostly noise. The winner learns from all
 * rows.
 */
Net selection_fit(const Problem *problem, Freedom freedom, const Dataset *data, Rng rng);

#endif
