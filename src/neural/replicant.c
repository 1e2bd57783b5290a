#include "neural/replicant.h"

#include "model/network.h"
#include "neural/selection.h"
#include "run/rows.h"

enum { DIMENSIONS, HIDDEN };
enum { AUTO = -1 };

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    int hidden = (int)settings[HIDDEN], dimensions = (int)settings[DIMENSIONS];
    Freedom freedom = hidden != AUTO       ? FIXED_SHAPE
                      : dimensions != AUTO ? FREE_UNITS
                                           : FREE_UNITS_AND_DIMENSIONS;
    if (hidden == AUTO)
        hidden = CLAMP(16 * data->outputs, 32, 128);
    Problem problem = dataset_problem(data, hidden, HIDDEN_COSINE, HEAD_ATTRACTOR);
    if (data->labels)
        problem.shape.dimensions =
            dimensions == AUTO ? usual_dimensions(data->outputs) : dimensions;
    return network_body(selection_fit(&problem, freedom, data, rng), data->labels);
}

static const char *const auto_word[] = {"auto", NULL};

const Kind replicant_kind = {
    .name = "replicant",
    .settings = {[DIMENSIONS] = {"dim", AUTO, 1, NET_DIMENSION_LIMIT, true, auto_word},
                 [HIDDEN] = {"hidden", AUTO, 1, 65536, true, auto_word}},
    .fit = fit,
    NETWORK_OPERATIONS,
};
