#include "run/coordinator.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/memory.h"
#include "model/model.h"
#include "run/pace.h"

static void mention_smaller_budget(const JobResults *job_results)
{
    const Job *job = job_results->job;
    for (int run = 0; run < job->runs && job->budget.steps >= 0; run++)
        if (job_results->accounts[run].outcome.steps > job->budget.steps) {
            notice("%s: runs that are already past -g stay where they are", job->checkpoint_path);
            return;
        }
}

Coordinator *coordinator_open(const Job *job)
{
    Coordinator *coordinator = NEW(Coordinator, 1);
    coordinator->job_results = job_results_new(job);
    if (job->checkpoint_path) {
        coordinator->fingerprint = fingerprint_of(job);
        checkpoint_load(&coordinator->fingerprint, &coordinator->job_results);
        mention_smaller_budget(&coordinator->job_results);
    }
    if (job->trace_path)
        coordinator->trace = trace_open(&coordinator->job_results);
    coordinator->results = run_report_open(&coordinator->job_results);
    run_report_update(&coordinator->results);
    coordinator->born = clock_seconds();
    coordinator->checkpoint_due = coordinator->born + pace_interval(0, 0) / 2;
    return coordinator;
}

/* It is due again in half a worker's interval, so that the next news is sure to find it due. */
static void save_checkpoint(Coordinator *coordinator)
{
    if (!coordinator->job_results.job->checkpoint_path || !coordinator->unsaved)
        return;
    double start = clock_seconds();
    if (coordinator->trace)
        trace_sync(coordinator->trace);
    checkpoint_save(&coordinator->fingerprint, &coordinator->job_results);
    coordinator->unsaved = false;
    double now = clock_seconds();
    coordinator->checkpoint_due = now + pace_interval(now - coordinator->born, now - start) / 2;
}

void coordinator_enter(Coordinator *coordinator, const Bytes *message)
{
    News news = {0};
    for (size_t at = 0; at < message->size;) {
        at = news_unpack(&news, message, at);
        if (coordinator->trace)
            trace_add(coordinator->trace, &news);
        job_results_record(&coordinator->job_results, &news);
        coordinator->signalled |= news.signalled;
        coordinator->unsaved = true;
    }
    run_report_update(&coordinator->results);
    if (news.outcome.phase == PHASE_OPEN)
        run_report_show_progress(&coordinator->results, news.run);
    if (!coordinator->signalled && clock_seconds() >= coordinator->checkpoint_due)
        save_checkpoint(coordinator);
}

static void save_model(const JobResults *job_results)
{
    const Job *job = job_results->job;
    const Winner *winner = job_results_winner(job_results);
    if (job->model_path && winner)
        model_save_network(job->model_path, &winner->net, job->problem.encoding);
}

static void suggest_remedy(const Job *job)
{
    bool budgeted = job->budget.steps >= 0 || job->budget.seconds >= 0;
    const char *longer = budgeted ? "a larger budget" : "a longer search with -t";
    if (command_has(&job->command, 'M'))
        notice("not solved: try more hidden units than -M %d, or %s", job->problem.shape.hidden,
               longer);
    else
        notice("not solved: try %s", longer);
}

static int conclude(const JobResults *job_results, int solved)
{
    const Job *job = job_results->job;
    if (job_results->open_runs > 0) {
        notice("stopped by a signal; %s", job->checkpoint_path
                                              ? "the same command resumes from the checkpoint"
                                              : "with -k, a job can be resumed");
        return STATUS_STOPPED;
    }
    if (solved > 0 || job->problem.noisy || job->problem.lenient)
        return STATUS_DONE;
    if (job->task.tolerance > 0)
        suggest_remedy(job);
    return STATUS_UNSOLVED;
}

/* The checkpoint comes first: whatever else is lost can be had from it. */
int coordinator_close(Coordinator *coordinator)
{
    save_checkpoint(coordinator);
    save_model(&coordinator->job_results);
    if (coordinator->trace)
        trace_close(coordinator->trace);
    int status = conclude(&coordinator->job_results, run_report_close(&coordinator->results));
    job_results_free(&coordinator->job_results);
    bytes_free(&coordinator->fingerprint.options);
    free(coordinator);
    return status;
}
