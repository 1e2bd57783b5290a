#include "backprop/noisy.h"

#include "backprop/sample.h"
#include "base/memory.h"
#include "base/progress.h"
#include "net/coding.h"
#include "run/rows.h"

#include <math.h>

/* Batches double from the least size up to a tile while there would be more steps than this. */
enum { AMPLE_STEPS = 2000 };
/* A fit that may stop early is validated so many times, and stops after so many with no gain. */
enum { VALIDATIONS = 25, PATIENCE = 5, MEAN_INTERVAL = 4 };

static int batch_size(const Configuration *configuration, int rows)
{
    int size = LEAST_BATCH;
    while (size < TILE_PATTERNS && configuration->length > (double)size * AMPLE_STEPS)
        size *= 2;
    return MIN(configuration->batch ? configuration->batch : size, rows);
}

static int nets_of(const Configuration *configuration)
{
    return configuration->restarts ? LANES : 1;
}

double training_bytes(const Configuration *configuration, const Problem *problem)
{
    const Shape *shape = &configuration->shape;
    int nets = nets_of(configuration),
        size = batch_size(configuration, trainable_patterns(problem));
    int arrays = LEARNER_ARRAYS + 2 + (configuration->lbfgs ? LBFGS_ARRAYS : 0);
    return configuration_weights(configuration) * arrays * sizeof(float) + pass_bytes(shape, nets) +
           batch_bytes(&problem->patterns, shape, size);
}

static void add_part(Training *training, ptrdiff_t first, float rate)
{
    training->parts[training->part_count++] = (Part){first, rate};
}

/* Padding in front of the weights puts the end of the hidden layer on the edge of a pack. */
static void lay_out_two_layers(Training *training)
{
    const Configuration *configuration = &training->configuration;
    ptrdiff_t hidden = (ptrdiff_t)shape_second_layer(&training->shape) * training->nets;
    ptrdiff_t edge = DIVIDE_UP(hidden, LANES) * LANES, padding = edge - hidden;
    training->pass = pass_new(&training->shape, training->nets);
    training->pass.loss = configuration->loss;
    training->pass.weighs_loss = configuration->lbfgs;
    training->learner = learner_new(padding + (ptrdiff_t)configuration_weights(configuration));
    training->weights = training->learner.weights + padding;
    add_part(training, 0, configuration->hidden_rate);
    add_part(training, edge, configuration->step.rate);
}

/* A sum moves by the steps of all its weights, so wide layers take smaller ones. */
static void lay_out_deep(Training *training)
{
    const Configuration *configuration = &training->configuration;
    const DeepShape *deep = configuration->deep;
    training->deep = deep_pass_new(deep);
    training->learner = learner_new(deep_weights(deep));
    training->weights = training->learner.weights;
    add_part(training, 0, configuration->hidden_rate);
    for (int l = 0; l <= deep->layers; l++) {
        const DeepLayer *layer = &training->deep.layers[l];
        add_part(training, layer->first, configuration->step.rate / sqrtf((float)layer->fan_in));
    }
}

Training training_new(const Configuration *configuration, const Problem *problem)
{
    const Shape *shape = &configuration->shape;
    int size = batch_size(configuration, trainable_patterns(problem));
    shape_check(shape);
    memory_require(training_bytes(configuration, problem), "training the network");
    Training training = {
        .configuration = *configuration, .shape = *shape, .nets = nets_of(configuration)};
    /* The kernel for online sgd takes a tile of rows at a time, and makes an update for each. */
    if (size == 1 && training.nets == 1 &&
        (configuration->loss == LOSS_ENTROPY || shape->head == HEAD_LINEAR) &&
        online_fits(shape, &configuration->step)) {
        training.online = online_new(shape);
        size = TILE_PATTERNS;
    }
    int rows = trainable_patterns(problem);
    double epochs =
        MAX(round(configuration->length / MAX(rows, configuration->batch ? 1 : LEAST_BATCH)), 1);
    int64_t steps_an_epoch = DIVIDE_UP(rows, size);
    training.steps = (int64_t)MIN(epochs * (double)steps_an_epoch, 0x1p60);
    training.pace = 1;
    training.batches = batches_new(problem, shape, size);
    if (configuration->deep)
        lay_out_deep(&training);
    else
        lay_out_two_layers(&training);
    training.parts[training.part_count].first = training.learner.size;
    training.gradient = NEW_ALIGNED(float, training.learner.size);
    if (configuration->lbfgs)
        training.lbfgs = lbfgs_new(training.learner.size, training.nets);
    return training;
}

