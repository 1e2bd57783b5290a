#include "backprop/noisy_run.h"

#include "backprop/noisy.h"
#include "backprop/stall.h"
#include "backprop/validation.h"
#include "base/memory.h"
#include "net/coding.h"

#include <math.h>

/* With no budget, a run ends after so many rounds of attempts, or so many idle epochs of one. */
enum { ROUNDS_UNVALIDATED = 3, NAMED_ATTEMPTS = 4, IDLE_EPOCHS = 200, IDLE_UNVALIDATED = 20000 };
/* Each round is twice as long as the last, up to a limit. */
enum { MOST_DOUBLINGS = 4, AUTO_PATIENCE = 1000 };

/* The share by which the error must fall to count as progress. */
#define LEAST_GAIN 0.001

typedef struct {
    const NoisyPlan *plan;
    const Task *task;
    Progress progress;
    Rng rng;
    Champion champion;
    Validator validator;
    Pause pause;
    Batch deciding; /* the rows that choose among networks side by side */
    float *widened;

    /* The attempt. */
    bool from_saved;
    Training training;
    Stall stall;
    Tally epoch[LANES];  /* of its rows so far, as each was met */
    bool validation_due; /* of that epoch, or of the saved network: a run can leave and resume it */
} Run;

static Configuration configuration_of(const Run *run)
{
    const NoisyPlan *plan = run->plan;
    int64_t attempt = run->progress.restarts, round = attempt / plan->configurations.count;
    Configuration configuration = plan->configurations.each[attempt % plan->configurations.count];
    configuration.length *= 1 << MIN(round, MOST_DOUBLINGS);
    configuration.restarts &= !run->from_saved;
    if (!plan->method->automatic && plan->method->starts == STARTS_MIXED)
        configuration.init = attempt % 2 ? configuration.init : INIT_ALIGNED;
    return configuration;
}

static void prepare_attempt(Run *run)
{
    Configuration configuration = configuration_of(run);
    training_free(&run->training);
    run->training = training_new(&configuration, run->task->problem);
    run->training.pass.tolerance = run->validator.pass.tolerance =
        tolerance_as_float(run->task->tolerance);
    pause_within(&run->pause, &run->training.pass);
}

static void begin_attempt(Run *run)
{
    const Task *task = run->task;
    Training *training = &run->training;
    run->from_saved = task->start && run->progress.restarts == 0;
    prepare_attempt(run);
    if (run->from_saved)
        net_to_weights(task->start, &training->shape, task->problem->patterns.input,
                       training->weights, 1);
    else
        configuration_init(&training->configuration, task->problem, &run->rng, training->weights,
                           training->nets);
    training_restart(training, rng_seeded(rng_next(&run->rng)));
    stall_reset(&run->stall);
}

static bool is_as_saved(const Run *run)
{
    return run->task->start && run->progress.steps == 0 && run->training.taken == 0;
}

/* Hand over one of the networks. Units that a narrow one lacks have weights of 0. */
static void submit(Run *run, int net)
{
    const Training *training = &run->training;
    const Shape *narrow = &training->shape, *wide = &run->validator.shape;
    const float *from = training->weights + net;
    float *to = run->widened;
    CLEAR(to, shape_weights(wide));
    for (ptrdiff_t i = 0; i < shape_second_layer(narrow); i++, from += training->nets)
        to[i] = *from;
    for (ptrdiff_t k = 0; k < shape_width(narrow); k++)
        for (int j = 0; j < shape_fan_in(narrow); j++, from += training->nets)
            to[shape_second_layer(wide) + k * shape_fan_in(wide) + j] = *from;
    for (int i = shape_attractors(wide); i < shape_weights(wide); i++, from += training->nets)
        to[i] = *from;
    bool aligned = configuration_aligns(&training->configuration, net);
    validator_receive(&run->validator, to, 1,
                      run->from_saved ? ORIGIN_SAVED
                      : aligned       ? ORIGIN_STAIRCASE
                                      : ORIGIN_RANDOM);
    /* Recoding it there and back has rounded it. */
    if (is_as_saved(run))
        COPY(run->validator.candidate.net.weights, run->task->start->weights, shape_weights(wide));
}

static void run_archive(Archive *archive, Run *run)
{
    progress_archive(archive, &run->progress);
    champion_archive(archive, &run->champion);
    archive_tag(archive, "attempt");
    archive_bool(archive, &run->from_saved);
    archive_bits(archive, &run->rng.state);
    if (archive->reading)
        prepare_attempt(run);
    for (int net = 0; net < run->training.nets; net++) {
        archive_double(archive, &run->epoch[net].error);
        archive_int(archive, &run->epoch[net].wrong, 0, run->task->problem->patterns.count);
    }
    stall_archive(archive, &run->stall);
    training_archive(archive, &run->training);
    if (archive->reading)
        run->validation_due = archive->at < archive->end;
    if (run->validation_due)
        archive_tag(archive, "validation-due");
}

