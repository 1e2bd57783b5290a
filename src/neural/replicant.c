#include "neural/replicant.h"

#include "model/network.h"
#include "neural/selection.h"

#include <math.h>

enum { DIMENSIONS, HIDDEN };
enum { HIDDEN_AUTO = -1 };

/* Beyond this many units, restarts cost much and gain little. */
enum { RESTART_LIMIT = 8 };
/* Fewer rows cannot show a winding border. */
enum { SHARP_ROWS = 200 };

/* For noisy tables: slow waves on well blurred rows. */
static Configuration smooth_configuration(Shape shape, const Dataset *data, float around)
{
    /* More classes take longer to keep apart. */
    double passes = MIN(data->outputs, 10) * 50.0;
    return (Configuration){.shape = shape,
                           .reach = 0.5F,
                           .noise = {0.35F, 0.8F * around},
                           .length = MAX(64000.0, passes * data->rows),
                           .hidden_rate = MIN(0.01F, 0.08F / sqrtf((float)data->inputs)),
                           .rate = 0.04F,
                           .decay = 0.04F};
}

/* For many rows with a winding border between their classes. */
static Configuration sharp_configuration(Shape shape, const Dataset *data, float around)
{
    return (Configuration){.shape = shape,
                           .reach = 4.0F,
                           .noise = {0.1F, around},
                           .length = 120.0 * data->rows,
                           .hidden_rate = 0.1F / sqrtf((float)data->inputs),
                           .rate = 0.02F};
}

/* For rules without noise, which few units can hold exactly if they start in the right place. */
static Configuration exact_configuration(Shape shape, const Dataset *data)
{
    return (Configuration){.shape = shape,
                           .restarts = shape.hidden <= RESTART_LIMIT,
                           .reach = 1,
                           .length = MAX(48000, 10.0 * data->rows),
                           .hidden_rate = 0.06F / sqrtf((float)shape.hidden),
                           .rate = 0.06F / sqrtf((float)shape.hidden)};
}

static Shape shape_for(const Dataset *data, const double *settings, int suggested)
{
    return (Shape){.inputs = data->inputs,
                   .hidden = settings[HIDDEN] == HIDDEN_AUTO ? suggested : (int)settings[HIDDEN],
                   .outputs = data->outputs,
                   .activation = HIDDEN_COSINE,
                   .head = data->labels ? HEAD_ATTRACTOR : HEAD_LINEAR,
                   .dimensions = !data->labels ? 0 : (int)settings[DIMENSIONS]};
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    float around = noise_for_margin(data);
    int usual = CLAMP(16 * data->outputs, 32, 128);
    Configuration configurations[4] = {
        smooth_configuration(shape_for(data, settings, usual), data, around)};
    int count = 1;
    if (settings[HIDDEN] == HIDDEN_AUTO && data->outputs == 2)
        configurations[count++] = exact_configuration(shape_for(data, settings, 1), data);
    configurations[count++] = exact_configuration(shape_for(data, settings, 2), data);
    if (data->rows >= SHARP_ROWS)
        configurations[count++] = sharp_configuration(shape_for(data, settings, 128), data, around);
    return network_body(selection_fit(configurations, count, data, rng), data->labels);
}

const Kind replicant_kind = {
    .name = "replicant",
    .settings = {[DIMENSIONS] = {"dim", 2, 1, NET_DIMENSION_LIMIT, true, NULL},
                 [HIDDEN] = {"hidden", HIDDEN_AUTO, 1, 65536, true,
                             (const char *const[]){"auto", NULL}}},
    .fit = fit,
    NETWORK_OPERATIONS,
};
