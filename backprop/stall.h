/* When to give up: on an attempt that has stopped getting better, and on a run with no budget. */
#ifndef BROOD_STALL_H
#define BROOD_STALL_H

#include "run/trainer.h"

typedef struct {
    double mark;  /* the loss at the last progress */
    int64_t idle; /* steps since then */
} Stall;

/* Start waiting anew, as when the loss is no longer comparable. */
void stall_reset(Stall *stall);
/* Note a step's loss. It is progress if it is below the mark by this share. */
void stall_note(Stall *stall, double loss, double share);
/* Whether the patience, which is endless if 0, has run out. */
bool stall_outlasts(const Stall *stall, int patience);
void stall_archive(Archive *archive, Stall *stall);

/* Whether a run has done about a minute's work, counted so that every machine agrees. */
bool work_is_spent(const Problem *problem, const Progress *progress);
void progress_archive(Archive *archive, Progress *progress);

#endif
