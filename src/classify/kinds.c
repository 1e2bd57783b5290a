#include "classify/kinds.h"

#include "classify/blend.h"
#include "classify/boost.h"
#include "classify/evolved.h"
#include "classify/forest.h"
#include "classify/mlp.h"
#include "classify/replicant.h"
#include "classify/som.h"

#include <string.h>

static const Kind *const kinds[] = {&replicant_kind, &forest_kind,  &mlp_kind,   &boost_kind,
                                    &som_kind,       &evolved_kind, &blend_kind, NULL};

const Kind *kind_named(const char *name)
{
    for (int i = 0; kinds[i]; i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    return NULL;
}

Spec spec_parse(const char *text)
{
    return spec_among(kinds, text);
}
