#include "backprop/attempt.h"

#include "backprop/escape.h"
#include "backprop/init.h"
#include "base/memory.h"
#include "net/coding.h"

#include <math.h>

/* The usual values of a way, in the order of Way. */
static const struct {
    double gain;  /* the share by which the loss must fall to count as progress */
    double quota; /* of wrong patterns for a sweep to find, as a share of the sample */
    int reach;    /* after so many samples' worth of patterns, any that it has found will do */
} ways[] = {{0.03, 0.125, 32}, {0.03, 0.125, 32}, {0.1, 0.375, 1}, {0.02, 0.125, 32}};

enum { LEAST_SAMPLE = 64, MOST_SAMPLE = 1 << 22, MOST_SURVEY = 1 << 16, LEAST_REDRAWS = 20 };

/* The size of an attempt's first sample, if it has one: all the patterns unless they are many. */
static int sample_size(const Problem *problem, Way way)
{
    double weights = shape_weights(&problem->shape), count = problem->patterns.count;
    double size = way == WAY_ESCAPE ? 1.2 * weights / sqrt(problem->shape.outputs) : 4 * weights;
    size = LANES * ceil(CLAMP(size, LEAST_SAMPLE, MOST_SAMPLE) / LANES);
    return (int)((way == WAY_ESCAPE ? 1.25 : 3) * size <= count ? size : count);
}

double attempt_bytes(const Choices *choices, const Problem *problem)
{
    int arrays = LEARNER_ARRAYS + 1 + (choices->varies ? LBFGS_ARRAYS : 0);
    return (double)shape_weights(&problem->shape) * arrays * sizeof(float) +
           pass_bytes(&problem->shape, 1) + sample_bytes(problem, choices->varies);
}

Attempt attempt_new(const Choices *choices, const Task *task, Pause *pause)
{
    const Shape *shape = &choices->method.shape;
    Attempt attempt = {.choices = choices,
                       .task = task,
                       .rng = rng_seeded(task->seed),
                       .learner = learner_new(shape_weights(shape)),
                       .sample = {.problem = task->problem, .shape = shape},
                       .pass = method_pass(&choices->method, task->tolerance, 1)};
    pause_within(pause, &attempt.pass);
    attempt.margin = attempt.pass.margin;
    attempt.gradient = NEW_ALIGNED(float, attempt.learner.size + shape->inputs);
    attempt.trend = attempt.gradient + attempt.learner.size;
    return attempt;
}

void attempt_free(Attempt *attempt)
{
    learner_free(&attempt->learner);
    lbfgs_free(&attempt->lbfgs);
    sample_free(&attempt->sample);
    pass_free(&attempt->pass);
    free(attempt->gradient);
}

static bool by_lbfgs(const Attempt *a)
{
    return a->way == WAY_LBFGS || a->way == WAY_POLISH;
}

void attempt_take_way(Attempt *a, Way way)
{
    const Choices *choices = a->choices;
    if (a->step.taken > 0) /* to clear a huge learner takes a while */
        learner_forget(&a->learner);
    a->way = way;
    a->step = way >= WAY_ESCAPE ? escape_step(&choices->method.shape, choices->rate)
                                : (Step){.rule = choices->rule, .rate = (float)choices->rate};
    a->step.momentum = (float)choices->momentum;
    a->pass.margin = a->margin + way_margin(way);
    a->pass.weighs_loss = by_lbfgs(a);
    if (by_lbfgs(a) && !a->lbfgs.lowest)
        a->lbfgs = lbfgs_new(a->learner.size, 1);
    lbfgs_forget(&a->lbfgs);
    stall_reset(&a->stall);
}

