#include "run/runreport.h"

#include "base/doubles.h"
#include "base/fail.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

void describe_job(Report *report, const Job *job)
{
    const Problem *problem = &job->problem;
    const Shape *shape = &problem->shape;
    const Bytes *description = &job->trainer->description;
    char aim[64] = "a fitness with no goal";
    if (!problem->fitness)
        snprintf(aim, sizeof aim, "%d patterns", problem->patterns.count);
    else if (isfinite(problem->goal))
        snprintf(aim, sizeof aim, "a fitness with the goal %.9g", problem->goal);
    report_command(report, &job->command);
    note(&report->text, "%s%s%s; network %d-%d-%d (%s, %s), %d weights; %s",
         job->trainer->algorithm, description->size ? ": " : "",
         description->size ? description->data : "", shape->inputs, shape->hidden, shape->outputs,
         activation_names[shape->activation], head_names[shape->head], shape_weights(shape), aim);
}

int digits_of(int64_t number)
{
    int digits = 1;
    while ((number /= 10) > 0)
        digits++;
    return digits;
}

static void add_word(Report *report, const char *name, const char *word)
{
    report_field(report, name, -(int)strlen(word), "%s", word);
}

/* NaN stands for a figure that does not apply. */
static void add_number(Report *report, const char *name, int width, int digits, double value)
{
    if (isnan(value))
        report_field(report, name, width, "-");
    else
        report_field(report, name, width, "%.*g", digits, value);
}

void add_run_fields(Report *report, const Job *job, int run)
{
    add_word(report, "algorithm", job->trainer->algorithm);
    report_field(report, "seed", digits_of(job->first_seed + job->runs - 1), "%" PRId64,
                 job->first_seed + run);
}

void add_error_field(Report *report, const Problem *problem, double error)
{
    if (problem->fitness)
        add_number(report, "error", 12, 6, error);
    else
        report_field(report, "error", 12, "%.6g", error);
}

void add_fitness_fields(Report *report, const Problem *problem, double fitness, int64_t evaluations)
{
    if (!problem->fitness)
        return;
    report_field(report, "fitness", 15, "%.9g", fitness);
    report_field(report, "evaluations", 0, "%" PRId64, evaluations);
}

/* Not so for a regression with no tolerance, nor for a fitness with no goal. */
static bool can_be_solved(const Job *job)
{
    return job->problem.fitness ? isfinite(job->problem.goal) : job->tolerance >= 0;
}

static void add_row(Report *report, const Job *job, int run, const Outcome *outcome)
{
    const Problem *problem = &job->problem;
    const Shape *shape = &problem->shape;
    bool solvable = can_be_solved(job);
    add_word(report, "problem", problem->name);
    report_field(report, "n", digits_of(shape->inputs), "%d", shape->inputs);
    report_field(report, "m", digits_of(shape->hidden), "%d", shape->hidden);
    report_field(report, "o", digits_of(shape->outputs), "%d", shape->outputs);
    add_run_fields(report, job, run);
    report_field(report, "solved", 0, "%s", !solvable ? "-" : outcome_solved(outcome) ? "1" : "0");
    report_field(report, "steps", 8, "%" PRId64, outcome->steps);
    report_field(report, "restarts", 0, "%" PRId64, outcome->restarts);
    report_field(report, "presentations", 0, "%" PRId64, outcome->presentations);
    add_error_field(report, problem, outcome->error);
    add_number(report, "wrong", digits_of(problem->patterns.count), 10,
               solvable ? (double)outcome->wrong : NAN);
    report_field(report, "seconds", 11, "%.6f", outcome->seconds);
    if (problem->test.count > 0 && test_is_error(problem))
        report_field(report, "test", 11, "%.6g", outcome->test);
    else if (problem->test.count > 0)
        report_field(report, "test", 6, "%.2f", outcome->test);
    if (problem_is_regression(problem)) {
        add_number(report, "validation", 11, 6, problem->held_back ? outcome->validation : NAN);
        add_number(report, "r2", 9, 4, outcome->r2);
    }
    add_fitness_fields(report, problem, outcome->fitness, outcome->evaluations);
    report_field(report, "start", 9, "%s", origin_names[outcome->origin]);
    if (outcome->estimated)
        note(&report->text, "seed %" PRId64 ": time ran out before all patterns were scored, so %s",
             job->first_seed + run,
             problem->test.count > 0 ? "error, wrong and test are estimates"
                                     : "its error is an estimate, and so is wrong");
}

