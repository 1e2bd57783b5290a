/* An epoch in small batches or online: the patterns in a new order, an update for every few. */
#ifndef BROOD_EPOCH_H
#define BROOD_EPOCH_H

#include "backprop/online.h"
#include "backprop/walk.h"
#include "net/pass.h"

typedef struct {
    int size; /* patterns at a time */
    Walk walk;
    int done;    /* patterns so far; 0 between epochs */
    Tally tally; /* of each of them as it was met */
    int32_t *picks;
    Batch batch;
    Online online; /* if it serves */
} Epoch;

/* For updates after every `size` patterns, by passes like this one. */
Epoch epoch_new(const Patterns *patterns, const Pass *pass, int size, Rule rule);
void epoch_free(Epoch *epoch);
void epoch_archive(Archive *archive, Epoch *epoch);

void epoch_begin(Epoch *epoch, uint64_t key);
/* Make the next update or updates, and return how many patterns that took: 0 if abandoned. */
int epoch_advance(Epoch *epoch, Pass *pass, Learner *learner, float *gradient, Step *step);

#endif
