#include "run/schedule.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/stop.h"
#include "run/coordinator.h"
#include "run/worker.h"

#include <math.h>

/* Short runs go out in batches: at least this long, and longer for each crew that rank 0 serves. */
static const double batch_seconds = 0.05, batch_seconds_a_crew = 0.001;

typedef struct {
    const Job *job;
    Farm farm;
    Worker *worker;
    /* The rest is rank 0's. */
    Coordinator *coordinator;
    int cursor;  /* no run before it is waiting for a crew */
    int waiting; /* open runs that no crew has been given */
    int timed_runs;
    double timed_seconds;
} Schedule;

static int crew_size_for(const Job *job, int runs)
{
    return CLAMP(job->trainer->most_ranks, 1, DIVIDE_UP(job->team->size, runs));
}

static int crew_count(const Schedule *schedule)
{
    return DIVIDE_UP(schedule->job->team->size, schedule->farm.ranks_per_task);
}

/* Batches shrink towards the end, so that the crews finish together. */
static int batch_size(Schedule *schedule)
{
    const Account *accounts = schedule->coordinator->job_results.accounts;
    for (; schedule->timed_runs < schedule->coordinator->results.next_row; schedule->timed_runs++)
        schedule->timed_seconds += accounts[schedule->timed_runs].outcome.seconds;
    int crews = crew_count(schedule);
    double seconds = batch_seconds + batch_seconds_a_crew * crews;
    double fitting = schedule->timed_runs * seconds / fmax(schedule->timed_seconds, seconds);
    return CLAMP((int)fitting, 1, DIVIDE_UP(schedule->waiting, 2 * crews));
}

static bool is_fresh(const Account *account)
{
    return account->outcome.phase == PHASE_OPEN && account->state.size == 0;
}

static bool next_order(void *context, Bytes *task)
{
    Schedule *schedule = context;
    const Account *accounts = schedule->coordinator->job_results.accounts;
    if (schedule->waiting == 0)
        return false;
    while (accounts[schedule->cursor].outcome.phase != PHASE_OPEN)
        schedule->cursor++;
    const Account *first = &accounts[schedule->cursor];
    Order order = {.first = schedule->cursor, .count = 1, .state = first->state};
    if (is_fresh(first)) {
        for (int most = batch_size(schedule); order.count < most && is_fresh(first + order.count);)
            order.count++;
    } else {
        order.steps = first->outcome.steps;
        order.seconds = first->outcome.seconds;
    }
    schedule->cursor += order.count;
    schedule->waiting -= order.count;
    order_pack(&order, task);
    return true;
}

static void work(void *context, Team *ranks, Bytes *task, Bytes *result)
{
    Schedule *schedule = context;
    worker_do(schedule->worker, &schedule->farm, ranks, task, result);
}

static void collect(void *context, Bytes *result)
{
    coordinator_enter(((Schedule *)context)->coordinator, result);
}

/* Moving runs has a cost, so a quarter of the crews must be idle first. */
static bool halts(void *context)
{
    Schedule *schedule = context;
    int open_runs = schedule->coordinator->job_results.open_runs;
    schedule->coordinator->signalled |= stop_asked();
    return schedule->coordinator->signalled ||
           (open_runs > 0 && open_runs <= 0.75 * crew_count(schedule) &&
            crew_size_for(schedule->job, open_runs) > schedule->farm.ranks_per_task);
}

/* Agree on the size of the crews in the next round, and return false if there is none. */
static bool plan_round(Schedule *schedule)
{
    Team *team = schedule->job->team;
    int *ranks_per_task = &schedule->farm.ranks_per_task;
    if (schedule->coordinator) {
        schedule->cursor = 0;
        schedule->waiting =
            schedule->coordinator->signalled ? 0 : schedule->coordinator->job_results.open_runs;
        *ranks_per_task =
            schedule->waiting > 0 ? crew_size_for(schedule->job, schedule->waiting) : 0;
    }
    team_share(team, ranks_per_task, sizeof *ranks_per_task);
    return *ranks_per_task > 0;
}

static void check_resources(const Job *job)
{
    int ranks_per_task = crew_size_for(job, job->runs);
    int busy = (int)MIN((int64_t)ranks_per_task * job->runs, job->team->size);
    memory_require(job->trainer->bytes / ranks_per_task * MIN(job->team->housemates, busy),
                   "training");
    if (busy < job->team->size)
        notice("%d of %d ranks are idle: a run takes one for each island, so raise -i or -r",
               job->team->size - busy, job->team->size);
}

int schedule_runs(const Job *job)
{
    Schedule schedule = {.job = job};
    schedule.farm = (Farm){
        .context = &schedule, .next = next_order, .work = work, .collect = collect, .halts = halts};
    check_resources(job);
    stop_listen();
    if (job->team->rank == 0)
        schedule.coordinator = coordinator_open(job);
    schedule.worker =
        worker_new(job, schedule.coordinator && schedule.coordinator->results.on_terminal);
    while (plan_round(&schedule))
        job->team->farm(job->team, &schedule.farm);
    worker_free(schedule.worker);
    return schedule.coordinator ? coordinator_close(schedule.coordinator) : STATUS_DONE;
}
