/* A crew's side of a job: it trains the runs that it is given, and tells rank 0 how they go. */
#ifndef BROOD_WORKER_H
#define BROOD_WORKER_H

#include "run/job.h"

typedef struct Worker Worker;

/* One for each process. A talkative one sends news several times a second. */
Worker *worker_new(const Job *job, bool talkative);
/* Carry out a packed Order of the farm, and leave packed News on the crew's first member. */
void worker_do(Worker *worker, const Farm *farm, Team *ranks, const Bytes *task, Bytes *result);
void worker_free(Worker *worker);

#endif
