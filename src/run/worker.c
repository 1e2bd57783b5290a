#include "run/worker.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/stop.h"
#include "run/message.h"
#include "run/pace.h"

/* Why a run pauses. */
enum { WHY_SIGNAL = 1, WHY_HALT = 2, WHY_TIME = 4, WHY_NEWS = 8 };

enum { TRACE_BATCH_BYTES = 1 << 21 };

static const double poll_seconds = 2e-4; /* between looks at the farm */
static const double grace_seconds = 0.1; /* a run that may be this short is not worth moving */
static const double skew_seconds = 0.01; /* the first member's clock is the one reported */
static const double hasty_sweep = 1e9;   /* weights times patterns that can be scored in a hurry */

struct Worker {
    Watch watch; /* first, so that the trainer's calls lead back here */
    const Job *job;
    bool talkative;
    double born, news_due, poll_due;
    Bytes state_name; /* for messages about a damaged one */
    Net best;
    /* Of the order in hand. */
    const Farm *farm;
    Team *ranks;
    Bytes *result;
    bool halted;
    /* Of the run in hand. */
    Task task;
    void *run;
    double opened, earlier_seconds;
    News news;
};

static double run_seconds(const Worker *worker, double now)
{
    return worker->earlier_seconds + (now - worker->opened);
}

static bool out_of_time(const Job *job, double seconds)
{
    return job->budget.seconds >= 0 && seconds >= job->budget.seconds;
}

static bool has_news(const Worker *worker)
{
    return worker->job->checkpoint_path || worker->talkative || worker->result->size > 0;
}

/* Every member watches the clock: one that paused alone would have to wait for the others. */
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
    if ((now >= worker->news_due && has_news(worker)) ||
        worker->news.trace.size >= TRACE_BATCH_BYTES)
        why |= WHY_NEWS;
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

static unsigned crew_reasons(Worker *worker, double now)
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
    if (worker->ranks->rank == 0)
        bytes_append(&worker->news.trace, &timed, sizeof timed);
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
    worker->news_due = worker->born + pace_interval(0, 0);
    bytes_printf(&worker->state_name, "%s, in a run's state",
                 job->checkpoint_path ? job->checkpoint_path : "a message");
    worker->best = net_new(&job->problem.shape);
    return worker;
}

void worker_free(Worker *worker)
{
    bytes_free(&worker->news.weights);
    bytes_free(&worker->news.trace);
    bytes_free(&worker->state_name);
    net_free(&worker->best);
    free(worker);
}

static void open_run(Worker *worker, Order *order, int run)
{
    const Job *job = worker->job;
    Task *task = &worker->task;
    *task = job->task;
    task->seed = (uint64_t)(job->first_seed + run);
    Archive saved = archive_reader(&order->state, worker->state_name.data);
    worker->news.run = run;
    worker->watch.leaving = worker->watch.out_of_time = false;
    worker->watch.step_limit = out_of_time(job, order->seconds) ? order->steps
                               : job->budget.steps >= 0         ? job->budget.steps
                                                                : INT64_MAX;
    worker->earlier_seconds = order->seconds;
    worker->opened = clock_seconds();
    worker->run =
        job->trainer->open(job->trainer, task, worker->ranks, order->state.size ? &saved : NULL);
    bytes_free(&order->state);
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
    Progress progress = worker->job->trainer->train(worker->run, &worker->watch);
    double now = clock_seconds();
    unsigned why = crew_reasons(worker, now);
    worker->news.signalled = why & WHY_SIGNAL;
    worker->news.outcome = (Outcome){.phase = phase_of(&worker->watch, progress, why),
                                     .steps = progress.steps,
                                     .restarts = progress.restarts,
                                     .presentations = progress.presentations,
                                     .evaluations = progress.evaluations,
                                     .fitness = progress.fitness,
                                     .seconds = run_seconds(worker, now)};
    return why;
}

static void add_news(Worker *worker)
{
    News *news = &worker->news;
    if (worker->ranks->rank == 0)
        news_pack(news, worker->result);
    news->weights.size = news->trace.size = 0;
    bytes_free(&news->state);
}

static void post_news(Worker *worker)
{
    const Job *job = worker->job;
    double start = clock_seconds();
    if (job->checkpoint_path)
        job->trainer->save(worker->run, &worker->news.state);
    add_news(worker);
    if (worker->ranks->rank == 0)
        job->team->post(job->team, worker->farm, worker->result);
    bytes_resize(worker->result, 0);
    double now = clock_seconds();
    double interval = pace_interval(worker->talkative ? 0 : now - worker->born, now - start);
    team_share(worker->ranks, &interval, sizeof interval);
    worker->news_due = clock_seconds() + interval;
}

/* A run that is cut short may have but a second to live, so it does not start on a long sweep. */
static void score_best(Worker *worker)
{
    const Problem *problem = &worker->job->problem;
    Outcome *outcome = &worker->news.outcome;
    size_t weights = (size_t)shape_weights(&problem->shape);
    if (outcome->phase != PHASE_OPEN || (double)weights * problem->patterns.count <= hasty_sweep)
        outcome_score(outcome, &worker->best, problem, worker->job->task.tolerance);
    bytes_append(&worker->news.weights, worker->best.weights, weights * sizeof(float));
}

static void leave_run(Worker *worker)
{
    const Job *job = worker->job;
    Phase phase = worker->news.outcome.phase;
    bool may_move = phase == PHASE_OPEN && !worker->news.signalled;
    if (may_move || (job->checkpoint_path && phase != PHASE_CLOSED))
        job->trainer->save(worker->run, &worker->news.state);
    job->trainer->best(worker->run, &worker->best);
    worker->news.outcome.origin = job->task.start ? ORIGIN_SAVED : ORIGIN_RANDOM;
    if (job->trainer->origin && worker->ranks->rank == 0)
        worker->news.outcome.origin = job->trainer->origin(worker->run);
    job->trainer->close(worker->run);
    if (worker->ranks->rank == 0)
        score_best(worker);
    add_news(worker);
}

/* Return whether to go on with the order. */
static bool do_run(Worker *worker, Order *order, int run)
{
    open_run(worker, order, run);
    for (;;) {
        bool cut_short = advance(worker) & (WHY_SIGNAL | WHY_HALT);
        if (cut_short || worker->news.outcome.phase != PHASE_OPEN) {
            leave_run(worker);
            return !cut_short;
        }
        post_news(worker);
    }
}

void worker_do(Worker *worker, const Farm *farm, Team *ranks, const Bytes *task, Bytes *result)
{
    Order order = order_unpack(task);
    worker->farm = farm;
    worker->ranks = ranks;
    worker->result = result;
    worker->halted = false;
    for (int i = 0; i < order.count && do_run(worker, &order, order.first + i); i++)
        continue;
}
