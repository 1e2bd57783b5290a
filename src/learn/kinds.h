/* The table of the kinds that can be fitted. */
#ifndef BROOD_LEARN_KINDS_H
#define BROOD_LEARN_KINDS_H

#include "model/spec.h"

/* NULL if there is no such kind. */
const Kind *kind_named(const char *name);
/* Read a spec of any kind, or fail with the cause. */
Spec spec_parse(const char *text);

#endif