void training_free(Training *training)
{
    batches_free(&training->batches);
    pass_free(&training->pass);
    deep_pass_free(&training->deep);
    learner_free(&training->learner);
    lbfgs_free(&training->lbfgs);
    online_free(&training->online);
    free(training->gradient);
}

void training_archive(Archive *archive, Training *training)
{
    archive_tag(archive, "training");
    archive_large(archive, &training->taken, 0, training->steps);
    archive_words(archive, training->learner.weights,
                  (size_t)(LEARNER_ARRAYS * training->learner.size));
    batches_archive(archive, &training->batches);
    if (training->configuration.lbfgs)
        lbfgs_archive(archive, &training->lbfgs);
}

void training_restart(Training *training, Rng rng)
{
    training->taken = 0;
    training->pace = 1;
    batches_restart(&training->batches, rng);
    learner_forget(&training->learner);
    lbfgs_forget(&training->lbfgs);
}

static void present(Training *training, const float *weights, Batch *batch, float *gradient)
{
    if (training->configuration.deep)
        training->tallies[0] = deep_pass_run(&training->deep, weights, batch, gradient);
    else
        pass_run(&training->pass, weights, batch, gradient, training->tallies);
}

/* The share of its full rate that the next update has. */
static float schedule(const Training *training)
{
    float left = (float)(training->steps - training->taken) / (float)training->steps;
    float warming = training->configuration.warm_up * (float)training->steps;
    return training->pace * left * MIN(1, (float)(training->taken + 1) / MAX(warming, 1));
}

static void update(Training *training, int rows)
{
    const Learner *all = &training->learner;
    Step step = training->configuration.step;
    /* Adam would take a short batch's mean for a sudden steep slope. */
    step.scale = 1 / (float)(step.rule == RULE_ADAM ? training->batches.size : rows);
    step.taken = training->taken;
    for (const Part *part = training->parts; part < training->parts + training->part_count;
         part++) {
        ptrdiff_t at = part->first;
        Learner some = {part[1].first - at, all->weights + at, all->first + at, all->second + at};
        step.rate = part->rate * schedule(training);
        learner_step(&some, training->gradient + at, &step);
    }
}

static bool learn_online(Training *training, Batch *batch)
{
    Learner learner = training->learner;
    learner.weights = training->weights;
    return online_learn(&training->online, &training->pass, &learner, batch,
                        &training->configuration.step, training->tallies);
}

static bool learn_at_once(Training *training, Batch *batch)
{
    float *weights = training->learner.weights;
    present(training, training->weights, batch, training->gradient + (training->weights - weights));
    if (pass_abandons(&training->pass, 0))
        return false;
    if (training->configuration.lbfgs)
        lbfgs_step(&training->lbfgs, weights, training->gradient, training->tallies);
    else
        update(training, batch->count);
    return true;
}

int training_step(Training *training)
{
    BatchOrder before = training->batches.order;
    Batch *batch = batches_next(&training->batches, training->configuration.noise);
    if (!(training->online.weights ? learn_online : learn_at_once)(training, batch)) {
        training->batches.order = before;
        return 0;
    }
    /* The last move of L-BFGS is untried, and may have overshot. */
    if (++training->taken == training->steps && training->configuration.lbfgs)
        COPY(training->learner.weights, training->lbfgs.lowest, training->learner.size);
    return batch->count;
}

int training_lowest_loss(Training *training, const float *weights, Batch *batch)
{
    int best = 0;
    training->pass.weighs_loss = true;
    present(training, weights, batch, NULL);
    training->pass.weighs_loss = training->configuration.lbfgs;
    for (int net = 1; net < training->nets; net++)
        if (training->tallies[net].loss < training->tallies[best].loss)
            best = net;
    return best;
}

