#include "backprop/configuration.h"

#include "backprop/init.h"
#include "backprop/sample.h"
#include "base/memory.h"
#include "net/coding.h"

#include <math.h>

/* Beyond so many units, restarts cost much and gain little. */
enum { RESTART_UNITS = 16, RESTART_COSINES = 8, NARROW_UNITS = 4 };
/* Fewer rows cannot show a winding border. */
enum { SHARP_ROWS = 200, SHARP_COSINES = 128 };
/* Past these sizes a staircase, and updates on all rows at once, cost much and seldom win. */
enum { STAIRCASE_INPUTS = 24, LBFGS_ROWS = 10000, LBFGS_STEPS = 500 };

/* Limits on a final fit: see configuration_within. */
#define FINAL_WORK 6e9
#define FINAL_EPOCHS 40.0

static void widen_range(Range *range, float value)
{
    bool known = value == range->low || value == range->high;
    range->numeric |= !known && range->low < range->high;
    range->low = MIN(range->low, value);
    range->high = MAX(range->high, value);
}

Range *input_ranges(const Problem *problem)
{
    int inputs = problem->shape.inputs;
    bool rows = problem->patterns.input == INPUT_ROWS;
    Range *ranges = NEW(Range, inputs);
    float *row = NEW(float, inputs);
    for (int i = 0; i < inputs; i++)
        ranges[i] = rows ? (Range){INFINITY, -INFINITY, false} : (Range){0, 1, false};
    for (int r = 0; rows && r < trainable_patterns(problem); r++) {
        pattern_input(&problem->patterns, r, inputs, row);
        for (int i = 0; i < inputs; i++)
            if (!isnan(row[i]))
                widen_range(&ranges[i], row[i]);
    }
    free(row);
    return ranges;
}

/* Whether most inputs have two values, so that the target may be a rule of logic. */
static bool is_mostly_categorical(const Problem *problem)
{
    Range *ranges = input_ranges(problem);
    int numeric = 0;
    for (int i = 0; i < problem->shape.inputs; i++)
        numeric += ranges[i].numeric;
    free(ranges);
    return 4 * numeric < problem->shape.inputs;
}

static Shape with_units(Shape shape, int hidden)
{
    shape.hidden = hidden;
    return shape;
}

static float over_root(float value, int count)
{
    return value / sqrtf((float)count);
}

/* For noisy tables. */
static Configuration smooth(Shape shape, double rows, float around)
{
    float rate = shape.activation == HIDDEN_RELU ? 0.01F : 0.03F;
    return (Configuration){.shape = shape,
                           .reach = 1,
                           .noise = {0.3F, 0.75F * around},
                           .length = MAX(24000, 60 * rows),
                           .step = adam_step(rate, 0),
                           .hidden_rate = rate * MIN(1, over_root(8, shape.inputs))};
}

/* For rules without noise, and for many rows with a winding border between their classes. */
static Configuration exact(Shape shape, double rows)
{
    bool narrow = shape.hidden <= RESTART_UNITS;
    float rate = narrow ? 0.05F : 0.02F, decay = narrow ? 0.15F : (float)MIN(0.3, 60 / rows);
    /* Sigmoid units need far greater weights to make a sharp step. */
    float boost = shape.activation == HIDDEN_RELU ? 1 : 3;
    return (Configuration){.shape = shape,
                           .restarts = narrow,
                           .reach = 1,
                           .length = MAX(narrow ? 128000 : 48000, 60 * rows),
                           .step = adam_step(boost * rate, decay / (boost * boost * boost)),
                           .hidden_rate = boost * MIN(rate, over_root(0.3F, shape.inputs))};
}

/* For a rule that counts many inputs. Small steps keep the units aligned. */
static Configuration staircase(Shape shape, double rows)
{
    return (Configuration){.shape = shape,
                           .init = INIT_ALIGNED,
                           .reach = 1,
                           .length = MAX(32000, 10 * rows),
                           .step = adam_step(0.2F, 0),
                           .hidden_rate = 0.002F};
}

/* For a smooth function without noise. */
static Configuration precise(Shape shape, double rows)
{
    return (Configuration){.shape = shape,
                           .reach = 1,
                           .length = LBFGS_STEPS * rows,
                           .batch = INT32_MAX,
                           .lbfgs = true,
                           .step = adam_step(0.01F, 0),
                           .hidden_rate = 0.01F};
}

