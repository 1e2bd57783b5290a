#include "run/job.h"

#include "base/fail.h"
#include "base/file.h"
#include "model/model.h"

enum { RUN_LIMIT = 1000000 };

static const double usual_tolerance = 0.4;

void job_declare(Job *job, Trainer *trainer, Team *team)
{
    *job = (Job){.trainer = trainer,
                 .team = team,
                 .task = {.problem = &job->problem, .patience = -1},
                 .first_seed = 1,
                 .runs = 1,
                 .budget = {-1, -1},
                 .tolerance = -1,
                 .test_share = -1};
    const Option runs[] = {
        {'s', "SEED", "seed of the first run (default: 1)", .large = &job->first_seed,
         .high = 9e18},
        {'r', "RUNS", "independent runs, with seeds SEED, SEED+1, ... (default: 1)",
         .integer = &job->runs, .low = 1, .high = RUN_LIMIT},
        {'e', "TOL", "solved when every output is nearer than this to its target (default: 0.4)",
         .real = &job->tolerance, .high = 1e9},
        {'f', "SHARE", "keep this share of the patterns out of training, as a test (default: 0)",
         .real = &job->test_share, .high = 1},
        {'g', "STEPS", "budget of a run in generations or epochs (default: none)",
         .large = &job->budget.steps, .high = 1e18},
        {'t', "SECONDS", "budget of a run in time (default: none)", .real = &job->budget.seconds,
         .high = 1e9},
        {'u', "STEPS", "restart after so many without progress; 0 never (default: by the problem)",
         .integer = &job->task.patience, .high = INT32_MAX},
    };
    const Option files[] = {
        {'w', "FILE", "start from this saved network", .input = &job->start_path},
        {'o', "FILE", "save the best network", .output = &job->model_path, .replaces = 'w'},
        {'j', "FILE", "write the report here (default: standard output)",
         .output = &job->report_path},
        {'l', "FILE", "write a trace, one row a step", .output = &job->trace_path},
        {'k', "FILE", "checkpoint here, and resume from here", .output = &job->checkpoint_path},
        {'d', NULL, "print the patterns as CSV and exit", .flag = &job->prints_patterns},
    };
    problem_declare(&job->command);
    COMMAND_ADD(&job->command, runs);
    job->trainer->declare(job->trainer, &job->command);
    COMMAND_ADD(&job->command, files);
}

void job_probe_outputs(const Job *job)
{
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

/* A saved network tells a table's problem its shape and encoding, and so may a checkpoint. */
static void read_start(Job *job, const Bytes *table)
{
    Bytes text = {0};
    if (job->team->rank == 0 && job->start_path)
        text = file_read(job->start_path);
    else if (table)
        bytes_append(&text, table->data, table->size);
    job->team->broadcast(job->team, &text);
    if (job->start_path || text.size > 0) {
        const char *name = job->start_path ? input_name(job->start_path) : job->checkpoint_path;
        job->start = model_read_network(&text, name, &job->problem.start_encoding);
        job->problem.start = &job->start;
    }
    job->task.start = job->start_path ? &job->start : NULL;
    bytes_free(&text);
}

void job_define(Job *job, const Bytes *table)
{
    Problem *problem = &job->problem;
    read_start(job, table);
    problem->goal = HUGE_VAL;
    problem->test_share = fmax(job->test_share, 0);
    problem_define(problem, &job->command, job->team);
    problem_check(problem);
    /* A table is split by its problem, which keeps groups whole and learns nothing of the test. */
    if (job->test_share > 0 && !(problem->encoding && problem->test.count > 0))
        problem_split(problem, job->test_share);
}

static void check_start(const Job *job)
{
    const Shape *saved = &job->start.shape, *wanted = &job->problem.shape;
    if (!shape_equal(saved, wanted))
        fail("%s: this network is %d-%d-%d (%s, %s), and the options ask for %d-%d-%d (%s, %s)",
             input_name(job->start_path), saved->inputs, saved->hidden, saved->outputs,
             activation_names[saved->activation], head_names[saved->head], wanted->inputs,
             wanted->hidden, wanted->outputs, activation_names[wanted->activation],
             head_names[wanted->head]);
}

void job_settle(Job *job)
{
    const Problem *problem = &job->problem;
    if (problem->fitness && !job->trainer->takes_fitness)
        fail("%s has a fitness and no patterns, so there is no gradient to follow: use %sseq",
             problem->name, problem->name);
    if (job->start_path)
        check_start(job);
    job->task.tolerance = job->tolerance < 0 ? usual_tolerance : job->tolerance;
    if (!problem_is_regression(problem) && !problem->fitness)
        job->tolerance = job->task.tolerance;
    job->trainer->settle(job->trainer, &job->task);
}

void job_free(Job *job)
{
    if (job->problem.start_encoding != job->problem.encoding)
        encoding_free(job->problem.start_encoding);
    encoding_free(job->problem.encoding);
    bytes_free(&job->problem.comments);
    net_free(&job->start);
    trainer_free(job->trainer);
}
