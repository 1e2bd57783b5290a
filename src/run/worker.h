/* The ranks that share a run: they train what they are assigned, and tell rank 0 how it goes. */
#ifndef BROOD_WORKER_H
#define BROOD_WORKER_H

#include "run/outcome.h"

/* Runs for a worker to do in turn: new ones, or a single one that has begun. */
typedef struct {
    int first, count;
    int64_t steps; /* done so far */
    double seconds;
    Progress inherited; /* as in SavedRun, like the rest */
    Bytes start, state;
} Assignment;

/* A row of the trace, and the run's time when it came. */
typedef struct {
    TraceRow row;
    double seconds;
} TimedRow;

/* How one run stands. Each of the parts at the end may be empty. */
typedef struct {
    int run;
    bool signalled;
    Outcome outcome;
    Bytes best; /* weights */
    Bytes state;
    Bytes trace; /* the TimedRows since the last update */
} Update;

/* Append to a message. All ranks run one program, so structs go as they are. */
void assignment_pack(const Assignment *assignment, Bytes *message);
/* Read the update at the given place, and return its end. Its parts stay in the message. */
size_t update_unpack(Update *update, const Bytes *message, size_t at);

typedef struct Worker Worker;

/* One for each process. A talkative one sends updates several times a second. */
Worker *worker_new(const Job *job, bool talkative);
/* Carry out a packed Assignment of the farm, and leave packed Updates on the first of the ranks. */
void worker_do(Worker *worker, const Farm *farm, Team *ranks, const Bytes *task, Bytes *result);
void worker_free(Worker *worker);

#endif
