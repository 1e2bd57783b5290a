/* Cross-validation, a fold at a time, for callers that stop as soon as they know enough. */
#ifndef BROOD_ENCODE_CROSSVAL_H
#define BROOD_ENCODE_CROSSVAL_H

#include "encode/dataset.h"

typedef struct {
    Dataset kept, held; /* the two sides of this round, neither of them empty */
    int answered;       /* the rows that were held in this round or before */
    Rng rng;            /* this round's own */

    const Dataset *data;
    int32_t *fold_of_row;
    int fold;
    Rng parent;
} CrossValidation;

/* Five folds, with groups whole. */
CrossValidation crossval_open(const Dataset *data, Rng rng);
/* Go on to the next round, if there is one. A single row or group gives none at all. */
bool crossval_next(CrossValidation *cross);
void crossval_close(CrossValidation *cross);

#endif
