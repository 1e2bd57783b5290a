/* A kind with a value for each of its settings, as in "boost:depth=3:rounds=200". */
#ifndef BROOD_MODEL_SPEC_H
#define BROOD_MODEL_SPEC_H

#include "model/kind.h"

typedef struct {
    const Kind *kind;
    double settings[SETTING_LIMIT];
} Spec;

/* Read a spec that names one of these kinds, which end in NULL, or fail with the cause. */
Spec spec_among(const Kind *const *kinds, const char *text);
/* Append the spec with every setting spelled out. */
void spec_spell(const Spec *spec, Bytes *text);
/* The body of a model that has learned from these rows. */
void *spec_fit(const Spec *spec, const Dataset *train, Rng rng);

#endif
