/* The table of the kinds that can be fitted. */
#ifndef BROOD_LEARN_KINDS_H
#define BROOD_LEARN_KINDS_H

#include "model/model.h"
#include "model/spec.h"

/* Read a model of any kind from its file, or from the text of one. */
Model model_load(const char *path);
Model model_parse(Bytes *text, const char *name);
/* Read a spec of any kind, or fail with the cause. */
Spec spec_parse(const char *text);

#endif
