/* How an island starts, and starts again. */
#ifndef BROOD_GA_FOUNDERS_H
#define BROOD_GA_FOUNDERS_H

#include "ga/island.h"

/* Ways to start and to learn take turns, among neighbours and among an island's own restarts. */
static inline int64_t island_turn(const Island *island)
{
    return island->number + island->cost.restarts;
}

/* On patterns, a strategy beats the genetic operators only in small networks with dense inputs. */
static inline bool may_take_strategy(const Settings *settings, const Problem *problem)
{
    bool suits = !problem->noisy && problem->patterns.input != INPUT_ONE_HOT &&
                 shape_weights(&problem->shape) <= STRATEGY_WIDEST_BLOCK;
    return settings->method.automatic && settings->steps == 0 && (problem->fitness || suits);
}

/* Fill in a first generation, unless that is abandoned. */
void founders_draw(Island *island, Offspring *offspring, Population *children, Rng *rng);

/* With a fitness, a strategy that starts linear or from -w needs no founders: begin it if so. */
void founders_aim(Island *island, const Offspring *offspring);
/* Otherwise fill in a first generation, at several scales. */
void founders_scatter(Island *island, Offspring *offspring, Population *children, Rng *rng);
/* Begin the strategy at the fittest of a first generation. */
void founders_follow(Island *island, const Offspring *offspring, const Population *founders);

#endif
