#include "run/worker.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/stop.h"
#include "run/pace.h"

#include <string.h>

/* Why a run pauses. */
enum { WHY_SIGNAL = 1, WHY_HALT = 2, WHY_TIME = 4, WHY_UPDATE = 8 };

enum { TRACE_BATCH_BYTES = 1 << 21 };

static const double poll_seconds = 2e-4; /* between looks at the farm */
static const double grace_seconds = 0.1; /* a run that may be this short is not worth moving */
static const double skew_seconds = 0.01; /* the first rank's clock is the one reported */

struct Worker {
    Watch watch; /* first, so that the trainer's calls lead back here */
    const Job *job;
    bool talkative;
    double born, update_due, poll_due;
    Bytes state_name; /* for messages about a damaged one */
    Net best, start;
    /* Of the assignment in hand. */
    Assignment assignment;
    const Farm *farm;
    Team *ranks;
    Bytes *result;
    bool halted;
    /* Of the run in hand. */
    Task task;
    void *run;
    Progress progress; /* the trainer's own counts, without the inherited ones */
    double opened;
    Update update;
};

static void put_part(const Bytes *part, Bytes *message)
{
    bytes_append(message, &part->size, sizeof part->size);
    bytes_append(message, part->data, part->size);
}

static size_t take(void *to, size_t size, const Bytes *message, size_t at)
{
    memcpy(to, message->data + at, size);
    return at + size;
}

static size_t view_part(Bytes *part, const Bytes *message, size_t at)
{
    at = take(&part->size, sizeof part->size, message, at);
    part->data = message->data + at;
    return at + part->size;
}

void assignment_pack(const Assignment *assignment, Bytes *message)
{
    bytes_append(message, assignment, offsetof(Assignment, start));
    put_part(&assignment->start, message);
    put_part(&assignment->state, message);
}

static Assignment assignment_unpack(const Bytes *message)
{
    Assignment assignment = {0};
    size_t at = take(&assignment, offsetof(Assignment, start), message, 0);
    view_part(&assignment.state, message, view_part(&assignment.start, message, at));
    return assignment;
}

static void update_pack(const Update *update, Bytes *message)
{
    bytes_append(message, update, offsetof(Update, best));
    put_part(&update->best, message);
    put_part(&update->state, message);
    put_part(&update->trace, message);
}

size_t update_unpack(Update *update, const Bytes *message, size_t at)
{
    at = take(update, offsetof(Update, best), message, at);
    at = view_part(&update->best, message, at);
    at = view_part(&update->state, message, at);
    return view_part(&update->trace, message, at);
}

static double run_seconds(const Worker *worker, double now)
{
    return worker->assignment.seconds + (now - worker->opened);
}

static bool out_of_time(const Job *job, double seconds)
{
    return job->budget.seconds >= 0 && seconds >= job->budget.seconds;
}

static bool has_update(const Worker *worker)
{
    return worker->job->checkpoint_path || worker->talkative || worker->result->size > 0;
}

/* Every rank watches the clock: one that paused alone would have to wait for the others. */
static unsigned own_reasons(Worker *worker, double now)
{
    bool first = worker->ranks->rank == 0;
    if (first && now >= worker->poll_due) {
        worker->halted = worker->job->team->halted(worker->job->team, worker->farm);
        worker->poll_due = now + poll_seconds;
    }
    unsigned why = stop_asked() ? WHY_SIGNAL : 0;
    if (worker->halted && now >= worker->opened + grace_seconds)
        why |= WHY_HALT;
    if (out_of_time(worker->job, run_seconds(worker, now) - (first ? 0 : skew_seconds)))
        why |= WHY_TIME;
    if ((now >= worker->update_due && has_update(worker)) ||
        worker->update.trace.size >= TRACE_BATCH_BYTES)
        why |= WHY_UPDATE;
    return why;
}

static bool wants_pause(Watch *watch)
{
    unsigned why = own_reasons((Worker *)watch, clock_seconds());
    watch->leaving = why & (WHY_SIGNAL | WHY_HALT | WHY_TIME);
    watch->out_of_time = why & WHY_TIME;
    return why != 0;
}

static void join_reasons(void *lower, const void *higher, size_t size)
{
    (void)size;
    *(unsigned *)lower |= *(const unsigned *)higher;
}

