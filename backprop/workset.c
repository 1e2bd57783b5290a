#include "backprop/workset.h"

#include "backprop/walk.h"
#include "base/memory.h"

#include <math.h>

enum { LEAST_SIZE = 64 };

int workset_size_for(const Problem *problem, int patterns_a_weight)
{
    int64_t size = MAX(LEAST_SIZE, (int64_t)patterns_a_weight * shape_weights(&problem->shape));
    size = DIVIDE_UP(size, LANES) * LANES;
    return 3 * size <= trainable_patterns(problem) ? (int)size : 0;
}

static int patterns_in(const Problem *problem, int size)
{
    return size > 0 ? MIN(size, trainable_patterns(problem)) : trainable_patterns(problem);
}

Workset workset_new(const Problem *problem, const Shape *shape, int size)
{
    int count = patterns_in(problem, size);
    Workset sample = {.batch = batch_new(&problem->patterns, shape, count)};
    if (count < trainable_patterns(problem))
        sample.picks = NEW(int32_t, count);
    batch_pick(&sample.batch, sample.picks, count);
    return sample;
}

void workset_free(Workset *sample)
{
    batch_free(&sample->batch);
    free(sample->picks);
}

double workset_bytes(const Problem *problem, int size)
{
    return batch_bytes(&problem->patterns, &problem->shape, patterns_in(problem, size)) +
           (double)MIN(size, problem->patterns.count) * (sizeof(int32_t) + sizeof(float));
}

void workset_archive(Archive *archive, Workset *sample)
{
    if (!sample->picks)
        return;
    int count = sample->batch.count;
    archive_tag(archive, "sample");
    archive_int(archive, &sample->next, 0, count - 1);
    for (int i = 0; i < count; i++)
        archive_int(archive, &sample->picks[i], 0, sample->batch.patterns->count - 1);
    batch_pick(&sample->batch, sample->picks, count);
}

void workset_draw(Workset *sample, int among, Rng *rng)
{
    if (!sample->picks)
        return;
    Walk walk = {among, rng_next(rng), 0};
    batch_pick(&sample->batch, sample->picks, walk_take(&walk, sample->picks, sample->batch.count));
}

void workset_admit(Workset *sample, const int32_t *patterns, int count, float *misses)
{
    int size = sample->batch.count;
    /* Each lap of the sample gives up harder patterns; the last one gives up any. */
    for (int sixty_fourths = 1; count > 0; sixty_fourths *= 2)
        for (int lap = 0; lap < size && count > 0; lap++) {
            int at = sample->next;
            sample->next = at + 1 < size ? at + 1 : 0;
            if (64 * misses[at] < (float)sixty_fourths || sixty_fourths > 64) {
                sample->picks[at] = patterns[--count];
                misses[at] = INFINITY;
            }
        }
    batch_pick(&sample->batch, sample->picks, size);
}
