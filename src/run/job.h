/* What one command asks for: the options that all trainers share, a problem and an algorithm. */
#ifndef BROOD_JOB_H
#define BROOD_JOB_H

#include "run/trainer.h"

enum { RUN_LIMIT = 1000000 };

/* Of one run. A negative value sets no limit. */
typedef struct {
    int64_t steps;
    double seconds;
} Budget;

/* It is the same on every member of the team. */
typedef struct {
    Command command;
    Trainer *trainer;
    Team *team;
    Problem problem;
    Net start;
    Task task; /* but for the seed */
    int64_t first_seed;
    int runs;
    Budget budget;
    const char *model_path, *report_path, *start_path, *trace_path, *checkpoint_path;
    bool dumps;
} Job;

/* Add the shared options and the trainer's to the problem's, and set their defaults. */
void job_declare(Job *job);
/* Once they are parsed: refuse outputs that cannot be written, and read the network of -w. */
void job_open_files(Job *job);
/* Once the problem is defined: check it against -w, and work out the remaining defaults. */
void job_settle(Job *job);
void job_free(Job *job);

#endif