static unsigned agreed_reasons(Worker *worker, double now)
{
    unsigned why = own_reasons(worker, now);
    worker->ranks->merge_start(worker->ranks, &why, sizeof why, join_reasons);
    worker->ranks->finish(worker->ranks);
    return why;
}

static void keep_row(Watch *watch, const TraceRow *row)
{
    Worker *worker = (Worker *)watch;
    TimedRow timed = {*row, run_seconds(worker, clock_seconds())};
    const Progress *inherited = &worker->assignment.inherited;
    timed.row.step += inherited->steps;
    timed.row.restarts += inherited->restarts;
    timed.row.presentations += inherited->presentations;
    timed.row.evaluations += inherited->evaluations;
    if (worker->ranks->rank == 0)
        bytes_append(&worker->update.trace, &timed, sizeof timed);
}

Worker *worker_new(const Job *job, bool talkative)
{
    Worker *worker = NEW(Worker, 1);
    worker->watch = (Watch){.until_exhausted = job->budget.steps < 0 && job->budget.seconds < 0,
                            .wants_pause = wants_pause,
                            .trace = job->trace_path ? keep_row : NULL};
    worker->job = job;
    worker->talkative = talkative;
    worker->born = clock_seconds();
    worker->update_due = worker->born + pace_interval(0, 0);
    bytes_printf(&worker->state_name, "%s, in a run's state",
                 job->checkpoint_path ? job->checkpoint_path : "a message");
    worker->best = net_new(&job->problem.shape);
    return worker;
}

void worker_free(Worker *worker)
{
    bytes_free(&worker->update.trace);
    bytes_free(&worker->state_name);
    net_free(&worker->best);
    net_free(&worker->start);
    free(worker);
}

static const Net *start_of(Worker *worker)
{
    const Bytes *start = &worker->assignment.start;
    if (start->size == 0)
        return worker->job->task.start;
    if (!worker->start.weights)
        worker->start = net_new(&worker->best.shape);
    memcpy(worker->start.weights, start->data, start->size);
    return &worker->start;
}

static void open_run(Worker *worker, int run)
{
    const Job *job = worker->job;
    const Assignment *assignment = &worker->assignment;
    worker->task = job->task;
    worker->task.seed = (uint64_t)(job->first_seed + run);
    worker->task.start = start_of(worker);
    int64_t limit = out_of_time(job, assignment->seconds) ? assignment->steps : job->budget.steps;
    worker->watch.step_limit = limit < 0 ? INT64_MAX : MAX(limit - assignment->inherited.steps, 0);
    worker->watch.leaving = worker->watch.out_of_time = false;
    worker->update.run = run;

    Bytes state = {0};
    bytes_append(&state, assignment->state.data, assignment->state.size);
    Archive saved = archive_reader(&state, worker->state_name.data);
    worker->opened = clock_seconds();
    worker->run =
        job->trainer->open(job->trainer, &worker->task, worker->ranks, state.size ? &saved : NULL);
    bytes_free(&state);
}

static Phase phase_of(const Watch *watch, Progress progress, unsigned why)
{
    if (progress.solved)
        return PHASE_CLOSED;
    bool spent = progress.steps >= watch->step_limit || (why & WHY_TIME) ||
                 (progress.exhausted && watch->until_exhausted);
    return spent ? PHASE_SPENT : PHASE_OPEN;
}

/* Train up to the next pause, and return its reasons. */
static unsigned advance(Worker *worker)
{
    Progress own = worker->progress = worker->job->trainer->train(worker->run, &worker->watch);
    const Progress *inherited = &worker->assignment.inherited;
    double now = clock_seconds();
    unsigned why = agreed_reasons(worker, now);
    worker->update.signalled = why & WHY_SIGNAL;
    worker->update.outcome =
        (Outcome){.phase = phase_of(&worker->watch, own, why),
                  .steps = inherited->steps + own.steps,
                  .restarts = inherited->restarts + own.restarts,
                  .presentations = inherited->presentations + own.presentations,
                  .evaluations = inherited->evaluations + own.evaluations,
                  .fitness = own.fitness,
                  .seconds = run_seconds(worker, now)};
    return why;
}

