/* One population that evolves by itself, but for the migrants that it is handed. */
#ifndef BROOD_ISLAND_H
#define BROOD_ISLAND_H

#include "backprop/stall.h"
#include "ga/offspring.h"

typedef struct {
    int number;
    Progress progress; /* its own */
    bool settled;      /* or else the next generation is drawn at random */
    Stall stall;
    Tally leader; /* of the last generation's fittest individual, or of the one that solved */
    Population population;
    Workset sample;
    Champion champion;
} Island;

/* An island takes its memory when it is first needed: an easy problem never reaches most of them.
 */
Island island_new(int number);
void island_free(Island *island);
double island_bytes(const Settings *settings, const Problem *problem);
void island_archive(Archive *archive, Island *island, Offspring *offspring);

/*
 * Live one generation, with an immigrant, if not NULL, among its children. Returns false, with the
 * island as it was, if the nursery abandoned it.
 */
bool island_advance(Island *island, Offspring *offspring, const float *immigrant);
/* Let the champion, and the fittest individual, challenge the best so far. */
void island_challenge(const Island *island, Offspring *offspring, Champion *best);

#endif
