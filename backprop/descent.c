#include "backprop/descent.h"

#include "backprop/epoch.h"
#include "backprop/init.h"
#include "backprop/lbfgs.h"
#include "backprop/stall.h"
#include "backprop/validation.h"
#include "base/memory.h"
#include "net/coding.h"

#include <math.h>

/* With no budget, a run ends after so many attempts, or so many idle epochs of a single one. */
enum { EXACT_ATTEMPTS = 2000, SMALL_TABLE_ATTEMPTS = 60, IDLE_EXACT = 20000, IDLE_NOISY = 200 };
enum { RATE_HALVED_AFTER = 2000, SAMPLE_A_WEIGHT = 4 };
/* Weights times patterns between questions to the watch: under a millisecond. */
enum { WORK_BETWEEN_ASKING = 1 << 22 };

struct Descent {
    const Choices *choices;
    const Task *task;
    Shape shape;
    Rng rng;
    Progress progress;
    Champion champion;

    /* The attempt. */
    Recipe recipe;
    Learner learner;
    Stall stall;
    float *kept; /* its best weights that the judge has not seen */
    double kept_loss;

    Pass pass;
    float *gradient, *trend;
    Workset sample; /* for updates on the whole set, or on a sample of it */
    Lbfgs lbfgs;
    Epoch epoch; /* for the others */
    Validator validator;
};

int descent_sample_size(const Choices *choices, const Problem *problem)
{
    return choices_take_turns(choices, problem) ? workset_size_for(problem, SAMPLE_A_WEIGHT) : 0;
}

static bool may_use_lbfgs_newton(const Choices *choices)
{
    return choices->method == METHOD_AUTO && choices->batch != 1;
}

double descent_bytes(const Choices *choices, const Problem *problem)
{
    int arrays = LEARNER_ARRAYS + 4 + (may_use_lbfgs_newton(choices) ? LBFGS_ARRAYS : 0);
    int patterns = descent_sample_size(choices, problem);
    return (double)shape_weights(&problem->shape) * arrays * sizeof(float) +
           pass_bytes(&problem->shape, 1) + workset_bytes(problem, patterns) +
           validator_bytes(problem);
}

static void follow_recipe(Descent *d)
{
    d->recipe = recipe_for(d->choices, d->task->problem, d->progress.restarts);
    d->pass.loss = d->recipe.loss;
    d->pass.weighs_loss = d->recipe.way.lbfgs;
    if (d->recipe.way.lbfgs && !d->lbfgs.lowest)
        d->lbfgs = lbfgs_new(d->learner.size, 1);
}

static void init_weights(Descent *d)
{
    const Patterns *patterns = &d->task->problem->patterns;
    float *weights = d->learner.weights;
    if (d->task->start && d->progress.restarts == 0) {
        net_to_training(d->task->start, patterns->input, weights, 1);
    } else if (d->recipe.way.start == START_SCATTERED) {
        init_scattered(&d->shape, patterns, &d->rng, weights, 1);
    } else if (d->recipe.way.start == START_ON_CHANCE) {
        init_staircase(&d->shape, patterns, NULL, &d->rng, weights, 1);
    } else {
        init_find_trend(&d->shape, &d->sample.batch, d->trend);
        d->progress.presentations += d->sample.batch.count;
        init_staircase(&d->shape, patterns, d->trend, &d->rng, weights, 1);
    }
}

static void begin_attempt(Descent *d)
{
    follow_recipe(d);
    if (d->progress.restarts == 0)
        workset_draw(&d->sample, trainable_patterns(d->task->problem), &d->rng);
    init_weights(d);
    learner_forget(&d->learner);
    lbfgs_forget(&d->lbfgs);
    stall_reset(&d->stall);
    COPY(d->kept, d->learner.weights, d->learner.size);
    d->kept_loss = INFINITY;
}

/* Judge the network that the judge holds. */
static double hear_verdict(Descent *d)
{
    validator_weigh(&d->validator, &d->champion, &d->sample, &d->rng);
    d->progress.presentations += d->validator.presentations;
    d->progress.solved = d->champion.solved;
    d->validator.presentations = 0;
    return d->validator.candidate.merit.error;
}

