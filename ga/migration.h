/*
 * An island with its post. Time goes in stretches between migrations, and news of one stretch
 * travels during the next, so a port keeps its verdicts and migrants for two of them.
 */
#ifndef BROOD_GA_MIGRATION_H
#define BROOD_GA_MIGRATION_H

#include "ga/island.h"
#include "ga/progress.h"

typedef struct {
    Island island;
    Verdict *verdicts[2]; /* each pair goes by the stretch's parity */
    float *emigrants[2];  /* the fittest at its end */
    float *immigrants[2]; /* for its start: the neighbour's emigrant of two stretches before */
} Migration;

Migration migration_new(int number, const Offspring *offspring);
void migration_free(Migration *migration);
void migration_archive(Archive *archive, Migration *migration, Offspring *offspring);

/* Live on in a stretch: to its end, a solution, the watch's limit or a pause. Say how far it got.
 */
const Verdict *migration_advance(Migration *migration, Offspring *offspring, int64_t stretch);

#endif