void *noisy_open(const NoisyPlan *plan, const Task *task, Team *ranks, Archive *saved)
{
    const Problem *problem = task->problem;
    const Shape *shape = &plan->method->shape;
    Run *run = NEW(Run, 1);
    *run = (Run){.plan = plan,
                 .task = task,
                 .rng = rng_seeded(task->seed),
                 .champion = champion_new(&problem->shape),
                 .validator = validator_new(task, shape, 0, &run->pause),
                 .pause = {.ranks = ranks},
                 .deciding = batch_new(&problem->patterns, shape, TILE_PATTERNS),
                 .widened = NEW(float, shape_weights(shape))};
    int count = problem->held_back ? problem->held_back : problem->patterns.count;
    batch_range(&run->deciding, problem->patterns.count - count, count);
    if (saved) {
        run_archive(saved, run);
    } else {
        begin_attempt(run);
        run->validation_due = task->start;
    }
    return run;
}

static void save(void *run, Bytes *text)
{
    Archive archive = archive_writer(text);
    run_archive(&archive, run);
}

static void best(void *context, Net *net)
{
    Run *run = context;
    bool validated = run->champion.solved || isfinite(run->champion.merit.error);
    if (!validated)
        submit(run, 0);
    const Champion *champion = validated ? &run->champion : &run->validator.candidate;
    COPY(net->weights, champion->net.weights, shape_weights(&net->shape));
    run->champion.origin = champion->origin;
}

static Origin origin(void *run)
{
    return ((Run *)run)->champion.origin;
}

static void close_run(void *context)
{
    Run *run = context;
    net_free(&run->champion.net);
    validator_free(&run->validator);
    batch_free(&run->deciding);
    training_free(&run->training);
    free(run->widened);
    free(run);
}

static bool is_exhausted(const Run *run)
{
    const Problem *problem = run->task->problem;
    int attempts = run->plan->method->automatic ? run->plan->configurations.count : NAMED_ATTEMPTS;
    return run->progress.restarts >= attempts * (problem->held_back ? 1 : ROUNDS_UNVALIDATED) ||
           (run->task->patience == 0 &&
            stall_outlasts(&run->stall, problem->held_back ? IDLE_EPOCHS : IDLE_UNVALIDATED)) ||
           work_is_spent(problem, &run->progress);
}

static void trace(const Run *run, Watch *watch, Tally tally)
{
    const Problem *problem = run->task->problem;
    TraceRow row = {.step = run->progress.steps,
                    .restarts = run->progress.restarts,
                    .presentations = run->progress.presentations,
                    .error = tally.error / trainable_patterns(problem) / problem->shape.outputs,
                    .wrong = tally.wrong};
    watch->trace(watch, &row);
}

static void end_epoch(Run *run, Watch *watch, int net)
{
    Training *training = &run->training;
    int held_back = run->task->problem->held_back;
    stall_note(&run->stall, run->validator.candidate.merit.error, LEAST_GAIN);
    run->progress.steps++;
    if (watch->trace)
        trace(run, watch, run->epoch[net]);
    CLEAR(run->epoch, LANES);
    bool finished = training->taken == training->steps;
    if (finished && run->task->patience == 0) {
        training_restart(training, training->batches.order.rng);
    } else if (!run->progress.solved &&
               (finished || stall_outlasts(&run->stall, run->task->patience))) {
        /* Among so many epochs, some would beat the first attempt on a few rows by chance. */
        if (run->progress.restarts++ == 0 && held_back > 1)
            run->champion.merit.error *= 1 - 1 / sqrt(held_back);
        begin_attempt(run);
    }
    run->progress.exhausted = is_exhausted(run);
}

/* Let the best of the networks side by side challenge the champion. */
static void validate(Run *run, Watch *watch)
{
    Training *training = &run->training;
    Validator *validator = &run->validator;
    int net = 0;
    validator->presentations = 0;
    if (training->nets > 1) {
        net = training_lowest_loss(training, training->weights, &run->deciding);
        validator->presentations = (int64_t)training->nets * run->deciding.count;
    }
    submit(run, net);
    if (run->pause.leaving || !validator_weigh(validator, &run->champion, NULL, &run->rng))
        return;
    run->validation_due = false;
    run->progress.presentations += validator->presentations;
    run->progress.solved = run->champion.solved;
    if (!is_as_saved(run))
        end_epoch(run, watch, net);
}

