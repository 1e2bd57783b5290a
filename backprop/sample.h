/* Error estimation: the patterns that a search trains on, which sweeps stock with hard ones. */
#ifndef BROOD_BACKPROP_SAMPLE_H
#define BROOD_BACKPROP_SAMPLE_H

#include "base/rng.h"
#include "net/batch.h"
#include "run/problem.h"

typedef struct {
    const Problem *problem;
    const Shape *shape; /* in training */
    bool fixed;         /* or else it grows when it has no easy pattern to give up */
    Batch batch;
    int32_t *picks;           /* NULL when the sample is all the patterns that may be trained on */
    int next;                 /* where to look first for a pattern to replace */
    float *misses, *emphasis; /* of each pattern, for a pass; NULL if drawn with a size of 0 */
} Sample;

static inline int trainable_patterns(const Problem *problem)
{
    return problem->patterns.count - problem->held_back;
}

/* Draw so many patterns; or take them all, for 0 or more than there are. */
void sample_draw(Sample *sample, int size, Rng *rng);
/* A copy of one that has picks, with this size or a greater. */
Sample sample_copy(const Sample *sample, int size);
void sample_free(Sample *sample);
/* At the most, for one that may grow, or else has all patterns. */
double sample_bytes(const Problem *problem, bool drawn);
double sample_bytes_at(const Problem *problem, int size);
void sample_archive(Archive *archive, Sample *sample);

bool sample_can_grow(const Sample *sample);
/* Take in patterns in place of those that the misses show to be easiest. */
void sample_admit(Sample *sample, const int32_t *patterns, int count, float tolerance, Rng *rng);

#endif
