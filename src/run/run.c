/*
 * Sharing a job's runs among the ranks. While runs are many, each has one rank and needs no
 * messages. When so few are left that ranks would idle, they pause, and go on with more ranks.
 */
#include "run/run.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/stop.h"
#include "run/coordinator.h"
#include "run/worker.h"

#include <math.h>

/* Of the best network: in the worker, its update, the message and the results. */
enum { BEST_COPIES = 4 };

/* Short runs go out in batches: at least this long, and longer for each worker there is. */
static const double batch_seconds = 0.05, batch_seconds_a_worker = 0.001;

typedef struct {
    const Job *job;
    Farm farm;
    Worker *worker;
    /* The rest is rank 0's. */
    Coordinator *coordinator;
    int cursor;  /* no run before it is waiting for a worker */
    int waiting; /* open runs that no worker has been given */
    int timed_runs;
    double timed_seconds;
} Schedule;

static int ranks_for_each(const Job *job, int runs)
{
    return CLAMP(job->trainer->most_ranks, 1, DIVIDE_UP(job->team->size, runs));
}

static int worker_count(const Schedule *schedule)
{
    return DIVIDE_UP(schedule->job->team->size, schedule->farm.ranks_per_task);
}

/* Batches shrink towards the end, so that the workers finish together. */
static int batch_size(Schedule *schedule)
{
    const RunRecord *records = schedule->coordinator->results.runs;
    for (; schedule->timed_runs < schedule->coordinator->report.next_row; schedule->timed_runs++)
        schedule->timed_seconds += records[schedule->timed_runs].outcome.seconds;
    int workers = worker_count(schedule);
    double seconds = batch_seconds + batch_seconds_a_worker * workers;
    double fitting = schedule->timed_runs * seconds / fmax(schedule->timed_seconds, seconds);
    return CLAMP((int)fitting, 1, DIVIDE_UP(schedule->waiting, 2 * workers));
}

static bool is_fresh(const RunRecord *record)
{
    return record->outcome.phase == PHASE_OPEN && !record->saved;
}

static bool next_assignment(void *context, Bytes *task)
{
    Schedule *schedule = context;
    const RunRecord *records = schedule->coordinator->results.runs;
    if (schedule->waiting == 0)
        return false;
    while (records[schedule->cursor].outcome.phase != PHASE_OPEN)
        schedule->cursor++;
    const RunRecord *first = &records[schedule->cursor];
    Assignment assignment = {.first = schedule->cursor, .count = 1};
    if (is_fresh(first)) {
        for (int most = batch_size(schedule);
             assignment.count < most && is_fresh(first + assignment.count);)
            assignment.count++;
    } else {
        assignment.steps = first->outcome.steps;
        assignment.seconds = first->outcome.seconds;
        assignment.inherited = first->saved->inherited;
        assignment.start = first->saved->start;
        assignment.state = first->saved->state;
    }
    schedule->cursor += assignment.count;
    schedule->waiting -= assignment.count;
    assignment_pack(&assignment, task);
    return true;
}

static void work(void *context, Team *ranks, Bytes *task, Bytes *result)
{
    Schedule *schedule = context;
    worker_do(schedule->worker, &schedule->farm, ranks, task, result);
}

static void collect(void *context, Bytes *result)
{
    coordinator_take(((Schedule *)context)->coordinator, result);
}

/* Moving runs has a cost, so a quarter of the workers must be idle first. */
static bool halts(void *context)
{
    Schedule *schedule = context;
    int open_runs = schedule->coordinator->results.open_runs;
    schedule->coordinator->signalled |= stop_asked();
    return schedule->coordinator->signalled ||
           (open_runs > 0 && open_runs <= 0.75 * worker_count(schedule) &&
            ranks_for_each(schedule->job, open_runs) > schedule->farm.ranks_per_task);
}

/* Agree on how many ranks share a run in the next round, and return false if there is none. */
static bool plan_round(Schedule *schedule)
{
    Team *team = schedule->job->team;
    int *ranks_per_task = &schedule->farm.ranks_per_task;
    if (schedule->coordinator) {
        schedule->cursor = 0;
        schedule->waiting =
            schedule->coordinator->signalled ? 0 : schedule->coordinator->results.open_runs;
        *ranks_per_task =
            schedule->waiting > 0 ? ranks_for_each(schedule->job, schedule->waiting) : 0;
    }
    team_share(team, ranks_per_task, sizeof *ranks_per_task);
    return *ranks_per_task > 0;
}

static void check_resources(const Job *job)
{
    int ranks_per_task = ranks_for_each(job, job->runs);
    int busy = (int)MIN((int64_t)ranks_per_task * job->runs, job->team->size);
    double common = job->trainer->common_bytes, divided = job->trainer->bytes - common;
    memory_require_each(common + divided / ranks_per_task + BEST_COPIES * (double)weight_bytes(job),
                        MIN(job->team->housemates, busy), "training");
    if (busy < job->team->size)
        notice("%d of %d ranks are idle: a run can use %d, so raise %s or -r",
               job->team->size - busy, job->team->size, job->trainer->most_ranks,
               job->problem.fitness ? "-p" : "-i");
}

static int schedule_runs(const Job *job, Checkpoint *checkpoint)
{
    Schedule schedule = {.job = job};
    schedule.farm = (Farm){.context = &schedule,
                           .next = next_assignment,
                           .work = work,
                           .collect = collect,
                           .halts = halts};
    check_resources(job);
    stop_listen();
    if (job->team->rank == 0)
        schedule.coordinator = coordinator_open(job, checkpoint);
    schedule.worker =
        worker_new(job, schedule.coordinator && schedule.coordinator->report.on_terminal);
    while (plan_round(&schedule))
        job->team->farm(job->team, &schedule.farm);
    worker_free(schedule.worker);
    return schedule.coordinator ? coordinator_close(schedule.coordinator) : STATUS_DONE;
}

static int do_job(Job *job)
{
    Checkpoint *checkpoint = NULL;
    bool first = job->team->rank == 0;
    if (first)
        job_probe_outputs(job);
    if (first && job->checkpoint_path && !job->prints_patterns)
        checkpoint = checkpoint_open(job, file_claim(job->checkpoint_path));
    job_define(job, checkpoint && checkpoint->inherits_table ? &checkpoint->table : NULL);
    if (job->prints_patterns) {
        if (first)
            problem_print(&job->problem, job->report_path);
        return STATUS_DONE;
    }
    job_settle(job);
    int status = schedule_runs(job, checkpoint);
    checkpoint_free(checkpoint);
    return status;
}

int run_main(int argc, char **argv, Trainer *trainer, Team *team)
{
    Job job;
    program_name_set(argv[0]);
    job_declare(&job, trainer, team);
    int status = command_parse(&job.command, argc, argv) ? do_job(&job) : STATUS_DONE;
    job_free(&job);
    return status;
}