static void take_step(Run *run)
{
    Training *training = &run->training;
    int64_t presented = (int64_t)training_step(training) * training->nets;
    if (presented == 0)
        return;
    run->progress.presentations += presented;
    for (int net = 0; net < training->nets; net++) {
        run->epoch[net].error += training->tallies[net].error;
        run->epoch[net].wrong += training->tallies[net].wrong;
    }
    run->validation_due = training->batches.order.left == 0;
    /* The pass has counted its own work, but not the update, nor the packing of the rows. */
    pause_abandons(&run->pause, (int64_t)LANES * shape_weights(&training->shape) + 100 * presented);
}

static Progress train(void *context, Watch *watch)
{
    Run *run = context;
    pause_reset(&run->pause, watch);
    /* A saved network is validated even if no step is allowed. */
    if (run->validation_due && is_as_saved(run))
        validate(run, watch);
    while (!watch_is_over(watch, &run->progress) && !run->pause.wanted) {
        if (run->validation_due)
            validate(run, watch);
        else
            take_step(run);
    }
    return run->progress;
}

static double usual_rate(const NoisyPlan *plan)
{
    static const double rates[][2] = {
        [RULE_SGD] = {0.05, 0.003}, [RULE_RPROP] = {0.03, 0.03}, [RULE_ADAM] = {0.01, 0.001}};
    /* The squared error of a sigmoid has gentle slopes. */
    bool flat = plan->rule == RULE_SGD && plan->method->loss == LOSS_SQUARED &&
                plan->method->shape.head == HEAD_SIGMOID;
    return rates[plan->rule][*plan->batch == 1] * (flat ? 10 : 1);
}

static void settle_named_rule(const NoisyPlan *plan, const Problem *problem)
{
    if (*plan->batch < 0)
        *plan->batch = plan->rule == RULE_RPROP || problem->held_back == 0 ? 0 : LEAST_BATCH;
    if (*plan->rate < 0)
        *plan->rate = usual_rate(plan);
    if (*plan->momentum < 0)
        *plan->momentum = 0.9;
}

/* What the user has chosen holds for every configuration. */
static void follow_options(const NoisyPlan *plan, Configuration *configuration, int rows)
{
    /* Validation can tell which direction of a staircase leaves out no step. */
    configuration->restarts |=
        configuration->init == INIT_ALIGNED && plan->method->starts == STARTS_MIXED;
    if (*plan->batch >= 0) {
        configuration->batch = *plan->batch ? *plan->batch : rows;
        configuration->lbfgs &= configuration->batch >= rows;
    }
    if (*plan->rate >= 0)
        configuration->step.rate = configuration->hidden_rate = (float)*plan->rate;
    if (*plan->momentum >= 0)
        configuration->step.momentum = (float)*plan->momentum;
}

static void describe(const NoisyPlan *plan, const Problem *problem, Bytes *text)
{
    if (plan->method->automatic)
        bytes_printf(text, "backpropagation in %d configurations in turn",
                     plan->configurations.count);
    else
        bytes_printf(text, "backpropagation by %s",
                     (const char *[]){"sgd", "rprop", "adam"}[plan->rule]);
    if (*plan->batch > 1)
        bytes_printf(text, ", in batches of %d", *plan->batch);
    else if (*plan->batch >= 0)
        bytes_puts(text, *plan->batch ? ", online" : ", on the whole set");
    if (problem->held_back > 0)
        bytes_printf(text, ", keeping the best on %d rows held back", problem->held_back);
}

void noisy_settle(NoisyPlan *plan, Trainer *trainer, Task *task)
{
    const Problem *problem = task->problem;
    bool automatic = plan->method->automatic;
    Configurations *list = &plan->configurations;
    double most_bytes = 0;
    if (!automatic)
        settle_named_rule(plan, problem);
    *list = configurations_by_method(problem, FREE_UNITS, plan->method, plan->rule);
    for (Configuration *each = list->each; each < list->each + list->count; each++) {
        follow_options(plan, each, trainable_patterns(problem));
        if (automatic)
            *each = configuration_for_final_fit(*each, trainable_patterns(problem));
        most_bytes = MAX(most_bytes, training_bytes(each, problem));
    }
    if (task->patience < 0)
        task->patience = automatic ? AUTO_PATIENCE : 0;
    describe(plan, problem, &trainer->description);
    trainer->most_ranks = 1;
    trainer->bytes = most_bytes + validator_bytes(problem);
    trainer->train = train;
    trainer->save = save;
    trainer->best = best;
    trainer->origin = origin;
    trainer->close = close_run;
}
