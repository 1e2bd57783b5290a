/* The table of kinds, and the specs that name one with its settings: "boost:depth=3:rounds=200". */
#ifndef BROOD_KINDS_H
#define BROOD_KINDS_H

#include "classify/kind.h"

typedef struct {
    const Kind *kind;
    double settings[SETTING_LIMIT];
} Spec;

/* NULL if there is no such kind. */
const Kind *kind_named(const char *name);

/* Read a spec of a kind that can be fitted, or fail with the cause. */
Spec spec_parse(const char *text);
/* Append the spec with every setting spelled out. */
void spec_spell(const Spec *spec, Bytes *text);
/* The body of a model that has learned from these rows. */
void *spec_fit(const Spec *spec, const Dataset *train, Rng rng);

#endif
