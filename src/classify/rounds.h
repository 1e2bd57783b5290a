/* Cross-validation, a fold at a time, for callers that stop as soon as they know enough. */
#ifndef BROOD_ROUNDS_H
#define BROOD_ROUNDS_H

#include "table/dataset.h"

typedef struct {
    Dataset kept, held; /* the two sides of this round, neither of them empty */
    int answered;       /* the rows that were held in this round or before */
    Rng rng;            /* this round's own */

    const Dataset *data;
    int32_t *fold_of_row;
    int fold;
    Rng parent;
} Rounds;

/* Five folds, with groups whole. */
Rounds rounds_open(const Dataset *data, Rng rng);
/* Go on to the next round, if there is one. A single row or group gives none at all. */
bool rounds_next(Rounds *rounds);
void rounds_close(Rounds *rounds);

#endif