void attempt_archive(Archive *archive, Attempt *a)
{
    int way = (int)a->way;
    archive_tag(archive, "attempt");
    archive_int(archive, &way, WAY_RULE, a->choices->escapes ? WAY_POLISH : WAY_LBFGS);
    origin_archive(archive, &a->origin);
    if (archive->reading)
        attempt_take_way(a, (Way)way);
    archive_bits(archive, &a->rng.state);
    archive_large(archive, &a->number, 0, INT64_MAX / 2);
    archive_large(archive, &a->step.taken, 0, INT64_MAX / 2);
    for (int i = 0; i < LENGTH(a->spent); i++) {
        archive_large(archive, &a->spent[i].attempts, 0, INT64_MAX / 16);
        archive_large(archive, &a->spent[i].updates, 0, INT64_MAX / 16);
    }
    archive_int(archive, &a->redraws, 0, INT32_MAX / 2);
    archive_double(archive, &a->share_wrong);
    archive_words(archive, a->learner.weights, (size_t)(LEARNER_ARRAYS * a->learner.size));
    stall_archive(archive, &a->stall);
    if (a->choices->batch == 0)
        sample_archive(archive, &a->sample);
    if (by_lbfgs(a))
        lbfgs_archive(archive, &a->lbfgs);
}

/* Find a direction for a staircase, from a sample that an attempt by L-BFGS can go on with. */
static bool survey(Attempt *a)
{
    const Problem *problem = a->task->problem;
    const Shape *shape = &a->choices->method.shape;
    int enough = LANES * DIVIDE_UP(4 * shape_weights(shape) + LEAST_SAMPLE, LANES);
    int size = MIN(enough, MOST_SURVEY);
    sample_draw(&a->sample, MIN(size, sample_size(problem, WAY_LBFGS)), &a->rng);
    return init_survey(shape, &a->sample.batch, a->number > 0, &a->rng, a->trend);
}

/* Under start=mixed, staircases get 3/4 of the work where they are likely to suit, else 1/9. */
static bool starts_on_staircase(const Attempt *a, bool suits)
{
    if (a->choices->method.starts == STARTS_STAIRCASE)
        return true;
    if (!a->choices->escapes)
        return a->number % 3 != 2;
    int64_t theirs = a->spent[true].updates, others = a->spent[false].updates;
    return suits ? theirs <= 3 * others || a->number < 3 : 8 * theirs < others;
}

static Way choose_way(const Attempt *a)
{
    const Problem *problem = a->task->problem;
    if (!a->choices->varies)
        return WAY_RULE;
    if (a->origin == ORIGIN_STAIRCASE)
        return WAY_LBFGS;
    if (a->choices->escapes)
        return a->origin == ORIGIN_SAVED ? WAY_LBFGS : WAY_ESCAPE;
    if (staircase_fits(&a->choices->method.shape, &problem->patterns))
        return a->number % 6 == 5 ? WAY_RULE : WAY_LBFGS;
    return a->number % 3 == 1 ? WAY_LBFGS : WAY_RULE;
}

static void init_weights(Attempt *a)
{
    const Patterns *patterns = &a->task->problem->patterns;
    const Shape *shape = &a->choices->method.shape;
    float *weights = a->learner.weights;
    /* A trend can mislead, so now and then chance decides. */
    const float *trend = a->spent[true].attempts % 4 == 3 ? NULL : a->trend;
    if (a->origin == ORIGIN_SAVED)
        net_to_weights(a->task->start, shape, patterns->input, weights, 1);
    else if (a->origin == ORIGIN_STAIRCASE)
        init_staircase(shape, patterns, trend, &a->rng, weights, 1);
    else if (a->way == WAY_ESCAPE)
        escape_start(shape, &a->rng, weights, 1);
    else if (a->choices->method.textbook)
        init_uniform(shape, &a->rng, weights, 1);
    else
        init_scattered(shape, patterns, &a->rng, weights, 1);
}

int attempt_begin(Attempt *a, int64_t number)
{
    const Choices *choices = a->choices;
    int surveyed = 0;
    a->number = number;
    a->redraws = 0;
    a->share_wrong = 1;
    a->origin = a->task->start && number == 0 ? ORIGIN_SAVED : ORIGIN_RANDOM;
    if (a->origin == ORIGIN_RANDOM && choices->method.starts != STARTS_RANDOM) {
        a->origin = starts_on_staircase(a, survey(a)) ? ORIGIN_STAIRCASE : ORIGIN_RANDOM;
        surveyed = a->sample.batch.count;
    }
    attempt_take_way(a, choose_way(a));
    int size = choices->varies ? sample_size(a->task->problem, a->way) : 0;
    if (choices->batch == 0 && (size == 0 || size != surveyed))
        sample_draw(&a->sample, size, &a->rng);
    init_weights(a);
    a->spent[a->origin == ORIGIN_STAIRCASE].attempts++;
    return surveyed;
}

