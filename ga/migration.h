/*
 * An island with its migrants. News of one migration interval travels during the next, so the
 * records and migrants of two intervals are kept.
 */
#ifndef BROOD_GA_MIGRATION_H
#define BROOD_GA_MIGRATION_H

#include "ga/island.h"

typedef struct {
    Island island;
    Cost earlier;         /* the island's, over the intervals that it has completed */
    Interval *records[2]; /* each pair goes by the parity of the interval's number */
    float *emigrants[2];  /* from its end */
    float *immigrants[2]; /* for its start: the neighbour's emigrant of two intervals before */
} Migration;

Migration migration_new(int number, const Offspring *offspring);
void migration_free(Migration *migration);
void migration_archive(Archive *archive, Migration *migration, Offspring *offspring);

/* Live on in an interval, to its end or until the island must stop, and say how far it got. */
const Interval *migration_advance(Migration *migration, Offspring *offspring, int64_t number);

/* In floats. */
static inline int migrant_length(const Offspring *offspring)
{
    return offspring->weights + 1;
}

#endif
