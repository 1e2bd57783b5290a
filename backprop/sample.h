/* A workset that grows: when it has no easy pattern to give up, a wrong one is added to it. */
#ifndef BROOD_BACKPROP_SAMPLE_H
#define BROOD_BACKPROP_SAMPLE_H

#include "backprop/workset.h"

typedef struct {
    const Problem *problem;
    const Shape *shape; /* in training */
    bool fixed;         /* in size */
    Workset set;
    float *misses, *emphasis; /* of each pattern, for a pass */
} Sample;

/* Draw so many patterns; or take them all, for 0 or more than there are. */
void sample_draw(Sample *sample, int size, Rng *rng);
void sample_free(Sample *sample);
/* At the most. */
double sample_bytes(const Problem *problem, bool drawn);
void sample_archive(Archive *archive, Sample *sample);

bool sample_can_grow(const Sample *sample);
void sample_admit(Sample *sample, const int32_t *patterns, int count, float tolerance, Rng *rng);

#endif
