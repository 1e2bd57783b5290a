/* A problem's own fitness: the ranks share its calls, and a pause loses none that is done. */
#ifndef BROOD_GA_FITNESS_H
#define BROOD_GA_FITNESS_H

#include "ga/island.h"

/* Evaluate the children that wait on these islands, up to a solution on each, or until leaving. */
void fitness_evaluate(Island *const *islands, int count, Offspring *offspring);
/* Evaluate a network as it is, on every rank, as a rival of the island's champion. */
void fitness_evaluate_start(Island *island, const Task *task);

#endif
