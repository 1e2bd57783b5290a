#include "backprop/noisy.h"

#include "backprop/init.h"
#include "backprop/rule.h"
#include "base/memory.h"
#include "net/apply.h"
#include "net/pass.h"
#include "run/rows.h"

#include <math.h>

#define MOMENTUM 0.9F

/* Batches double from the least size to the greatest while a course has more steps than this. */
enum { LEAST_BATCH = 32, GREATEST_BATCH = TILE_PATTERNS, AMPLE_STEPS = 2000 };

/* One network or LANES of them in training. The hidden layer ends on the edge of a pack, so that
 * the rule can take it apart from the rest. */
typedef struct {
    Pass pass;
    Learner learner;
    ptrdiff_t padding, edge;
    float *weights, *gradient;
    const Dataset *validation; /* or NULL */
    Net best;                  /* on those rows */
    double best_error;
} Pupils;

static Pupils pupils_new(const Shape *shape, int nets)
{
    shape_check(shape);
    ptrdiff_t hidden = (ptrdiff_t)shape_second_layer(shape) * nets;
    ptrdiff_t count = (ptrdiff_t)shape_weights(shape) * nets;
    memory_require(pass_bytes(shape, nets) + (LEARNER_ARRAYS + 1.0) * (double)count * sizeof(float),
                   "training the network");
    Pupils pupils = {.pass = pass_new(shape, nets), .edge = DIVIDE_UP(hidden, LANES) * LANES};
    pupils.padding = pupils.edge - hidden;
    pupils.learner = learner_new(pupils.padding + count);
    pupils.weights = pupils.learner.weights + pupils.padding;
    pupils.gradient = NEW_ALIGNED(float, pupils.learner.size);
    return pupils;
}

static void pupils_free(Pupils *pupils)
{
    pass_free(&pupils->pass);
    learner_free(&pupils->learner);
    free(pupils->gradient);
}

static void step_part(Pupils *pupils, ptrdiff_t from, ptrdiff_t to, const Step *step)
{
    const Learner *all = &pupils->learner;
    Learner part = {to - from, all->weights + from, all->first + from, all->second + from};
    learner_step(&part, pupils->gradient + from, step);
}

static int batch_size(const Configuration *configuration, int rows)
{
    int size = LEAST_BATCH;
    while (size < GREATEST_BATCH && configuration->length > (double)size * AMPLE_STEPS)
        size *= 2;
    return MIN(size, rows);
}

static void validate(Pupils *pupils)
{
    Patterns patterns = dataset_patterns(pupils->validation);
    Net net = {pupils->pass.shape, pupils->weights};
    double error = net_score(&net, &patterns, 0).error;
    if (error >= pupils->best_error)
        return;
    pupils->best_error = error;
    COPY(pupils->best.weights, net.weights, shape_weights(&net.shape));
}

static void train(Pupils *pupils, const Configuration *configuration, const Dataset *data, Rng rng)
{
    int size = batch_size(configuration, data->rows);
    int64_t steps = (int64_t)ceil(configuration->length / MAX(size, LEAST_BATCH));
    Batches *lessons = batches_open(data, &configuration->shape, size, configuration->noise, rng);
    Step step = {RULE_ADAM, .momentum = MOMENTUM, .scale = 1 / (float)size,
                 .decay = configuration->decay};
    for (; step.taken < steps; step.taken++) {
        Tally tallies[LANES];
        float left = (float)(steps - step.taken) / (float)steps;
        pass_run(&pupils->pass, pupils->weights, batches_next(lessons),
                 pupils->gradient + pupils->padding, tallies);
        step.rate = configuration->hidden_rate * left;
        step_part(pupils, 0, pupils->edge, &step);
        step.rate = configuration->rate * left;
        step_part(pupils, pupils->edge, pupils->learner.size, &step);
        if (pupils->validation && (steps - 1 - step.taken) % DIVIDE_UP(steps, 20) == 0)
            validate(pupils);
    }
    batches_close(lessons);
}

