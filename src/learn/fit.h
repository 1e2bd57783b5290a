/* One model, fitted to some of a sample's rows. */
#ifndef BROOD_LEARN_FIT_H
#define BROOD_LEARN_FIT_H

#include "learn/kinds.h"
#include "model/model.h"

/* Learn an encoding and a body from these rows alone, and time the body's fit. */
Model fit_model(const Spec *spec, const LabelledTable *labelled, const int32_t *rows, int count,
                Rng rng, double *seconds);
/* Set answers[row] to the model's class for each of these rows. */
void fit_answer(const Model *model, const LabelledTable *labelled, const int32_t *rows, int count,
                int32_t *answers);

#endif