static double submit(Descent *d, const float *weights)
{
    validator_receive(&d->validator, weights, 1, ORIGIN_RANDOM);
    d->kept_loss = INFINITY;
    return hear_verdict(d);
}

static void descent_archive(Archive *archive, Descent *d)
{
    progress_archive(archive, &d->progress);
    champion_archive(archive, &d->champion);
    if (archive->reading)
        follow_recipe(d);
    archive_tag(archive, "attempt");
    archive_bits(archive, &d->rng.state);
    archive_large(archive, &d->recipe.step.taken, 0, INT64_MAX / 2);
    archive_double(archive, &d->kept_loss);
    archive_words(archive, d->kept, (size_t)d->learner.size);
    archive_words(archive, d->learner.weights, (size_t)(LEARNER_ARRAYS * d->learner.size));
    stall_archive(archive, &d->stall);
    workset_archive(archive, &d->sample);
    if (d->recipe.way.lbfgs)
        lbfgs_archive(archive, &d->lbfgs);
    if (d->choices->batch > 0)
        epoch_archive(archive, &d->epoch);
}

Descent *descent_open(const Choices *choices, const Task *task, Archive *saved)
{
    const Problem *problem = task->problem;
    int sample_size = descent_sample_size(choices, problem);
    Descent *d = NEW(Descent, 1);
    d->choices = choices;
    d->task = task;
    d->shape = training_shape(&problem->shape);
    d->rng = rng_seeded(task->seed);
    d->champion = champion_new(&problem->shape);
    d->learner = learner_new(shape_weights(&d->shape));
    d->gradient = NEW_ALIGNED(float, 2 * d->learner.size + d->shape.inputs);
    d->kept = d->gradient + d->learner.size;
    d->trend = d->kept + d->learner.size;
    d->pass = training_pass(task, &d->shape, 1);
    d->validator = validator_new(task, &d->shape, sample_size);
    Step step = recipe_for(choices, problem, 0).step;
    if (choices->batch > 0)
        d->epoch = epoch_new(&problem->patterns, &d->shape, trainable_patterns(problem),
                             choices->batch, &step);
    if (choices->batch == 0 || (may_use_lbfgs_newton(choices) && problem->held_back > 0))
        d->sample = workset_new(problem, &d->shape, sample_size);
    if (saved) {
        descent_archive(saved, d);
        return d;
    }
    begin_attempt(d);
    if (task->start) {
        COPY(d->validator.candidate.net.weights, task->start->weights, shape_weights(&d->shape));
        hear_verdict(d);
    }
    return d;
}

void descent_save(void *run, Bytes *text)
{
    Archive archive = archive_writer(text);
    descent_archive(&archive, run);
}

void descent_close(void *run)
{
    Descent *d = run;
    net_free(&d->champion.net);
    learner_free(&d->learner);
    free(d->gradient);
    pass_free(&d->pass);
    validator_free(&d->validator);
    epoch_free(&d->epoch);
    workset_free(&d->sample);
    lbfgs_free(&d->lbfgs);
    free(d);
}

/* The run may go on afterwards, so this leaves no mark on it. */
void descent_best(void *run, Net *net)
{
    Descent *d = run;
    Champion best = d->champion;
    best.net = *net;
    COPY(net->weights, d->champion.net.weights, shape_weights(&net->shape));
    if (best.solved || (isinf(d->kept_loss) && !isinf(best.merit.error)))
        return;
    validator_receive(&d->validator, d->kept, 1, ORIGIN_RANDOM);
    if (isinf(best.merit.error))
        COPY(net->weights, d->validator.candidate.net.weights, shape_weights(&net->shape));
    else
        validator_challenge(&d->validator, &best);
}