/* Slow waves on rows with much noise. More classes need more of it, and of time, to stay apart. */
static Configuration smooth_cosines(Shape shape, double rows, float around)
{
    float crowding = MAX((float)bits_for(shape.outputs) - 2, 2) / 2;
    return (Configuration){.shape = shape,
                           .reach = 0.5F,
                           .noise = {0.35F * crowding, 0.8F * crowding * around},
                           .length = MAX(64000, 50 * CLAMP(shape.outputs, 2, 10) * rows),
                           .step = adam_step(0.04F, 0.04F),
                           .hidden_rate = MIN(0.01F, over_root(0.08F, shape.inputs))};
}

/* For many rows with a winding border between their classes. */
static Configuration sharp_cosines(Shape shape, double rows, float around)
{
    return (Configuration){.shape = shape,
                           .reach = 4,
                           .noise = {0.1F, around},
                           .length = 120 * rows,
                           .step = adam_step(0.02F, 0),
                           .hidden_rate = over_root(0.1F, shape.inputs)};
}

/* For rules without noise, which few units can hold exactly if they start in the right place. */
static Configuration exact_cosines(Shape shape, double rows)
{
    float rate = over_root(0.06F, shape.hidden);
    return (Configuration){.shape = shape,
                           .restarts = shape.hidden <= RESTART_COSINES,
                           .init = INIT_MIXED,
                           .reach = 1,
                           .length = MAX(48000, 10 * rows),
                           .step = adam_step(rate, 0),
                           .hidden_rate = rate};
}

static void add(Configurations *list, Configuration configuration)
{
    list->each[list->count++] = configuration;
}

static void add_for_cosines(Configurations *list, const Problem *problem, Freedom freedom,
                            float around)
{
    Shape shape = problem->shape;
    double rows = trainable_patterns(problem);
    add(list, smooth_cosines(shape, rows, around));
    /* Two units span no more than two dimensions. */
    if (freedom == FREE_UNITS_AND_DIMENSIONS)
        shape.dimensions = MIN(shape.dimensions, 2);
    if (freedom && shape.outputs == 2)
        add(list, exact_cosines(with_units(shape, 1), rows));
    add(list, exact_cosines(freedom ? with_units(shape, 2) : shape, rows));
    if (rows >= SHARP_ROWS)
        add(list, sharp_cosines(freedom ? with_units(problem->shape, SHARP_COSINES) : shape, rows,
                                around));
}

/* A rule among categories takes long to find, and may need a layer too narrow to memorise. */
static void add_for_others(Configurations *list, const Problem *problem, Freedom freedom,
                           float around)
{
    Shape shape = training_shape(&problem->shape);
    double rows = trainable_patterns(problem);
    add(list, smooth(shape, rows, around));
    bool categorical = is_mostly_categorical(problem);
    if (categorical && shape.inputs <= STAIRCASE_INPUTS)
        add(list,
            staircase(freedom ? with_units(shape, MIN(shape.hidden, 2 * shape.inputs)) : shape,
                      rows));
    add(list, exact(shape, rows));
    if (!categorical && !list->each[1].restarts)
        list->each[1].length = list->each[0].length;
    if (categorical && freedom && shape.hidden > NARROW_UNITS)
        add(list, exact(with_units(shape, NARROW_UNITS), rows));
}

Configurations configurations_for(const Problem *problem, Freedom freedom)
{
    Configurations list = {0};
    float around = noise_for_margin(problem);
    if (problem->shape.activation == HIDDEN_COSINE)
        add_for_cosines(&list, problem, freedom, around);
    else
        add_for_others(&list, problem, freedom, around);
    int rows = trainable_patterns(problem);
    if (problem->patterns.target == TARGET_VALUES && rows <= LBFGS_ROWS)
        add(&list, precise(training_shape(&problem->shape), rows));
    return list;
}

Configurations configurations_by_method(const Problem *problem, Freedom freedom,
                                        const Method *method, Rule rule)
{
    Configuration named = {.shape = method->shape,
                           .init = method->textbook ? INIT_UNIFORM : INIT_SCATTERED,
                           .reach = 1,
                           .length = INFINITY,
                           .step = {.rule = rule, .rate = 0.01F, .momentum = 0.9F},
                           .hidden_rate = 0.01F};
    Configurations list =
        method->automatic ? configurations_for(problem, freedom) : (Configurations){1, {named}};
    for (Configuration *each = list.each; each < list.each + list.count; each++) {
        each->shape.hidden = MIN(each->shape.hidden, method->shape.hidden);
        each->loss = method->any_loss ? LOSS_ENTROPY : method->loss;
        if (method->starts == STARTS_STAIRCASE)
            each->init = INIT_ALIGNED;
        else if (method->starts == STARTS_RANDOM && each->init != INIT_UNIFORM)
            each->init = INIT_SCATTERED;
    }
    return list;
}

