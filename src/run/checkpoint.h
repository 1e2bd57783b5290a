/* The ledger as a file, with a fingerprint of the job that it belongs to. */
#ifndef BROOD_CHECKPOINT_H
#define BROOD_CHECKPOINT_H

#include "run/results.h"

/* All that decides a job's results, but for its budget. */
typedef struct {
    Bytes options;
    uint64_t data;
} Fingerprint;

/* The caller frees the options. */
Fingerprint fingerprint_of(const Job *job);

/* Write a ledger, or read into a new one and refuse a checkpoint of another job. */
void checkpoint_archive(Archive *archive, const Fingerprint *fingerprint, JobResults *job_results);
/* Read the file of -k, if there is one yet. */
void checkpoint_load(const Fingerprint *fingerprint, JobResults *job_results);
/* Replace it, all at once. */
void checkpoint_save(const Fingerprint *fingerprint, JobResults *job_results);

#endif