/* Take note of how the present weights did. Returns whether that changed the sample. */
static bool review(Descent *d, Tally tally)
{
    const Problem *problem = d->task->problem;
    bool weighed = d->pass.weighs_loss || d->pass.loss == LOSS_MARGIN;
    double loss = weighed ? tally.loss : tally.error;
    if (problem->held_back > 0) {
        stall_note(&d->stall, submit(d, d->learner.weights), d->recipe.least_gain);
        return false;
    }
    stall_note(&d->stall, loss, d->recipe.least_gain);
    if (tally.wrong == 0 && solving_ends(problem)) {
        submit(d, d->learner.weights);
        if (d->sample.picks)
            stall_reset(&d->stall);
        return d->sample.picks;
    }
    loss = solving_ends(problem) ? tally.wrong + loss / (1 + loss) : loss;
    if (loss < d->kept_loss) {
        d->kept_loss = loss;
        COPY(d->kept, d->learner.weights, d->learner.size);
    }
    return false;
}

static void trace(const Descent *d, Watch *watch, Tally tally, int patterns)
{
    TraceRow row = {d->progress.steps, d->progress.restarts, d->progress.presentations,
                    tally.error / patterns / d->shape.outputs, tally.wrong};
    watch->trace(watch, &row);
}

static void end_epoch(Descent *d)
{
    const Problem *problem = d->task->problem;
    bool held = problem->held_back > 0;
    int patience = d->task->patience;
    if (!d->progress.solved && stall_outlasts(&d->stall, patience)) {
        if (!isinf(d->kept_loss))
            submit(d, d->kept);
        if (d->progress.solved)
            return;
        d->progress.restarts++;
        begin_attempt(d);
    }
    d->progress.exhausted =
        d->progress.restarts >= (held             ? NOISY_WAYS
                                 : problem->noisy ? SMALL_TABLE_ATTEMPTS
                                                  : EXACT_ATTEMPTS) ||
        (patience == 0 && stall_outlasts(&d->stall, held ? IDLE_NOISY : IDLE_EXACT)) ||
        work_is_spent(problem, &d->progress);
}

/* An epoch of one update. */
static void whole_epoch(Descent *d, Watch *watch)
{
    Batch *batch = &d->sample.batch;
    Tally tally;
    pass_run(&d->pass, d->learner.weights, batch, d->gradient, &tally);
    d->progress.presentations += batch->count;
    d->progress.steps++;
    if (watch->trace)
        trace(d, watch, pass_measure(&d->pass, d->learner.weights, batch, &tally), batch->count);
    if (review(d, tally)) {
        lbfgs_interrupt(&d->lbfgs);
    } else if (d->recipe.way.lbfgs) {
        lbfgs_step(&d->lbfgs, d->learner.weights, d->gradient, &tally);
    } else {
        d->recipe.step.scale = 1 / (float)batch->count;
        learner_step(&d->learner, d->gradient, &d->recipe.step);
        d->recipe.step.taken++;
    }
    end_epoch(d);
}

/* Part of an epoch of many updates. */
static void part_of_epoch(Descent *d, Watch *watch)
{
    Epoch *epoch = &d->epoch;
    if (epoch->done == 0)
        epoch_begin(epoch, rng_next(&d->rng));
    /* On noisy rows, auto takes ever smaller steps, or the noise in them would never die down. */
    if (d->choices->method == METHOD_AUTO && d->task->problem->held_back > 0)
        d->recipe.step.rate =
            (float)d->choices->rate / (1 + (float)d->recipe.step.taken / RATE_HALVED_AFTER);
    d->progress.presentations +=
        epoch_advance(epoch, &d->pass, &d->learner, d->gradient, &d->recipe);
    if (epoch->done > 0)
        return;
    d->progress.steps++;
    if (watch->trace)
        trace(d, watch, epoch->tally, epoch->walk.count);
    review(d, epoch->tally);
    end_epoch(d);
}

Progress descent_train(void *run, Watch *watch)
{
    Descent *d = run;
    Progress *progress = &d->progress;
    int64_t interval = WORK_BETWEEN_ASKING / (shape_weights(&d->shape) + 1000);
    int64_t asked_at = progress->presentations;
    while (!watch_is_over(watch, progress)) {
        if (d->choices->batch == 0 || d->recipe.way.lbfgs)
            whole_epoch(d, watch);
        else
            part_of_epoch(d, watch);
        if (progress->presentations - asked_at > interval) {
            asked_at = progress->presentations;
            if (watch->wants_pause(watch))
                break;
        }
    }
    return *progress;
}
