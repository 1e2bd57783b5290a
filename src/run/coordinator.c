#include "run/coordinator.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/memory.h"
#include "model/model.h"
#include "run/pace.h"

static void mention_smaller_budget(const JobResults *results)
{
    const Job *job = results->job;
    for (int run = 0; run < job->runs && job->budget.steps >= 0; run++)
        if (results->runs[run].outcome.steps > job->budget.steps) {
            notice("%s: runs that are already past -g stay where they are", job->checkpoint_path);
            return;
        }
}

Coordinator *coordinator_open(const Job *job, Checkpoint *checkpoint)
{
    Coordinator *coordinator = NEW(Coordinator, 1);
    coordinator->results = job_results_new(job);
    coordinator->checkpoint = checkpoint;
    if (checkpoint) {
        checkpoint_load(coordinator->checkpoint, &coordinator->results);
        mention_smaller_budget(&coordinator->results);
    }
    if (job->trace_path)
        coordinator->trace = trace_open(&coordinator->results);
    coordinator->report =
        run_report_open(&coordinator->results, checkpoint ? &checkpoint->comments : NULL);
    run_report_update(&coordinator->report);
    coordinator->born = clock_seconds();
    coordinator->checkpoint_due = coordinator->born + pace_interval(0, 0) / 2;
    return coordinator;
}

/* It is due again in half a worker's interval, so that the next update is sure to find it due. */
static void save_checkpoint(Coordinator *coordinator)
{
    if (!coordinator->checkpoint || !coordinator->unsaved)
        return;
    double start = clock_seconds();
    if (coordinator->trace)
        trace_sync(coordinator->trace);
    Bytes text = checkpoint_text(coordinator->checkpoint, &coordinator->results);
    file_write(coordinator->results.job->checkpoint_path, &text);
    bytes_free(&text);
    coordinator->unsaved = false;
    double now = clock_seconds();
    coordinator->checkpoint_due = now + pace_interval(now - coordinator->born, now - start) / 2;
}

void coordinator_take(Coordinator *coordinator, const Bytes *message)
{
    Update update = {0};
    for (size_t at = 0; at < message->size;) {
        at = update_unpack(&update, message, at);
        if (coordinator->trace)
            trace_add(coordinator->trace, &update);
        job_results_record(&coordinator->results, &update);
        coordinator->signalled |= update.signalled;
        coordinator->unsaved = true;
    }
    run_report_update(&coordinator->report);
    if (update.outcome.phase == PHASE_OPEN)
        run_report_show_progress(&coordinator->report, update.run);
    if (!coordinator->signalled && clock_seconds() >= coordinator->checkpoint_due)
        save_checkpoint(coordinator);
}

static void save_model(const JobResults *results)
{
    const Job *job = results->job;
    const Winner *winner = job_results_winner(results);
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

static int conclude(const JobResults *results, int solved)
{
    const Job *job = results->job;
    if (results->open_runs > 0) {
        notice("stopped by a signal; %s", job->checkpoint_path
                                              ? "the same command resumes from the checkpoint"
                                              : "with -k, a job can be resumed");
        return STATUS_STOPPED;
    }
    if (solved > 0 || job->problem.noisy || job->problem.lenient ||
        (job->problem.fitness && isinf(job->problem.goal)))
        return STATUS_DONE;
    if (job->task.tolerance > 0 || job->problem.fitness)
        suggest_remedy(job);
    return STATUS_UNSOLVED;
}

/* The checkpoint comes first: whatever else is lost can be had from it. */
int coordinator_close(Coordinator *coordinator)
{
    save_checkpoint(coordinator);
    save_model(&coordinator->results);
    if (coordinator->trace)
        trace_close(coordinator->trace);
    int status = conclude(&coordinator->results, run_report_close(&coordinator->report));
    job_results_free(&coordinator->results);
    free(coordinator);
    return status;
}