/* The frequency at which a cosine makes half a turn over each input's range. */
static float *half_turn_frequencies(const Dataset *data)
{
    float *frequencies = NEW(float, data->inputs);
    for (int i = 0; i < data->inputs; i++) {
        float low = 0, high = 0;
        for (ptrdiff_t row = 0; row < data->rows; row++) {
            float value = data->x[row * data->inputs + i];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        frequencies[i] = HALF_TURN / MAX(high - low, 1);
    }
    return frequencies;
}

/*
 * From small weights, a target that turns on many inputs at once shows no slope at all. So every
 * other restart begins at a pitch of its own, from 1/8 of a half turn for each input up to a whole.
 * Signs are random in all units but the first.
 */
static void init_frequencies(Pupils *pupils, const Dataset *data, Rng *rng)
{
    float *frequencies = half_turn_frequencies(data);
    for (int lane = 1; lane < LANES; lane += 2)
        for (ptrdiff_t j = 0; j < pupils->pass.shape.hidden; j++)
            for (int i = 0; i < data->inputs; i++) {
                float pitch = frequencies[i] * (float)(lane + 1) / LANES;
                pupils->weights[(j * (data->inputs + 1) + 1 + i) * LANES + lane] =
                    j > 0 && rng_below(rng, 2) ? -pitch : pitch;
            }
    free(frequencies);
}

static void seed(Pupils *pupils, const Configuration *configuration, const Dataset *data, Rng rng)
{
    const Shape *shape = &configuration->shape;
    Patterns patterns = dataset_patterns(data);
    int nets = pupils->pass.nets;
    for (int net = 0; net < nets; net++)
        init_scattered(shape, &patterns, &rng, pupils->weights + net, nets);
    for (ptrdiff_t j = 0; j < shape->hidden; j++)
        for (ptrdiff_t i = nets; i < (shape->inputs + 1) * nets; i++)
            pupils->weights[j * (shape->inputs + 1) * nets + i] *= configuration->reach;
    if (configuration->restarts && shape->activation == HIDDEN_COSINE)
        init_frequencies(pupils, data, &rng);
}

static int lowest_loss(Pupils *pupils, const Dataset *data)
{
    Patterns patterns = dataset_patterns(data);
    Batch batch = batch_new(&patterns, &pupils->pass.shape, TILE_PATTERNS);
    Tally tallies[LANES];
    pupils->pass.weighs_loss = true;
    batch_range(&batch, 0, data->rows);
    pass_run(&pupils->pass, pupils->weights, &batch, NULL, tallies);
    batch_free(&batch);
    int best = 0;
    for (int net = 1; net < pupils->pass.nets; net++)
        if (tallies[net].loss < tallies[best].loss)
            best = net;
    return best;
}

Configuration configuration_within(Configuration configuration, const Dataset *data, double work,
                                   double epochs)
{
    shape_check(&configuration.shape);
    double weights =
        (double)shape_weights(&configuration.shape) * (configuration.restarts ? LANES : 1);
    configuration.length = MIN(configuration.length, MAX(work / weights, epochs * data->rows));
    return configuration;
}

Net noisy_fit(const Configuration *configuration, const Dataset *data, Rng rng)
{
    int nets = configuration->restarts ? LANES : 1;
    Pupils pupils = pupils_new(&configuration->shape, nets);
    seed(&pupils, configuration, data, rng_branch(rng, 0));
    train(&pupils, configuration, data, rng_branch(rng, 1));
    int best = configuration->restarts ? lowest_loss(&pupils, data) : 0;
    Net net = net_new(&configuration->shape);
    for (ptrdiff_t i = 0; i < shape_weights(&net.shape); i++)
        net.weights[i] = pupils.weights[i * nets + best];
    pupils_free(&pupils);
    return net;
}

Net noisy_fit_validated(const Configuration *configuration, const Dataset *data,
                        const Dataset *validation, Rng rng)
{
    Pupils pupils = pupils_new(&configuration->shape, 1);
    pupils.validation = validation;
    pupils.best = net_new(&configuration->shape);
    pupils.best_error = INFINITY;
    seed(&pupils, configuration, data, rng_branch(rng, 0));
    train(&pupils, configuration, data, rng_branch(rng, 1));
    pupils_free(&pupils);
    return pupils.best;
}

void noisy_continue(const Configuration *configuration, Net *net, const Dataset *data, Rng rng)
{
    Pupils pupils = pupils_new(&net->shape, 1);
    COPY(pupils.weights, net->weights, shape_weights(&net->shape));
    train(&pupils, configuration, data, rng);
    COPY(net->weights, pupils.weights, shape_weights(&net->shape));
    pupils_free(&pupils);
}
