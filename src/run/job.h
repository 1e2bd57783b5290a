/* What one command asks for: the options that all trainers share, a problem and an algorithm. */
#ifndef BROOD_JOB_H
#define BROOD_JOB_H

#include "run/trainer.h"

/* Of one run. A negative value sets no limit. */
typedef struct {
    int64_t steps;
    double seconds;
} Budget;

/* It is the same on every rank. */
typedef struct {
    Command command;
    Trainer *trainer;
    Team *team;
    Problem problem;
    Net start; /* of -w; or for a table, the shape of a checkpoint's networks */
    Task task; /* but for the seed */
    int64_t first_seed;
    int runs;
    Budget budget;
    double tolerance, test_share; /* negative if there is none */
    const char *model_path, *report_path, *start_path, *trace_path, *checkpoint_path;
    bool prints_patterns;
} Job;

/* Start a job with the options of the problem, the trainer and all trainers, and their defaults. */
void job_declare(Job *job, Trainer *trainer, Team *team);
/* Once they are parsed, on rank 0: refuse outputs that cannot be written. */
void job_probe_outputs(const Job *job);
/* Define and check the problem. Rank 0 may give the table of a checkpoint, as if by -w. */
void job_define(Job *job, const Bytes *table);
/* Check it against -w, and work out the remaining defaults. */
void job_settle(Job *job);
/* Release the trainer too. */
void job_free(Job *job);

static inline size_t weight_bytes(const Job *job)
{
    return (size_t)shape_weights(&job->problem.shape) * sizeof(float);
}

/* Whether the targets are numbers that no network is expected to match. */
static inline bool problem_is_regression(const Problem *problem)
{
    return problem->patterns.target == TARGET_VALUES && (problem->noisy || problem->encoding);
}

/* Refuse a problem that breaks a rule of brood-problem(3). */
void problem_check(const Problem *problem);
/* Move a share of the patterns to the test, the same ones for every seed. */
void problem_split(Problem *problem, double share);
/* Write the patterns as CSV, as the network sees them. NULL means standard output. */
void problem_print(const Problem *problem, const char *path);

#endif
