/* Every model's fit on every split, shared out among a team. */
#ifndef BROOD_EXAM_DISPATCH_H
#define BROOD_EXAM_DISPATCH_H

#include "exam/results.h"
#include "learn/kinds.h"

typedef struct {
    const LabelledTable *labelled;
    const Splits *splits;
    const Spec *specs; /* of the first entries of the results */
    int spec_count;
    uint64_t seed;
    bool keep_answers, keep_first; /* fill in each Entry's answers, and its first model */
} Dispatch;

/* Every member calls this. Only rank 0's results are used. */
void dispatch_run(const Dispatch *dispatch, Team *team, Results *results);

#endif
