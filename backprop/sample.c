#include "backprop/sample.h"

#include "backprop/walk.h"
#include "base/memory.h"

/* Past its limit, a sample gives up its easiest patterns, however hard they are. */
enum { MOST_A_WEIGHT = 16, LEAST_LIMIT = 1024 };

static int whole_packs(int count)
{
    return DIVIDE_UP(count, LANES) * LANES;
}

static int size_limit(const Problem *problem)
{
    int64_t most = LEAST_LIMIT + (int64_t)MOST_A_WEIGHT * shape_weights(&problem->shape);
    return (int)MIN(most, problem->patterns.count);
}

static int patterns_in(const Problem *problem, int size)
{
    return size > 0 ? MIN(size, trainable_patterns(problem)) : trainable_patterns(problem);
}

double sample_bytes_at(const Problem *problem, int size)
{
    return batch_bytes(&problem->patterns, &problem->shape, patterns_in(problem, size)) +
           (double)size * (sizeof(int32_t) + 2 * sizeof(float));
}

/* To grow, it is copied. */
double sample_bytes(const Problem *problem, bool drawn)
{
    return drawn ? 2 * sample_bytes_at(problem, size_limit(problem)) : sample_bytes_at(problem, 0);
}

/* Without a size there may be a billion patterns, so only a sample has the arrays. */
static Sample sample_of_size(const Sample *like, int size)
{
    const Problem *problem = like->problem;
    int count = patterns_in(problem, size), room = whole_packs(count);
    Sample sample = {problem, like->shape, like->fixed,
                     .batch = batch_new(&problem->patterns, like->shape, count)};
    if (count < trainable_patterns(problem))
        sample.picks = NEW(int32_t, count);
    batch_pick(&sample.batch, sample.picks, count);
    if (size == 0)
        return sample;
    sample.misses = NEW(float, 2 * (ptrdiff_t)room);
    sample.emphasis = sample.misses + room;
    for (int i = 0; i < room; i++)
        sample.emphasis[i] = 1;
    return sample;
}

void sample_free(Sample *sample)
{
    batch_free(&sample->batch);
    free(sample->picks);
    free(sample->misses);
}

static void resize(Sample *sample, int size)
{
    Sample old = *sample;
    *sample = sample_of_size(&old, size);
    sample_free(&old);
}

void sample_draw(Sample *sample, int size, Rng *rng)
{
    if (size > 0 || sample->misses || sample->batch.count == 0)
        resize(sample, size);
    if (!sample->picks)
        return;
    Walk walk = {trainable_patterns(sample->problem), rng_next(rng), 0};
    batch_pick(&sample->batch, sample->picks, walk_take(&walk, sample->picks, size));
}

void sample_archive(Archive *archive, Sample *sample)
{
    int size = sample->misses ? sample->batch.count : 0,
        among = trainable_patterns(sample->problem);
    archive_tag(archive, "size");
    archive_int(archive, &size, 0, among);
    if (archive->reading) {
        archive_expect(archive, size);
        resize(sample, size);
    }
    if (size > 0)
        archive_words(archive, sample->misses, 2 * (size_t)whole_packs(size));
    if (!sample->picks)
        return;
    archive_tag(archive, "sample");
    archive_int(archive, &sample->next, 0, size - 1);
    for (int i = 0; i < size; i++)
        archive_int(archive, &sample->picks[i], 0, among - 1);
    batch_pick(&sample->batch, sample->picks, size);
}

bool sample_can_grow(const Sample *sample)
{
    return !sample->fixed && sample->batch.count < size_limit(sample->problem);
}

Sample sample_copy(const Sample *sample, int size)
{
    Sample copy = sample_of_size(sample, size);
    int count = sample->batch.count;
    if (!copy.picks)
        return copy;
    COPY(copy.picks, sample->picks, count);
    COPY(copy.misses, sample->misses, count);
    COPY(copy.emphasis, sample->emphasis, count);
    copy.next = sample->next;
    return copy;
}

/* The last of the patterns, then random ones, fill the new places. */
static void grow(Sample *sample, int size, const int32_t *patterns, int *count, Rng *rng)
{
    Sample old = *sample;
    *sample = sample_copy(&old, size);
    for (int at = old.batch.count; sample->picks && at < size; at++) {
        sample->picks[at] =
            *count > 0 ? patterns[--*count] : rng_below(rng, old.problem->patterns.count);
        sample->misses[at] = 1;
    }
    sample_free(&old);
}

void sample_admit(Sample *sample, const int32_t *patterns, int count, float tolerance, Rng *rng)
{
    int size = sample->batch.count, easy = 0;
    for (int at = 0; at < size; at++)
        easy += sample->misses[at] < 0.15F * tolerance;
    if (count > easy && sample_can_grow(sample))
        grow(sample, MIN(whole_packs(size + count - easy), size_limit(sample->problem)), patterns,
             &count, rng);
    if (!sample->picks)
        return;
    /* Each lap gives up harder patterns. */
    for (int64_t level = 1; count > 0; level *= 32)
        for (int lap = 0; lap < size && count > 0; lap++) {
            int at = sample->next;
            sample->next = at + 1 < size ? at + 1 : 0;
            if (sample->misses[at] < 1e-5F * tolerance * (float)level || level > 1 << 20) {
                sample->picks[at] = patterns[--count];
                sample->misses[at] = sample->emphasis[at] = 1;
            }
        }
    batch_pick(&sample->batch, sample->picks, sample->batch.count);
}