/* Give every rank the best network, and the first one its origin. */
static void fetch_best(Worker *worker)
{
    const Job *job = worker->job;
    const Trainer *trainer = job->trainer;
    Origin *origin = &worker->update.outcome.origin;
    trainer->best(worker->run, &worker->best);
    *origin = worker->task.start ? ORIGIN_SAVED : ORIGIN_RANDOM;
    if (trainer->origin && worker->ranks->rank == 0)
        *origin = trainer->origin(worker->run);
    if (worker->ranks->size > 1)
        team_share(worker->ranks, worker->best.weights, weight_bytes(job));
    /* Only a file needs the weights, and huge ones take a while to pass on. */
    if (job->model_path || job->checkpoint_path)
        worker->update.best = (Bytes){(char *)worker->best.weights, weight_bytes(job), 0};
}

static void add_update(Worker *worker)
{
    Update *update = &worker->update;
    if (worker->ranks->rank == 0)
        update_pack(update, worker->result);
    update->best.size = update->trace.size = 0;
    bytes_free(&update->state);
}

static void post_update(Worker *worker)
{
    const Job *job = worker->job;
    double start = clock_seconds();
    if (job->checkpoint_path) {
        job->trainer->save(worker->run, &worker->update.state);
        fetch_best(worker);
    }
    add_update(worker);
    if (worker->ranks->rank == 0)
        job->team->post(job->team, worker->farm, worker->result);
    bytes_resize(worker->result, 0);
    double now = clock_seconds();
    double interval = pace_interval(worker->talkative ? 0 : now - worker->born, now - start);
    team_share(worker->ranks, &interval, sizeof interval);
    worker->update_due = clock_seconds() + interval;
}

/* A trainer may have let go of the network that it inherited; the run does not. */
static void score_best(Worker *worker)
{
    const Job *job = worker->job;
    const Assignment *assignment = &worker->assignment;
    Outcome *outcome = &worker->update.outcome, earlier = *outcome;
    Scoring scoring = {&job->problem, job->task.tolerance, worker->ranks, HUGE_VAL,
                       worker->progress.solved ? worker->progress.error : 0};
    if (job->budget.seconds >= 0)
        scoring.deadline = worker->opened + job->budget.seconds - assignment->seconds;
    if (outcome->phase == PHASE_OPEN)
        scoring.deadline = 0;
    outcome_score(outcome, &worker->best, &scoring);
    if (assignment->start.size == 0 || outcome->phase == PHASE_CLOSED)
        return;
    earlier.fitness = assignment->inherited.fitness;
    earlier.origin = ORIGIN_SAVED;
    outcome_score(&earlier, &worker->start, &scoring);
    if (!merit_beats(outcome->merit, earlier.merit)) {
        *outcome = earlier;
        memcpy(worker->best.weights, assignment->start.data, assignment->start.size);
    }
}

/* If it was only a signal that cut the sweep short, the run stays open, to be scored in full. */
static void leave_run(Worker *worker)
{
    const Job *job = worker->job;
    Update *update = &worker->update;
    Outcome *outcome = &update->outcome;
    fetch_best(worker);
    if (outcome->phase != PHASE_OPEN || update->signalled)
        score_best(worker);
    if (outcome->estimated) {
        unsigned why = agreed_reasons(worker, clock_seconds());
        update->signalled = why & WHY_SIGNAL;
        if (update->signalled && !(why & WHY_TIME) && outcome->phase == PHASE_SPENT)
            outcome->phase = PHASE_OPEN;
    }
    outcome->seconds = run_seconds(worker, clock_seconds());
    bool may_move = outcome->phase == PHASE_OPEN && !update->signalled;
    if (may_move || (job->checkpoint_path && outcome->phase != PHASE_CLOSED))
        job->trainer->save(worker->run, &update->state);
    job->trainer->close(worker->run);
    add_update(worker);
}

/* Return whether to go on with the assignment. */
static bool do_run(Worker *worker, int run)
{
    open_run(worker, run);
    for (;;) {
        bool cut_short = advance(worker) & (WHY_SIGNAL | WHY_HALT);
        if (cut_short || worker->update.outcome.phase != PHASE_OPEN) {
            leave_run(worker);
            return !cut_short && !worker->update.signalled;
        }
        post_update(worker);
    }
}

void worker_do(Worker *worker, const Farm *farm, Team *ranks, const Bytes *task, Bytes *result)
{
    const Assignment *assignment = &worker->assignment;
    worker->assignment = assignment_unpack(task);
    worker->farm = farm;
    worker->ranks = ranks;
    worker->result = result;
    worker->halted = false;
    for (int i = 0; i < assignment->count && do_run(worker, assignment->first + i); i++)
        continue;
}
