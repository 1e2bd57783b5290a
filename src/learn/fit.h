/* One model, with its encoding, fitted to some of a table's rows. */
#ifndef BROOD_LEARN_FIT_H
#define BROOD_LEARN_FIT_H

#include "learn/kinds.h"
#include "model/model.h"

typedef struct {
    Model model;      /* with no body but on the team's rank 0 */
    double seconds;   /* of the body's fit */
    HeldOut held_out; /* its rows count among those that were given */
} Fit;

/* Learn from these rows alone. Every member of the team calls this. */
Fit fit_rows(const Spec *spec, const LabelledTable *labelled, const int32_t *rows, int count,
             bool balanced, Rng rng, Team *team);
void fit_free(Fit *fit);

#endif
