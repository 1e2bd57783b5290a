/* One cross-validation of several models, shared out among a team, in which every fit is kept. */
#ifndef BROOD_LEARN_FOLDS_H
#define BROOD_LEARN_FOLDS_H

#include "base/team.h"
#include "model/spec.h"

enum { FOLD_LIMIT = 5 };

typedef struct {
    const Dataset *data;
    int count;            /* of the folds that are held out in turn: a large table needs few */
    int32_t *fold_of_row; /* -1 for a row that never is */
    int32_t *held;        /* the other rows, a fold after another */
    int starts[FOLD_LIMIT + 1]; /* of each fold among them */
    bool too_few;               /* to hold any out: the one fold is learned from as well */
    Rng rng;
} Folds;

Folds folds_new(const Dataset *data, Rng rng);
void folds_free(Folds *folds);

/* It starts as {spec}. */
typedef struct {
    Spec spec;
    int fitted;               /* folds so far */
    bool dropped;             /* it gets no more */
    void *bodies[FOLD_LIMIT]; /* each of them the caller's */
    float *answers;           /* for the held rows */
    double *importances;      /* of each column, summed over the folds */
} Candidate;

/* Candidates that take their folds in step, from the same one. */
typedef struct {
    Candidate *candidates;
    int count;
    /* On rank 0, when all that are left have so many folds: it may drop some. It may be NULL. */
    void (*review)(void *context, int folds);
    void *context;
} Race;

/* Fit each candidate's folds below `end`. All ranks call this, and rank 0 gets the results. */
void folds_fit(const Folds *folds, const Race *race, int end, Team *team);

#endif
