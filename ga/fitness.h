/* A problem's own fitness: the ranks share its calls, and a pause loses none that is done. */
#ifndef BROOD_GA_FITNESS_H
#define BROOD_GA_FITNESS_H

#include "ga/island.h"

/* Evaluate the children that wait on these islands, up to a solution on each, or until leaving. */
void fitness_evaluate(Island *const *islands, int count, Offspring *offspring);
/* Evaluate the network of -w, or else a random one, on every rank, and scale the inputs by it. */
void fitness_evaluate_start(Island *island, Offspring *offspring);

#endif
