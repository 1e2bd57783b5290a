/* Error estimation: the patterns that a search trains on, which sweeps stock with hard ones. */
#ifndef BROOD_WORKSET_H
#define BROOD_WORKSET_H

#include "backprop/sample.h"
#include "net/batch.h"
#include "run/problem.h"

typedef struct {
    Batch batch;
    int32_t *picks; /* NULL when the sample is all the patterns that may be trained on */
    int next;       /* where to look first for a pattern to replace */
} Workset;

/* A size that pins down a network with so many patterns for each weight, or 0 if all will do. */
int workset_size_for(const Problem *problem, int patterns_a_weight);

/* A size of 0 takes all the patterns. The shape is the one in training. */
Workset workset_new(const Problem *problem, const Shape *shape, int size);
void workset_free(Workset *sample);
double workset_bytes(const Problem *problem, int size);
void workset_archive(Archive *archive, Workset *sample);

/* Replace every pattern by one drawn at random from the first `among`. */
void workset_draw(Workset *sample, int among, Rng *rng);
/* Take in patterns in place of those that the network finds easiest, going by its misses. */
void workset_admit(Workset *sample, const int32_t *patterns, int count, float *misses);

#endif
