#include "run/runreport.h"

#include "base/doubles.h"
#include "base/fail.h"
#include "base/memory.h"
#include "run/summary.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

void describe_job(Report *report, const Job *job)
{
    const Shape *shape = &job->problem.shape;
    const Bytes *description = &job->trainer->description;
    report_command(report, &job->command);
    note(&report->text, "%s%s%s; network %d-%d-%d (%s, %s), %d weights; %d patterns",
         job->trainer->algorithm, description->size ? ": " : "",
         description->size ? description->data : "", shape->inputs, shape->hidden, shape->outputs,
         activation_names[shape->activation], head_names[shape->head], shape_weights(shape),
         job->problem.patterns.count);
}

static int digits(int64_t number)
{
    return snprintf(NULL, 0, "%" PRId64, number);
}

int seed_width(const Job *job)
{
    return digits(job->first_seed + job->runs - 1);
}

int wrong_width(const Job *job)
{
    return digits(job->problem.patterns.count);
}

static void start_table(Report *report, const Job *job)
{
    const Problem *problem = &job->problem;
    const ReportColumn columns[] = {
        {"problem", (int)strlen(problem->name), true},
        {"n", digits(problem->shape.inputs), false},
        {"m", digits(problem->shape.hidden), false},
        {"o", digits(problem->shape.outputs), false},
        {"algorithm", (int)strlen(job->trainer->algorithm), true},
        {"seed", seed_width(job), false},
        {"solved", 0, false},
        {"steps", 8, false},
        {"restarts", 0, false},
        {"presentations", 0, false},
        {"error", 11, false},
        {"wrong", wrong_width(job), false},
        {"seconds", 11, false},
        {"test", problem->test.target == TARGET_VALUES ? 11 : 6, false},
    };
    if (problem->test.count > 0)
        note(&report->text, "test: %s, on %d rows",
             problem->test.target == TARGET_VALUES
                 ? "root mean squared error in the target's own units"
                 : "accuracy in percent",
             problem->test.count);
    ReportColumn all[REPORT_COLUMN_LIMIT];
    int count = LENGTH(columns) - (problem->test.count == 0);
    COPY(all, columns, count);
    if (problem->fitness) {
        all[count++] = (ReportColumn){"fitness", 12, false};
        all[count++] = (ReportColumn){"evaluations", 0, false};
    }
    all[count++] = (ReportColumn){"start", 9, false};
    report_columns(report, all, count);
}

/* A draft of the file of -j would be left behind if the job were killed, so it is made last. */
RunReport run_report_open(const JobResults *job_results)
{
    const Job *job = job_results->job;
    RunReport results = {.job_results = job_results,
                         .output = job->report_path ? NULL : output_open(NULL),
                         .on_terminal = isatty(STDERR_FILENO)};
    describe_job(&results.report, job);
    bytes_append(&results.report.text, job->problem.comments.data, job->problem.comments.size);
    start_table(&results.report, job);
    return results;
}

static void add_row(Report *report, const Job *job, int run, const Outcome *outcome)
{
    const Problem *problem = &job->problem;
    report_cell(report, "%s", problem->name);
    report_cell(report, "%d", problem->shape.inputs);
    report_cell(report, "%d", problem->shape.hidden);
    report_cell(report, "%d", problem->shape.outputs);
    report_cell(report, "%s", job->trainer->algorithm);
    report_cell(report, "%" PRId64, job->first_seed + run);
    report_cell(report, "%d", outcome_solved(outcome));
    report_cell(report, "%" PRId64, outcome->steps);
    report_cell(report, "%" PRId64, outcome->restarts);
    report_cell(report, "%" PRId64, outcome->presentations);
    report_cell(report, "%.6g", outcome->error);
    report_cell(report, "%d", outcome->wrong);
    report_cell(report, "%.6f", outcome->seconds);
    if (problem->test.count > 0)
        report_cell(report, problem->test.target == TARGET_VALUES ? "%.6g" : "%.2f", outcome->test);
    if (problem->fitness) {
        report_cell(report, "%.9g", outcome->fitness);
        report_cell(report, "%" PRId64, outcome->evaluations);
    }
    static const char *const origins[] = {"random", "staircase", "saved"};
    report_cell(report, "%s", origins[outcome->origin]);
}

static void clear_progress(RunReport *results)
{
    if (results->progress_shown)
        fputs("\r\033[K", stderr);
    results->progress_shown = false;
}

