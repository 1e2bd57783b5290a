#include "neural/mlp.h"

#include "model/network.h"
#include "net/apply.h"
#include "neural/selection.h"
#include "run/rows.h"

#include <math.h>

enum { HIDDEN };
enum { HIDDEN_AUTO = -1, HIDDEN_MIN = -2 };
enum { USUAL_UNITS = 100, NARROW_UNITS = 4 };

/* Beyond RESTART_LIMIT units, restarts cost much and gain little. */
enum { RESTART_LIMIT = 16, SEARCH_LIMIT = 128 };

/* Limits on each course of the search for the fewest units, as course_within takes them. */
#define SEARCH_WORK 2e9
#define SEARCH_EPOCHS 20
/* More decay than this would keep the training error from its lowest. */
#define SEARCH_DECAY 0.02F

static Shape shape_for(const Dataset *data, int hidden)
{
    return (Shape){data->inputs,
                   hidden,
                   data->outputs,
                   HIDDEN_RELU,
                   data->labels ? HEAD_SOFTMAX : HEAD_LINEAR,
                   0};
}

/* For noisy tables. */
static Configuration smooth_configuration(const Dataset *data, int hidden, float around)
{
    return (Configuration){.shape = shape_for(data, hidden),
                           .reach = 1,
                           .noise = {0.3F, around * 0.75F},
                           .length = MAX(24000, 60.0 * data->rows),
                           .hidden_rate = MIN(0.01F, 0.08F / sqrtf((float)data->inputs)),
                           .rate = 0.01F};
}

/* For rules without noise, and for many rows with a winding border between their classes. */
static Configuration exact_configuration(const Dataset *data, int hidden)
{
    bool narrow = hidden <= RESTART_LIMIT;
    float rate = narrow ? 0.05F : 0.02F;
    return (Configuration){.shape = shape_for(data, hidden),
                           .restarts = narrow,
                           .reach = 1,
                           .length = MAX(narrow ? 128000 : 48000, 60.0 * data->rows),
                           .hidden_rate = MIN(rate, 0.3F / sqrtf((float)data->inputs)),
                           .rate = rate,
                           .decay = narrow ? 0.15F : (float)MIN(0.3, 60.0 / data->rows)};
}

typedef struct {
    Net net;
    int errors; /* training rows that are wrong, or the percentage of variance unexplained */
} Fitted;

/* Fit so many units, and keep them if they make fewer errors, or as few with fewer units. */
static bool improves(Fitted *best, const Dataset *data, int hidden, Rng rng)
{
    Configuration configuration =
        configuration_within(exact_configuration(data, hidden), data, SEARCH_WORK, SEARCH_EPOCHS);
    configuration.decay = MIN(configuration.decay, SEARCH_DECAY);
    Patterns patterns = dataset_patterns(data);
    Net net = noisy_fit(&configuration, data, rng_branch(rng, (uint64_t)hidden));
    Score score = net_score(&net, &patterns, 0);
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

/* Whether no input has more than two values, as in a table of categories. */
static bool is_categorical(const Dataset *data)
{
    for (int i = 0; i < data->inputs; i++) {
        float values[] = {NAN, NAN};
        for (ptrdiff_t row = 0; row < data->rows; row++) {
            float value = data->x[row * data->inputs + i];
            if (isnan(value) || value == values[0] || value == values[1])
                continue;
            if (!isnan(values[1]))
                return false;
            values[1] = values[0];
            values[0] = value;
        }
    }
    return true;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    if (settings[HIDDEN] == HIDDEN_MIN)
        return network_body(fit_fewest(data, rng), data->labels);
    bool free_size = settings[HIDDEN] == HIDDEN_AUTO;
    int hidden = free_size ? USUAL_UNITS : (int)settings[HIDDEN];
    Configuration configurations[] = {smooth_configuration(data, hidden, noise_for_margin(data)),
                                      exact_configuration(data, hidden),
                                      exact_configuration(data, NARROW_UNITS)};
    /* A rule among categories takes long to find, and may need a layer too narrow to memorise. */
    bool categorical = is_categorical(data);
    if (!categorical && !configurations[1].restarts)
        configurations[1].length = configurations[0].length;
    return network_body(selection_fit(configurations, free_size && categorical ? 3 : 2, data, rng),
                        data->labels);
}

static void *fit_validated(const Dataset *data, const Dataset *validation, const double *settings,
                           Rng rng)
{
    int hidden = settings[HIDDEN] < 0 ? USUAL_UNITS : (int)settings[HIDDEN];
    Configuration configuration = smooth_configuration(data, hidden, noise_for_margin(data));
    return network_body(noisy_fit_validated(&configuration, data, validation, rng), data->labels);
}

const Kind mlp_kind = {
    .name = "mlp",
    .settings = {[HIDDEN] = {"hidden", HIDDEN_AUTO, 1, 65536, true,
                             (const char *const[]){"auto", "min", NULL}}},
    .fit = fit,
    .fit_validated = fit_validated,
    NETWORK_OPERATIONS,
};
