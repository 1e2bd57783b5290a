/* Every model's trial on every split, shared out among a team. */
#ifndef BROOD_EXAM_DISPATCH_H
#define BROOD_EXAM_DISPATCH_H

#include "exam/resume.h"

typedef struct {
    const Protocol *protocol;
    const Spec *specs; /* of the first entries of the results */
    int spec_count;

    /* On rank 0. */
    Results *results;
    ExamCheckpoint *checkpoint;
} Dispatch;

/*
 * Do the trials that are not done yet. Every member calls this. After a signal it returns false at
 * once, and a fit may still be running: the protocol and the specs must then never be freed.
 */
bool dispatch_run(const Dispatch *dispatch, Team *team);

#endif
