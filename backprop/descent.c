#include "backprop/descent.h"

#include "backprop/epoch.h"
#include "base/memory.h"

/* With no budget, a run ends after so many attempts, or so many idle epochs of a single one. */
enum { ATTEMPT_LIMIT = 2000, IDLE_LIMIT = 20000 };

/* A sweep can be long, so it is a stage of its own, which a run can leave and resume. */
typedef enum { STAGE_TRAINING, STAGE_SWEEP, STAGE_LAST_SWEEP } Stage;

typedef struct {
    const Choices *choices;
    const Task *task;
    Progress progress;
    Stage stage;
    Attempt attempt;
    Epoch epoch; /* for updates on less than the whole set */
    float *kept; /* the attempt's best weights since its last sweep */
    Merit kept_merit;
    Champion champion;
    Validator validator;
    Pause pause;
    Origin origin; /* of the network that descent_best gave */
} Descent;

double descent_bytes(const Choices *choices, const Problem *problem)
{
    double picks = MIN(choices->batch, problem->patterns.count);
    return attempt_bytes(choices, problem) + picks * sizeof(int32_t) + validator_bytes(problem) +
           2.0 * shape_weights(&problem->shape) * sizeof(float);
}

static void descent_archive(Archive *archive, Descent *d)
{
    int stage = (int)d->stage;
    progress_archive(archive, &d->progress);
    champion_archive(archive, &d->champion);
    archive_tag(archive, "descent");
    archive_int(archive, &stage, STAGE_TRAINING, STAGE_LAST_SWEEP);
    archive_double(archive, &d->kept_merit.wrong);
    archive_double(archive, &d->kept_merit.error);
    archive_words(archive, d->kept, (size_t)d->attempt.learner.size);
    attempt_archive(archive, &d->attempt);
    if (d->choices->batch > 0)
        epoch_archive(archive, &d->epoch);
    d->stage = (Stage)stage;
}

static void keep_weights(Descent *d, Merit merit)
{
    COPY(d->kept, d->attempt.learner.weights, d->attempt.learner.size);
    d->kept_merit = merit;
}

static void begin_attempt(Descent *d)
{
    d->progress.presentations += attempt_begin(&d->attempt, d->progress.restarts);
    keep_weights(d, MERIT_WORST);
}

