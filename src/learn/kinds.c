#include "learn/kinds.h"

#include "learn/auto.h"
#include "learn/som.h"
#include "neural/evolved.h"
#include "neural/mlp.h"
#include "neural/replicant.h"
#include "trees/boost.h"
#include "trees/forest.h"

#include <string.h>

static const Kind *const kinds[] = {&replicant_kind, &forest_kind,  &mlp_kind,  &boost_kind,
                                    &som_kind,       &evolved_kind, &auto_kind, NULL};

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