Configuration configuration_exact(const Problem *problem)
{
    return exact(training_shape(&problem->shape), trainable_patterns(problem));
}

double configuration_weights(const Configuration *configuration)
{
    if (configuration->deep)
        return (double)deep_weights(configuration->deep);
    shape_check(&configuration->shape);
    return (double)shape_weights(&configuration->shape) * (configuration->restarts ? LANES : 1);
}

Configuration configuration_within(Configuration configuration, double work, double least)
{
    double affordable = MAX(work / configuration_weights(&configuration), least);
    configuration.length = MIN(configuration.length, affordable);
    return configuration;
}

Configuration configuration_for_final_fit(Configuration configuration, int rows)
{
    return configuration_within(configuration, FINAL_WORK, FINAL_EPOCHS * rows);
}

/* On a plane, a doubtful row between two of many attractors lands beside a third. */
int usual_dimensions(int classes)
{
    return classes <= 10 ? 2 : 2 * bits_for(classes);
}

/* A pitch of 1 is half a turn over each input's range. Signs are random after the first unit. */
static void align_cosines(const Shape *shape, const Range *ranges, float pitch, Rng *rng,
                          float *weights, int stride)
{
    for (ptrdiff_t j = 0; j < shape->hidden; j++)
        for (int i = 0; i < shape->inputs; i++) {
            float frequency = pitch * HALF_TURN / MAX(ranges[i].high - ranges[i].low, 1);
            weights[(j * (shape->inputs + 1) + 1 + i) * stride] =
                j > 0 && rng_below(rng, 2) ? -frequency : frequency;
        }
}

/*
 * A staircase along the plain sum of the inputs, or else with random signs. It is made for inputs
 * of -1 and 1, so stretch it over each one's range.
 */
static void align_steps(const Shape *shape, const Patterns *patterns, const Range *ranges,
                        bool plain, Rng *rng, float *weights, int stride)
{
    float *signs = NEW(float, shape->inputs);
    for (int i = 0; i < shape->inputs; i++)
        signs[i] = plain;
    init_staircase(shape, patterns, signs, rng, weights, stride);
    free(signs);
    for (ptrdiff_t j = 0; patterns->input == INPUT_ROWS && j < shape->hidden; j++) {
        float *bias = weights + j * (shape->inputs + 1) * stride, *weight = bias + stride;
        for (const Range *range = ranges; range < ranges + shape->inputs;
             range++, weight += stride) {
            bool varies = range->high > range->low;
            *weight *= varies ? 2 / MAX(range->high - range->low, 1) : 0;
            *bias -= varies ? *weight * (range->low + range->high) / 2 : 0;
        }
    }
}

static void scatter(const Configuration *configuration, const Patterns *patterns, Rng *rng,
                    float *weights, int stride)
{
    const Shape *shape = &configuration->shape;
    init_scattered(shape, patterns, rng, weights, stride);
    for (ptrdiff_t j = 0; j < shape->hidden; j++)
        for (int i = 1; i <= shape->inputs; i++)
            weights[(j * (shape->inputs + 1) + i) * stride] *= configuration->reach;
}

void configuration_init(const Configuration *configuration, const Problem *problem, Rng *rng,
                        float *weights, int nets)
{
    const Shape *shape = &configuration->shape;
    if (configuration->deep) {
        deep_init(configuration->deep, rng, weights);
        return;
    }
    Range *ranges = configuration_aligns(configuration, 1) ? input_ranges(problem) : NULL;
    for (int net = 0; net < nets; net++) {
        if (configuration->init == INIT_UNIFORM)
            init_uniform(shape, rng, weights + net, nets);
        else
            scatter(configuration, &problem->patterns, rng, weights + net, nets);
        if (!ranges || !configuration_aligns(configuration, net))
            continue;
        if (shape->activation == HIDDEN_COSINE)
            align_cosines(shape, ranges, (float)(net + 1) / (float)nets, rng, weights + net, nets);
        else
            align_steps(shape, &problem->patterns, ranges, net == 0, rng, weights + net, nets);
    }
    free(ranges);
}