void *descent_open(const Choices *choices, const Task *task, Team *ranks, Archive *saved)
{
    const Problem *problem = task->problem;
    Descent *d = NEW(Descent, 1);
    *d = (Descent){.choices = choices,
                   .task = task,
                   .attempt = attempt_new(choices, task, &d->pause),
                   .champion = champion_new(&problem->shape),
                   .validator = validator_new(task, &choices->method.shape,
                                              attempt_most_quota(choices, problem), &d->pause),
                   .pause = {.ranks = ranks}};
    d->kept = NEW(float, d->attempt.learner.size);
    if (choices->batch > 0)
        d->epoch = epoch_new(&problem->patterns, &d->attempt.pass, choices->batch, choices->rule);
    if (saved) {
        descent_archive(saved, d);
    } else {
        begin_attempt(d);
        d->stage = task->start ? STAGE_SWEEP : STAGE_TRAINING;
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
    attempt_free(&d->attempt);
    epoch_free(&d->epoch);
    net_free(&d->champion.net);
    validator_free(&d->validator);
    free(d->kept);
    free(d);
}

/* A saved network is taken as it is, since recoding it there and back would round it. */
static void receive(Descent *d, const float *weights)
{
    validator_receive(&d->validator, weights, 1, d->attempt.origin);
    if (d->task->start && d->progress.steps == 0 && d->epoch.done == 0)
        COPY(d->validator.candidate.net.weights, d->task->start->weights,
             shape_weights(&d->task->start->shape));
}

/* The run may go on afterwards, so this leaves no mark on it. */
void descent_best(void *run, Net *net)
{
    Descent *d = run;
    Champion best = d->champion;
    bool has_kept = d->stage != STAGE_TRAINING || isfinite(d->kept_merit.wrong);
    best.net = *net;
    COPY(net->weights, d->champion.net.weights, shape_weights(&net->shape));
    if (!best.solved && !d->choices->method.textbook && has_kept) {
        receive(d, d->kept);
        validator_challenge(&d->validator, &best);
    }
    if (!best.solved) {
        receive(d, d->attempt.learner.weights);
        validator_challenge(&d->validator, &best);
    }
    d->origin = isinf(best.merit.wrong) ? d->attempt.origin : best.origin;
}

Origin descent_origin(void *run)
{
    return ((Descent *)run)->origin;
}

/* Validate the kept weights. Then the sample takes in what they get wrong, or the attempt ends. */
static void sweep(Descent *d)
{
    Attempt *attempt = &d->attempt;
    Validator *validator = &d->validator;
    Rng rng = attempt->rng;
    validator->presentations = 0;
    attempt_aim_sweep(attempt, validator);
    receive(d, d->kept);
    if (!validator_weigh(validator, &d->champion, NULL, &rng))
        return;
    attempt->rng = rng;
    d->progress.presentations += validator->presentations;
    d->progress.solved = d->champion.solved;
    d->kept_merit = MERIT_WORST;
    if (!d->progress.solved && d->stage == STAGE_LAST_SWEEP) {
        d->progress.restarts++;
        d->progress.exhausted |= d->progress.restarts >= ATTEMPT_LIMIT;
        begin_attempt(d);
    } else if (!d->progress.solved) {
        attempt_admit(attempt, validator);
        /* The textbook ends with the weights that it has reached, and not with an earlier best. */
        if (d->choices->method.textbook && d->progress.restarts == 0)
            d->champion.merit = MERIT_WORST;
    }
    d->stage = STAGE_TRAINING;
}

static void count_epoch(Descent *d, Watch *watch, Tally tally, int patterns)
{
    Progress *progress = &d->progress;
    progress->steps++;
    if (!watch->trace)
        return;
    TraceRow row = {.step = progress->steps,
                    .restarts = progress->restarts,
                    .presentations = progress->presentations,
                    .error = tally.error / patterns / d->task->problem->shape.outputs,
                    .wrong = tally.wrong};
    watch->trace(watch, &row);
}

static void review(Descent *d, Tally tally)
{
    Merit merit = {tally.wrong, d->attempt.pass.loss == LOSS_MARGIN ? tally.loss : tally.error};
    attempt_note(&d->attempt, &tally);
    if (merit_beats(merit, d->kept_merit) || tally.wrong == 0)
        keep_weights(d, merit);
    if (tally.wrong == 0)
        d->stage = STAGE_SWEEP;
}

static void end_epoch(Descent *d)
{
    if (d->stage == STAGE_TRAINING && attempt_gives_up(&d->attempt))
        d->stage = STAGE_LAST_SWEEP;
    d->progress.exhausted |=
        (d->task->patience == 0 && stall_outlasts(&d->attempt.stall, IDLE_LIMIT)) ||
        work_is_spent(d->task->problem, &d->progress);
}

/* An epoch of one update. */
static void whole_epoch(Descent *d, Watch *watch)
{
    Attempt *attempt = &d->attempt;
    Batch *batch = &attempt->sample.batch;
    Tally tally = attempt_present(attempt);
    if (watch->trace)
        pass_measure(&attempt->pass, attempt->learner.weights, batch, &tally);
    if (d->pause.leaving)
        return;
    d->progress.presentations += batch->count;
    count_epoch(d, watch, tally, batch->count);
    review(d, tally);
    if (tally.wrong > 0)
        attempt_update(attempt, &tally);
    if (attempt_wants_patterns(attempt, &tally)) {
        keep_weights(d, MERIT_WORST);
        d->stage = STAGE_SWEEP;
    }
    end_epoch(d);
}

/* Part of an epoch of many updates. */
static void part_of_epoch(Descent *d, Watch *watch)
{
    Attempt *attempt = &d->attempt;
    Epoch *epoch = &d->epoch;
    Rng rng = attempt->rng;
    if (epoch->done == 0)
        epoch_begin(epoch, rng_next(&rng));
    int taken =
        epoch_advance(epoch, &attempt->pass, &attempt->learner, attempt->gradient, &attempt->step);
    if (d->pause.leaving)
        return;
    attempt->rng = rng;
    d->progress.presentations += taken;
    if (epoch->done > 0)
        return;
    count_epoch(d, watch, epoch->tally, epoch->walk.count);
    review(d, epoch->tally);
    end_epoch(d);
}

Progress descent_train(void *run, Watch *watch)
{
    Descent *d = run;
    Progress *progress = &d->progress;
    /* Even the smallest network costs something a pattern. */
    int64_t pattern_work = shape_weights(&d->task->problem->shape) + 1000;
    pause_reset(&d->pause, watch);
    /* Opening a huge network has taken a while. */
    pause_abandons(&d->pause, pattern_work);
    while (d->stage == STAGE_TRAINING ? !d->pause.wanted && !watch_is_over(watch, progress)
                                      : !d->pause.leaving) {
        int64_t before = progress->presentations;
        if (d->stage != STAGE_TRAINING)
            sweep(d);
        else if (d->choices->batch == 0)
            whole_epoch(d, watch);
        else
            part_of_epoch(d, watch);
        pause_abandons(&d->pause, (progress->presentations - before) * pattern_work);
    }
    progress->error = champion_swept_error(&d->champion, d->task->problem);
    return *progress;
}