static void explain_columns(Bytes *text, const Problem *problem)
{
    static const char *const rmse = "root mean squared error in the target's own units";
    if (problem_is_regression(problem) && problem->held_back > 0)
        note(text,
             "regression: validation is the %s, and r2 the share of variance explained, on "
             "the %d rows held back",
             rmse, problem->held_back);
    else if (problem_is_regression(problem))
        note(text, "regression: no rows are held back for validation, so r2 is the share of "
                   "variance explained on the training rows, which flatters it");
    if (problem->test.count > 0)
        note(text, "test: %s, on %d %s", test_is_error(problem) ? rmse : "accuracy in percent",
             problem->test.count, problem->encoding ? "rows" : "patterns");
}

/* A draft of the file of -j would be left behind if the job were killed, so it is made last. */
RunReport run_report_open(const JobResults *results, const Bytes *comments)
{
    const Job *job = results->job;
    RunReport self = {.results = results,
                      .report.naming = true,
                      .output = job->report_path ? NULL : output_open(NULL),
                      .on_terminal = isatty(STDERR_FILENO)};
    Bytes *text = &self.report.text;
    describe_job(&self.report, job);
    bytes_append(text, job->problem.comments.data, job->problem.comments.size);
    if (comments)
        bytes_append(text, comments->data, comments->size);
    explain_columns(text, &job->problem);
    add_row(&self.report, job, 0, &(Outcome){0});
    report_end_naming(&self.report);
    return self;
}

static void clear_progress(RunReport *self)
{
    if (self->progress_shown)
        fputs("\r\033[K", stderr);
    self->progress_shown = false;
}

void run_report_show_progress(RunReport *self, int run)
{
    const Job *job = self->results->job;
    const Outcome *outcome = &self->results->runs[run].outcome;
    if (!self->on_terminal)
        return;
    clear_progress(self);
    /* The cursor goes back, so that an error's line takes this one's place. */
    fprintf(stderr, "run %d of %d: step %" PRId64 ", %.0f s\r", run + 1, job->runs, outcome->steps,
            outcome->seconds);
    self->progress_shown = true;
}

void run_report_update(RunReport *self)
{
    const JobResults *results = self->results;
    for (; self->next_row < results->job->runs; self->next_row++) {
        const Outcome *outcome = &results->runs[self->next_row].outcome;
        if (outcome->phase == PHASE_OPEN)
            break;
        add_row(&self->report, results->job, self->next_row, outcome);
    }
    if (self->output && self->report.text.size > 0) {
        clear_progress(self);
        output_send(self->output, &self->report.text);
    }
}

/* An open run gets no row, so that it cannot be counted as a failure. */
static void add_stopped_runs(RunReport *self)
{
    const JobResults *results = self->results;
    const Job *job = results->job;
    for (int run = self->next_row; run < job->runs; run++) {
        const Outcome *outcome = &results->runs[run].outcome;
        char score[96] = "";
        if (outcome->scored && job->problem.fitness)
            snprintf(score, sizeof score, ", fitness %.9g", outcome->fitness);
        else if (outcome->scored)
            snprintf(score, sizeof score, ", error %.6g, %d wrong%s", outcome->error,
                     outcome->wrong, outcome->estimated ? " (an estimate)" : "");
        if (outcome->phase != PHASE_OPEN)
            add_row(&self->report, job, run, outcome);
        else if (outcome->seconds > 0)
            note(&self->report.text, "seed %" PRId64 " stands at step %" PRId64 ", %.6f s%s",
                 job->first_seed + run, outcome->steps, outcome->seconds, score);
    }
    note(&self->report.text, "stopped by a signal, with %d of %d runs finished",
         job->runs - results->open_runs, job->runs);
}

static const double z = 1.959964; /* the normal distribution's 97.5% point */

Estimate success_rate(int solved, int runs)
{
    double rate = (double)solved / runs, centre = (solved + z * z / 2) / (runs + z * z);
    double margin = z * sqrt(solved * (1 - rate) + z * z / 4) / (runs + z * z);
    return (Estimate){rate, fmax(0, centre - margin), fmin(1, centre + margin)};
}

/* The same point of Student's distribution; past the table, by its series in 1 / freedom. */
static double student(int freedom)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    if (freedom <= LENGTH(few))
        return few[freedom - 1];
    return z + (2.37227 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
}

/* The chance that a gamma variable of this shape is below x, by its series. */
static double gamma_below(double shape, double x)
{
    double term = exp(shape * log(x) - x - lgamma(shape + 1)), sum = term;
    for (int i = 1; term > 1e-12 * sum; i++) {
        term *= x / (shape + i);
        sum += term;
    }
    return sum;
}

static double gamma_point(double shape, double chance)
{
    double low = fmax(0, shape - 5 * sqrt(shape)), high = shape + 5 * sqrt(shape);
    for (int i = 0; i < 50; i++) {
        double middle = (low + high) / 2;
        *(gamma_below(shape, middle) < chance ? &low : &high) = middle;
    }
    return low;
}

