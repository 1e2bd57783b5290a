#include "neural/mlp.h"

#include "backprop/noisy.h"
#include "model/network.h"
#include "net/apply.h"
#include "neural/selection.h"
#include "run/rows.h"

enum { HIDDEN };
enum { HIDDEN_AUTO = -1, HIDDEN_MIN = -2 };
enum { USUAL_UNITS = 100, SEARCH_LIMIT = 128 };

/* Limits on each fit of the search for the fewest units: see configuration_within. */
#define SEARCH_WORK 2e9
#define SEARCH_EPOCHS 20.0
/* More decay than this would keep the training error from its lowest. */
#define SEARCH_DECAY 0.02F

static Problem problem_for(const Dataset *data, int hidden)
{
    return dataset_problem(data, hidden < 0 ? USUAL_UNITS : hidden, HIDDEN_RELU, HEAD_SOFTMAX);
}

typedef struct {
    Net net;
    int errors; /* training rows that are wrong, or the percentage of variance unexplained */
} Fitted;

/* Fit so many units, and keep them if they make fewer errors, or as few with fewer units. */
static bool improves(Fitted *best, const Dataset *data, int hidden, Rng rng)
{
    Problem problem = problem_for(data, hidden);
    Configuration configuration = configuration_within(configuration_exact(&problem), SEARCH_WORK,
                                                       SEARCH_EPOCHS * data->rows);
    configuration.step.decay = MIN(configuration.step.decay, SEARCH_DECAY);
    Net net = noisy_fit(&configuration, &problem, NULL, rng_branch(rng, (uint64_t)hidden));
    Score score = net_score(&net, &problem.patterns, 0);
    int errors = data->labels ? score.misplaced : (int)(100 * MIN(score.error, 1));
    if (errors > best->errors || (errors == best->errors && hidden > best->net.shape.hidden)) {
        net_free(&net);
        return false;
    }
    net_free(&best->net);
    *best = (Fitted){net, errors};
    return true;
}

/* Double the units to find the lowest training error, then bisect for the fewest that reach it. */
static Net fit_fewest(const Dataset *data, Rng rng)
{
    Fitted best = {.errors = INT32_MAX};
    for (int hidden = 1; hidden <= SEARCH_LIMIT && best.errors > 0; hidden *= 2)
        improves(&best, data, hidden, rng);
    for (int too_few = best.net.shape.hidden / 2; too_few + 1 < best.net.shape.hidden;) {
        int middle = (too_few + best.net.shape.hidden) / 2;
        if (!improves(&best, data, middle, rng))
            too_few = middle;
    }
    return best.net;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    int hidden = (int)settings[HIDDEN];
    Problem problem = problem_for(data, hidden);
    return network_body(
        hidden == HIDDEN_MIN
            ? fit_fewest(data, rng)
            : selection_fit(&problem, hidden == HIDDEN_AUTO ? FREE_UNITS : FIXED_SHAPE, data, rng),
        data->labels);
}

const Kind mlp_kind = {
    .name = "mlp",
    .settings = {[HIDDEN] = {"hidden", HIDDEN_AUTO, 1, 65536, true,
                             (const char *const[]){"auto", "min", NULL}}},
    .fit = fit,
    NETWORK_OPERATIONS,
};
