#include "learn/kinds.h"

#include "base/file.h"
#include "learn/auto.h"
#include "learn/linear.h"
#include "learn/som.h"
#include "neural/deep.h"
#include "neural/evolved.h"
#include "neural/mlp.h"
#include "neural/replicant.h"
#include "trees/boost.h"
#include "trees/forest.h"

static const Kind *const kinds[] = {&replicant_kind, &forest_kind,  &mlp_kind,  &boost_kind,
                                    &som_kind,       &evolved_kind, &deep_kind, &linear_kind,
                                    &auto_kind,      NULL};

Model model_parse(Bytes *text, const char *name)
{
    return model_read(text, name, kinds);
}

Model model_load(const char *path)
{
    Bytes text = file_read(path);
    Model model = model_parse(&text, input_name(path));
    bytes_free(&text);
    return model;
}

Spec spec_parse(const char *text)
{
    return spec_among(kinds, text);
}