Tally attempt_present(Attempt *a)
{
    Tally tally;
    a->pass.misses = a->sample.misses;
    a->pass.emphasis = a->way == WAY_ESCAPE ? a->sample.emphasis : NULL;
    pass_run(&a->pass, a->learner.weights, &a->sample.batch, a->gradient, &tally);
    a->pass.misses = NULL;
    return tally;
}

void attempt_update(Attempt *a, const Tally *tally)
{
    int count = a->sample.batch.count;
    a->spent[a->origin == ORIGIN_STAIRCASE].updates++;
    if (by_lbfgs(a)) {
        lbfgs_step(&a->lbfgs, a->learner.weights, a->gradient, tally);
        return;
    }
    if (a->way == WAY_RULE)
        a->step.scale = 1 / (float)count;
    else if (a->sample.emphasis)
        escape_emphasise(a->sample.emphasis, a->sample.misses, count, a->pass.tolerance);
    learner_step(&a->learner, a->gradient, &a->step);
    a->step.taken++;
}

void attempt_take_back(Attempt *a)
{
    if (by_lbfgs(a) && a->lbfgs.under_way)
        COPY(a->learner.weights, a->lbfgs.lowest, a->learner.size);
}

/* Most attempts give up soon, but every second round is more patient, every fourth yet more. */
static int persistence(const Attempt *a)
{
    int64_t earlier = MAX(0, a->spent[a->origin == ORIGIN_STAIRCASE].attempts - 1);
    int64_t round = a->way >= WAY_ESCAPE ? earlier : earlier / 4;
    return __builtin_ctzll((uint64_t)round + 1);
}

void attempt_note(Attempt *a, const Tally *tally)
{
    double gain = a->choices->varies ? ways[a->way].gain : 0.01;
    for (int level = a->choices->varies ? persistence(a) : 0; level > 0; level--)
        gain /= 3;
    bool weighed = a->pass.weighs_loss || (a->pass.loss == LOSS_MARGIN && a->choices->batch == 0);
    stall_note(&a->stall, weighed ? tally->loss : tally->error, gain);
}

bool attempt_wants_patterns(const Attempt *a, const Tally *tally)
{
    return a->way == WAY_ESCAPE && tally->wrong <= a->sample.batch.count / 25 &&
           sample_can_grow(&a->sample);
}

bool attempt_gives_up(Attempt *a)
{
    const Shape *shape = &a->choices->method.shape;
    int64_t patience = a->task->patience;
    if (a->way >= WAY_ESCAPE)
        patience = MIN(DIVIDE_UP(patience, 2) * (1 + persistence(a)), INT32_MAX);
    if (!stall_outlasts(&a->stall, (int)patience))
        return false;
    /* What is nearly right may only need finer weights than long steps can find. */
    if (a->way == WAY_ESCAPE && a->share_wrong < 0.02) {
        attempt_take_way(a, WAY_POLISH);
        return false;
    }
    if (a->way < WAY_ESCAPE || a->redraws >= LEAST_REDRAWS + shape->hidden)
        return true;
    if (a->way == WAY_POLISH) {
        attempt_take_back(a);
        attempt_take_way(a, WAY_ESCAPE);
    }
    a->redraws++;
    escape_redraw_unit(shape, &a->rng, a->learner.weights, 1);
    stall_reset(&a->stall);
    return false;
}

int attempt_most_quota(const Choices *choices, const Problem *problem)
{
    return choices->varies ? sample_size(problem, WAY_LBFGS) / 2 : 0;
}

void attempt_aim_sweep(const Attempt *a, Validator *validator)
{
    int size = a->sample.picks ? a->sample.batch.count : 0;
    validator->quota = MIN((int)ceil(size * ways[a->way].quota), validator->sample_size);
    validator->enough = (int64_t)size * ways[a->way].reach;
}

void attempt_admit(Attempt *a, const Validator *validator)
{
    if (validator->found_count == 0)
        return;
    sample_admit(&a->sample, validator->found, validator->found_count, a->pass.tolerance, &a->rng);
    a->share_wrong = validator->candidate.merit.wrong;
    lbfgs_interrupt(&a->lbfgs);
    stall_reset(&a->stall);
}
