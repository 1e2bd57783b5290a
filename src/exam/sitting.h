/* Every model's fit on every split, shared out among a team. */
#ifndef BROOD_SITTING_H
#define BROOD_SITTING_H

#include "classify/kinds.h"
#include "exam/results.h"

typedef struct {
    const Sample *sample;
    const Splits *splits;
    const Spec *specs; /* of the first entries of the results */
    int spec_count;
    uint64_t seed;
    bool keep_answers, keep_first; /* fill in each Entry's answers, and its first model */
} Sitting;

/* Every member calls this. Only rank 0's results are used. */
void sitting_run(const Sitting *sitting, Team *team, Results *results);

#endif
