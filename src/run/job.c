#include "run/job.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "model/model.h"

#include <string.h>

void job_declare(Job *job)
{
    job->first_seed = 1;
    job->runs = 1;
    job->problem.goal = HUGE_VAL;
    job->budget = (Budget){-1, -1};
    job->task = (Task){.problem = &job->problem, .tolerance = 0.4, .patience = -1};
    const Option runs[] = {
        {'s', "SEED", "seed of the first run (default: 1)", .large = &job->first_seed,
         .high = 9e18},
        {'r', "RUNS", "independent runs, with seeds SEED, SEED+1, ... (default: 1)",
         .integer = &job->runs, .low = 1, .high = RUN_LIMIT},
        {'e', "TOL", "solved when every output is nearer than this to its target (default: 0.4)",
         .real = &job->task.tolerance, .high = 1e9},
        {'g', "STEPS", "budget of a run in generations or epochs (default: none)",
         .large = &job->budget.steps, .high = 1e18},
        {'t', "SECONDS", "budget of a run in time (default: none)", .real = &job->budget.seconds,
         .high = 1e9},
        {'u', "STEPS",
         "start afresh after so many without progress; 0 never (default: by the problem)",
         .integer = &job->task.patience, .high = INT32_MAX},
    };
    const Option files[] = {
        {'w', "FILE", "start from this saved network", .input = &job->start_path},
        {'o', "FILE", "save the best network", .output = &job->model_path, .replaces = 'w'},
        {'j', "FILE", "write the report here (default: standard output)",
         .output = &job->report_path},
        {'l', "FILE", "write a trace, one row a step", .output = &job->trace_path},
        {'k', "FILE", "checkpoint here, and resume from here", .output = &job->checkpoint_path},
        {'d', NULL, "print the patterns as CSV and exit", .flag = &job->dumps},
    };
    COMMAND_ADD(&job->command, runs);
    job->trainer->declare(job->trainer, &job->command);
    COMMAND_ADD(&job->command, files);
}

static void probe_outputs(const Job *job)
{
    if (is_dash(job->checkpoint_path))
        fail("-k -: a checkpoint must be a file");
    if (job->checkpoint_path && same_file(job->model_path, job->start_path))
        fail("-o %s: resuming from -k needs the network of -w as it was", job->model_path);
    bool reports = !job->report_path || is_dash(job->report_path);
    if (reports + is_dash(job->model_path) + is_dash(job->trace_path) > 1)
        fail("only one of the report, -o and -l can go to standard output; -j moves the report");
    output_probe(job->report_path);
    output_probe(job->model_path);
    output_probe(job->trace_path);
    output_probe(job->checkpoint_path);
}

static void read_start(Job *job)
{
    Bytes text = job->team->rank == 0 ? file_read(job->start_path) : (Bytes){0};
    job->team->broadcast(job->team, &text);
    job->start =
        model_read_network(&text, input_name(job->start_path), &job->problem.start_encoding);
    job->problem.start = job->task.start = &job->start;
    bytes_free(&text);
}

void job_open_files(Job *job)
{
    if (job->team->rank == 0)
        probe_outputs(job);
    if (job->start_path)
        read_start(job);
}

static void check_start(const Job *job)
{
    const Shape *saved = &job->start.shape, *wanted = &job->problem.shape;
    if (shape_equal(saved, wanted))
        return;
    fail(
        "%s: this network is %d-%d-%d (%s, %s), and the options ask for %d-%d-%d (default: %s, %s)",
        input_name(job->start_path), saved->inputs, saved->hidden, saved->outputs,
        activation_names[saved->activation], head_names[saved->head], wanted->inputs,
        wanted->hidden, wanted->outputs, activation_names[wanted->activation],
        head_names[wanted->head]);
}

void job_settle(Job *job)
{
    shape_check(&job->problem.shape);
    if (job->problem.fitness && !job->trainer->takes_fitness)
        fail("%s has a fitness and no patterns, so there is no gradient to follow: use %sseq",
             job->problem.name, job->problem.name);
    if (job->start_path)
        check_start(job);
    job->trainer->settle(job->trainer, &job->task);
}

void job_free(Job *job)
{
    if (job->problem.start_encoding != job->problem.encoding)
        encoding_free(job->problem.start_encoding);
    encoding_free(job->problem.encoding);
    bytes_free(&job->problem.comments);
    bytes_free(&job->trainer->description);
    net_free(&job->start);
}
