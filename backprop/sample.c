#include "backprop/sample.h"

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

double sample_bytes(const Problem *problem, bool drawn)
{
    int size = drawn ? size_limit(problem) : 0;
    /* To grow, it is copied. */
    return (drawn ? 2 : 1) * (workset_bytes(problem, size) + 2.0 * size * sizeof(float));
}

/* Without a size there may be a billion patterns, so only a sample has the arrays. */
static Sample sample_of_size(const Sample *like, int size)
{
    Sample sample = {like->problem, like->shape, like->fixed,
                     .set = workset_new(like->problem, like->shape, size)};
    int room = whole_packs(sample.set.batch.count);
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
    workset_free(&sample->set);
    free(sample->misses);
}

static void resize(Sample *sample, int size)
{
    sample_free(sample);
    *sample = sample_of_size(sample, size);
}

void sample_draw(Sample *sample, int size, Rng *rng)
{
    if (size > 0 || sample->misses || sample->set.batch.count == 0)
        resize(sample, size);
    workset_draw(&sample->set, trainable_patterns(sample->problem), rng);
}

void sample_archive(Archive *archive, Sample *sample)
{
    int size = sample->misses ? sample->set.batch.count : 0;
    archive_tag(archive, "size");
    archive_int(archive, &size, 0, trainable_patterns(sample->problem));
    if (archive->reading) {
        archive_expect(archive, size);
        resize(sample, size);
    }
    if (size > 0)
        archive_words(archive, sample->misses, 2 * (size_t)whole_packs(size));
    workset_archive(archive, &sample->set);
}

bool sample_can_grow(const Sample *sample)
{
    return !sample->fixed && sample->set.batch.count < size_limit(sample->problem);
}

/* The last of the patterns, then random ones, fill the new places. */
static void grow(Sample *sample, int size, const int32_t *patterns, int *count, Rng *rng)
{
    Sample old = *sample;
    int before = old.set.batch.count;
    *sample = sample_of_size(&old, size);
    if (sample->set.picks) {
        COPY(sample->set.picks, old.set.picks, before);
        COPY(sample->misses, old.misses, before);
        COPY(sample->emphasis, old.emphasis, before);
        sample->set.next = old.set.next;
        for (int at = before; at < size; at++) {
            sample->set.picks[at] =
                *count > 0 ? patterns[--*count] : rng_below(rng, old.problem->patterns.count);
            sample->misses[at] = 1;
        }
    }
    sample_free(&old);
}

void sample_admit(Sample *sample, const int32_t *patterns, int count, float tolerance, Rng *rng)
{
    int size = sample->set.batch.count, easy = 0;
    for (int at = 0; at < size; at++)
        easy += sample->misses[at] < 0.15F * tolerance;
    if (count > easy && sample_can_grow(sample))
        grow(sample, MIN(whole_packs(size + count - easy), size_limit(sample->problem)), patterns,
             &count, rng);
    if (!sample->set.picks)
        return;
    /* Each lap gives up harder patterns. */
    for (int64_t level = 1; count > 0; level *= 32)
        for (int lap = 0; lap < size && count > 0; lap++) {
            int at = sample->set.next;
            sample->set.next = at + 1 < size ? at + 1 : 0;
            if (sample->misses[at] < 1e-5F * tolerance * (float)level || level > 1 << 20) {
                sample->set.picks[at] = patterns[--count];
                sample->misses[at] = sample->emphasis[at] = 1;
            }
        }
    batch_pick(&sample->set.batch, sample->set.picks, sample->set.batch.count);
}
