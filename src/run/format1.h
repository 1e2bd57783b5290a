/* Checkpoints of brood 1.0, which kept each run's networks inside its trainer's state. */
#ifndef BROOD_FORMAT1_H
#define BROOD_FORMAT1_H

#include "run/checkpoint.h"

/* Where " -x" stands in spelled options, outside quotes; or NULL. */
const char *format1_find_option(const char *options, char letter);
/* Whether the job is the one that the filed options spell out, with 1.0's defaults. */
bool format1_same_options(const Checkpoint *checkpoint, const Job *job);
/* Fill in a saved run's best network from its state, if the state has one. */
void format1_find_best(SavedRun *saved, const Job *job, const char *name);

/*
 * For tab*, whose checkpoints lacked their encoding: learn it from the table as 1.0 did, and put it
 * in the checkpoint's table. Fails unless the rows then have the filed hash.
 */
void format1_recall_table(Checkpoint *checkpoint, const Job *job);

#endif