Net noisy_fit(const Configuration *configuration, const Problem *problem, const Net *start, Rng rng)
{
    InputKind input = problem->patterns.input;
    Training training = training_new(configuration, problem);
    if (start)
        net_to_weights(start, &training.shape, input, training.weights, 1);
    else
        configuration_init(configuration, problem, &rng, training.weights, training.nets);
    training_restart(&training, rng);
    while (training.taken < training.steps)
        training_step(&training);
    Batch rows = batch_new(&problem->patterns, &training.shape, TILE_PATTERNS);
    batch_range(&rows, 0, trainable_patterns(problem));
    int best = training.nets > 1 ? training_lowest_loss(&training, training.weights, &rows) : 0;
    Shape plain = problem->shape;
    plain.hidden = training.shape.hidden;
    Net net = net_new(&plain);
    net_from_weights(&net, &training.shape, input, training.weights + best, training.nets);
    batch_free(&rows);
    training_free(&training);
    return net;
}

/* A running mean of the weights, which is validated in their place, and the best so far. */
typedef struct {
    Stopping *stopping;
    Batch rows;
    float *mean, *best, *outputs;
    int samples;
    double lowest; /* the best one's loss */
    int64_t best_at;
} EarlyStop;

/* The mean reaches back over about a fifth of the steps so far. */
static void add_to_mean(float *restrict mean, const float *restrict weights, ptrdiff_t count,
                        int samples)
{
    float share = MIN(1, 5 / (float)samples);
    for (ptrdiff_t i = 0; i < count; i += LANES)
        for (int l = 0; l < LANES; l++)
            mean[i + l] += share * (weights[i + l] - mean[i + l]);
}

static void validate(EarlyStop *stop, Training *training)
{
    training->deep.head.outputs = stop->outputs;
    present(training, stop->mean, &stop->rows, NULL);
    training->deep.head.outputs = NULL;
    double loss = stopping_note(stop->stopping, stop->outputs);
    if (!(loss < stop->lowest))
        return;
    stop->lowest = loss;
    stop->best_at = training->taken;
    COPY(stop->best, stop->mean, training->learner.size);
}

/* A target that the inputs explain well has little noise to guard against. */
static void regularise(Training *training, const Configuration *full, float unexplained)
{
    float share = unexplained * sqrtf(unexplained);
    training->configuration.noise.along = full->noise.along * share;
    training->configuration.noise.around = full->noise.around * share;
    training->configuration.step.decay = full->step.decay * share;
}

float *noisy_fit_stopping(const Configuration *configuration, const Problem *problem,
                          Stopping *stopping, Rng rng)
{
    Training training = training_new(configuration, problem);
    Patterns rows = dataset_patterns(stopping->rows);
    EarlyStop stop = {.stopping = stopping,
                      .rows = batch_new(&rows, &training.shape, rows.count),
                      .mean = NEW(float, training.learner.size),
                      .best = NEW(float, training.learner.size),
                      .outputs = NEW(float, rows.count *(ptrdiff_t)training.shape.outputs),
                      .lowest = INFINITY};
    batch_range(&stop.rows, 0, rows.count);
    configuration_init(configuration, problem, &rng, training.weights, 1);
    training_restart(&training, rng);
    int64_t interval = DIVIDE_UP(training.steps, VALIDATIONS), patience = PATIENCE * interval;
    for (int64_t left = training.steps - 1; left >= 0; left--) {
        training_step(&training);
        if (left % MEAN_INTERVAL == 0 || left % interval == 0)
            add_to_mean(stop.mean, training.learner.weights, training.learner.size, ++stop.samples);
        if (left % interval != 0)
            continue;
        validate(&stop, &training);
        progress_note((double)training.taken, (double)training.steps);
        if (training.taken - stop.best_at >= patience || stopping->flawless)
            break;
        regularise(&training, configuration, (float)MIN(stop.lowest / stopping->guess, 1));
    }
    batch_free(&stop.rows);
    free(stop.mean);
    free(stop.outputs);
    training_free(&training);
    return stop.best;
}
