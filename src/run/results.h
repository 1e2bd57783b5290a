/* Rank 0's record of all the runs of a job: what a checkpoint saves and the report prints. */
#ifndef BROOD_RUN_RESULTS_H
#define BROOD_RUN_RESULTS_H

#include "run/job.h"
#include "run/message.h"

typedef struct {
    Outcome outcome;
    int64_t traced; /* steps below this one are in the trace */
    Bytes state;    /* without one, the run starts from its seed and takes the same course */
} Account;

/* The best network among some runs. */
typedef struct {
    Net net; /* with no weights until there is one */
    int run;
    Merit merit;
} Winner;

/* How much of a trace file agrees with the ledger. */
typedef struct {
    int64_t size;
    uint64_t hash;
} TraceMark;

typedef struct {
    const Job *job;
    Account *accounts;
    int open_runs;
    size_t spent_bytes;     /* of the spent runs' states */
    Winner winners[PHASES]; /* kept apart, since another budget voids only the spent runs' */
    TraceMark trace;
} JobResults;

/* A ledger of runs that have yet to start. */
JobResults job_results_new(const Job *job);
void job_results_free(JobResults *job_results);
/* Enter the news of an open run. */
void job_results_record(JobResults *job_results, const News *news);
/* The budget has changed: open the spent runs again. */
void job_results_reopen(JobResults *job_results);
/* The network to save, or NULL. Ties go to the lower seed, so the order of news plays no part. */
const Winner *job_results_winner(const JobResults *job_results);

#endif
