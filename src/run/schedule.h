/*
 * Sharing a job's runs among the ranks. While runs are many, each has one rank and needs no
 * messages. When so few are left that ranks would idle, they pause, and go on in wider crews.
 */
#ifndef BROOD_SCHEDULE_H
#define BROOD_SCHEDULE_H

#include "run/job.h"

/* Do all the runs of a settled job. Rank 0 returns the exit status. */
int schedule_runs(const Job *job);

#endif