void run_report_show_progress(RunReport *results, int run)
{
    const Job *job = results->job_results->job;
    const Outcome *outcome = &results->job_results->accounts[run].outcome;
    if (!results->on_terminal)
        return;
    clear_progress(results);
    /* The cursor goes back, so that an error's line takes this one's place. */
    fprintf(stderr, "run %d of %d: step %" PRId64 ", %.0f s\r", run + 1, job->runs, outcome->steps,
            outcome->seconds);
    results->progress_shown = true;
}

void run_report_update(RunReport *results)
{
    const JobResults *job_results = results->job_results;
    for (; results->next_row < job_results->job->runs; results->next_row++) {
        const Outcome *outcome = &job_results->accounts[results->next_row].outcome;
        if (outcome->phase == PHASE_OPEN)
            break;
        add_row(&results->report, job_results->job, results->next_row, outcome);
    }
    if (results->output && results->report.text.size > 0) {
        clear_progress(results);
        output_send(results->output, &results->report.text);
    }
}

/* An open run gets no row, so that it cannot be counted as a failure. */
static void add_stopped_runs(RunReport *results)
{
    const JobResults *job_results = results->job_results;
    const Job *job = job_results->job;
    for (int run = results->next_row; run < job->runs; run++) {
        const Outcome *outcome = &job_results->accounts[run].outcome;
        char score[64] = "";
        if (outcome->scored)
            snprintf(score, sizeof score, ", error %.6g, %d wrong", outcome->error, outcome->wrong);
        if (outcome->phase != PHASE_OPEN)
            add_row(&results->report, job, run, outcome);
        else if (outcome->seconds > 0)
            note(&results->report.text, "seed %" PRId64 " stands at step %" PRId64 ", %.6f s%s",
                 job->first_seed + run, outcome->steps, outcome->seconds, score);
    }
    note(&results->report.text, "stopped by a signal, with %d of %d runs finished",
         job->runs - job_results->open_runs, job->runs);
}

static void add_expected_time(Report *report, Estimate time, int solved)
{
    if (solved > 0)
        note(&report->text, "expected time to a solution: %.6f s (95%% interval %.6f to %.6f)",
             time.value, time.low, time.high);
    else
        note(&report->text, "expected time to a solution: unknown (95%% interval %.6f to inf)",
             time.low);
}

static void add_mean_test(Report *report, const JobResults *job_results)
{
    double sum = 0;
    for (int run = 0; run < job_results->job->runs; run++)
        sum += job_results->accounts[run].outcome.test;
    note(&report->text, "mean of test: %.4g", sum / job_results->job->runs);
}

static void add_summary(Report *report, const JobResults *job_results, int successes)
{
    int runs = job_results->job->runs;
    double *seconds = NEW(double, runs), *steps = NEW(double, runs);
    bool *solved = NEW(bool, runs);
    for (int run = 0; run < runs; run++) {
        const Outcome *outcome = &job_results->accounts[run].outcome;
        seconds[run] = outcome->seconds;
        steps[run] = (double)outcome->steps;
        solved[run] = outcome_solved(outcome);
    }
    Estimate rate = success_rate(successes, runs), time = expected_time(seconds, solved, runs);
    note(&report->text, "success rate: %d of %d solved, %.1f%% (95%% interval %.1f to %.1f)",
         successes, runs, 100 * rate.value, 100 * rate.low, 100 * rate.high);
    note(&report->text, "median of all runs: %.6f s, %.15g steps", median_of(seconds, runs),
         median_of(steps, runs));
    add_expected_time(report, time, successes);
    if (job_results->job->problem.test.count > 0)
        add_mean_test(report, job_results);
    free(solved);
    free(steps);
    free(seconds);
}

int run_report_close(RunReport *results)
{
    const JobResults *job_results = results->job_results;
    const Job *job = job_results->job;
    const Winner *winner = job_results_winner(job_results);
    int solved = 0;
    for (int run = 0; run < job->runs; run++)
        solved += outcome_solved(&job_results->accounts[run].outcome);
    run_report_update(results);
    clear_progress(results);
    if (job_results->open_runs > 0)
        add_stopped_runs(results);
    else if (job->runs > 1)
        add_summary(&results->report, job_results, solved);
    if (job->runs > 1 && job->model_path && winner)
        note(&results->report.text, "saved: the network of seed %" PRId64,
             job->first_seed + winner->run);
    Output *output = results->output ? results->output : output_open(job->report_path);
    output_send(output, &results->report.text);
    output_close(output);
    report_free(&results->report);
    return solved;
}
