/* Rank 0's record of all the runs of a job: what a checkpoint saves and the report prints. */
#ifndef BROOD_RUN_RESULTS_H
#define BROOD_RUN_RESULTS_H

#include "run/worker.h"

/* What it takes to go on with a run. Networks are bare weights, and any part may be empty. */
typedef struct {
    Bytes best;
    Bytes state; /* the trainer's own, which no other release can read */
    /* Where a run was taken over from another release: the network, and the counts up to there. */
    Bytes start;
    Progress inherited;
} SavedRun;

typedef struct {
    Outcome outcome;
    int64_t traced;  /* steps below this one are in the trace */
    SavedRun *saved; /* without it, the run starts from its seed and comes the same way */
} RunRecord;

/* The best network among some runs. */
typedef struct {
    Net net; /* with no weights until there is one */
    int run;
    Merit merit;
} Winner;

/* How much of a trace file agrees with the results. */
typedef struct {
    int64_t size;
    uint64_t hash;
} TraceMark;

typedef struct {
    const Job *job;
    RunRecord *runs;
    int open_runs;
    size_t spent_bytes;     /* saved of the spent runs */
    Winner winners[PHASES]; /* kept apart, since another budget voids only the spent runs' */
    TraceMark trace;
} JobResults;

/* With runs that have yet to start. */
JobResults job_results_new(const Job *job);
void job_results_free(JobResults *results);
/* Take the update of an open run. */
void job_results_record(JobResults *results, const Update *update);
/* Once the records have been read from a checkpoint: count the open runs and the bytes. */
void job_results_recount(JobResults *results);
/* The states are another release's: let each unsolved run go on from its best network. */
void job_results_inherit(JobResults *results);
/* The budget has grown: open the spent runs again. */
void job_results_reopen(JobResults *results);
/* The network to save, or NULL. Ties go to the lower seed, whatever the order of the updates. */
const Winner *job_results_winner(const JobResults *results);

/* A record's saved run, which is made if there is none. */
SavedRun *saved_run(RunRecord *record);

#endif
