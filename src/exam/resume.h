/* The exam's checkpoint: its finished trials, with a fingerprint of the exam. */
#ifndef BROOD_EXAM_RESUME_H
#define BROOD_EXAM_RESUME_H

#include "exam/results.h"

typedef struct {
    const char *path; /* or NULL for none */
    Bytes options;    /* all that decide the trials */
    Protocol *protocol;
    Results *results;
    int entries; /* the first of the results, which are fitted */

    bool unsaved;
    uint64_t data;
    double born, due;
} ExamCheckpoint;

/*
 * Claim the file, and take its trials into the results. The protocol then keeps all that they do.
 * Refuses a checkpoint of another exam.
 */
void exam_checkpoint_open(ExamCheckpoint *checkpoint);
void exam_checkpoint_save(ExamCheckpoint *checkpoint);
void exam_checkpoint_save_if_due(ExamCheckpoint *checkpoint);

/* Write a trial with its entry's number and its split, or read all three. */
void entry_trial_archive(Archive *archive, const Protocol *protocol, int *entry, int entries,
                         Trial *trial);

#endif