/*
 * Poisson's interval for a rate, at the count that has the estimate's relative variance (Fay and
 * Feuer's gamma interval). The variance is itself uncertain, so that count is lowered by Student's
 * factor, but not below the successes: those are the count when times are exponential.
 */
Estimate expected_time(const double *seconds, const bool *solved, int runs)
{
    double total = 0, squares = 0;
    int successes = 0;
    for (int i = 0; i < runs; i++) {
        total += seconds[i];
        successes += solved[i];
    }
    if (successes == 0)
        return (Estimate){HUGE_VAL, total / -log(0.025), HUGE_VAL};
    double expected = total / successes;
    for (int i = 0; i < runs; i++) {
        double residual = seconds[i] - (solved[i] ? expected : 0);
        squares += residual * residual;
    }
    double count = fmin(total * total / fmax(squares, 1e-300) * (runs - 1) / runs, 1e8);
    count = fmax(count * pow(z / student(MAX(runs - 1, 1)), 2), CLAMP(count, 1, successes));
    return (Estimate){expected, expected * count / gamma_point(count + (successes < runs), 0.975),
                      expected * count / gamma_point(count, 0.025)};
}

/* To the microsecond, but never as 0. */
static int decimals_for(double seconds)
{
    return seconds > 0 && seconds < 1e-6 ? 9 : 6;
}

static void add_expected_time(Report *report, Estimate time, int solved)
{
    if (solved > 0)
        note(&report->text, "expected time to a solution: %.6f s (95%% interval %.*f to %.6f)",
             time.value, decimals_for(time.low), time.low, time.high);
    else
        note(&report->text, "expected time to a solution: unknown (95%% interval %.*f to inf)",
             decimals_for(time.low), time.low);
}

static void add_mean(Report *report, const JobResults *results, const char *name, size_t offset)
{
    double sum = 0;
    for (int run = 0; run < results->job->runs; run++)
        sum += *(const double *)((const char *)&results->runs[run].outcome + offset);
    if (!isnan(sum))
        note(&report->text, "mean of %s: %.*g", name, results->job->problem.fitness ? 9 : 4,
             sum / results->job->runs);
}

static void add_means(Report *report, const JobResults *results)
{
    const Problem *problem = &results->job->problem;
    if (problem->test.count > 0)
        add_mean(report, results, "test", offsetof(Outcome, test));
    if (problem_is_regression(problem) && problem->held_back > 0)
        add_mean(report, results, "validation", offsetof(Outcome, validation));
    if (problem_is_regression(problem))
        add_mean(report, results, "r2", offsetof(Outcome, r2));
    if (!problem->fitness)
        return;
    double evaluations = 0;
    for (int run = 0; run < results->job->runs; run++)
        evaluations += (double)results->runs[run].outcome.evaluations;
    add_mean(report, results, "fitness", offsetof(Outcome, fitness));
    note(&report->text, "mean of evaluations: %.1f", evaluations / results->job->runs);
}

static void add_summary(Report *report, const JobResults *results, int successes)
{
    int runs = results->job->runs;
    double *seconds = NEW(double, runs), *steps = NEW(double, runs);
    bool *solved = NEW(bool, runs);
    for (int run = 0; run < runs; run++) {
        const Outcome *outcome = &results->runs[run].outcome;
        seconds[run] = outcome->seconds;
        steps[run] = (double)outcome->steps;
        solved[run] = outcome_solved(outcome);
    }
    Estimate rate = success_rate(successes, runs), time = expected_time(seconds, solved, runs);
    if (can_be_solved(results->job))
        note(&report->text, "success rate: %d of %d solved, %.1f%% (95%% interval %.1f to %.1f)",
             successes, runs, 100 * rate.value, 100 * rate.low, 100 * rate.high);
    note(&report->text, "median of all runs: %.6f s, %.15g steps", median_of(seconds, runs),
         median_of(steps, runs));
    if (can_be_solved(results->job))
        add_expected_time(report, time, successes);
    add_means(report, results);
    FREE_ALL(solved, steps, seconds);
}

int run_report_close(RunReport *self)
{
    const JobResults *results = self->results;
    const Job *job = results->job;
    const Winner *winner = job_results_winner(results);
    int solved = 0;
    for (int run = 0; run < job->runs; run++)
        solved += outcome_solved(&results->runs[run].outcome);
    run_report_update(self);
    clear_progress(self);
    if (results->open_runs > 0)
        add_stopped_runs(self);
    else if (job->runs > 1)
        add_summary(&self->report, results, solved);
    if (job->runs > 1 && job->model_path && winner)
        note(&self->report.text, "saved: the network of seed %" PRId64,
             job->first_seed + winner->run);
    Output *output = self->output ? self->output : output_open(job->report_path);
    output_send(output, &self->report.text);
    output_close(output);
    report_free(&self->report);
    return solved;
}
