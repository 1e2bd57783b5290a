/* A job's results as a file, with what it takes to tell whether it is this job's. */
#ifndef BROOD_CHECKPOINT_H
#define BROOD_CHECKPOINT_H

#include "run/results.h"

/* All that decides a job's results, but for its budget. */
typedef struct {
    Bytes release;
    Bytes given;              /* the program and the options that the user typed */
    Bytes options;            /* the program and every option, defaults too */
    uint64_t patterns, files; /* hashes; of the files, 0 unless all can be read twice */
} Fingerprint;

typedef struct {
    Bytes text;
    Archive archive; /* over the text, past the fingerprint; of version 0 if the file is new */
    Fingerprint filed, own;
    Bytes table;         /* for a table: the text of a model with the job's shape and encoding */
    bool inherits_table; /* another release learned that encoding, so it cannot be learned again */
    Bytes comments;      /* for the report */
} Checkpoint;

/* Before the problem is defined: take over the file's text, and read how it begins. */
Checkpoint *checkpoint_open(const Job *job, Bytes text);
/* Once the job is settled: refuse a checkpoint of another job, and read the rest. */
void checkpoint_load(Checkpoint *checkpoint, JobResults *results);
/* What the file is to hold now. */
Bytes checkpoint_text(Checkpoint *checkpoint, JobResults *results);
/* It may be NULL. */
void checkpoint_free(Checkpoint *checkpoint);

/* Of all the problem's patterns, and of the network of -w if that is not NULL. */
uint64_t problem_hash(const Problem *problem, const Net *start);

#endif
