#include "backprop/judge.h"

#include "backprop/walk.h"
#include "base/memory.h"
#include "net/apply.h"
#include "net/coding.h"

#include <math.h>

Champion champion_new(const Shape *shape)
{
    return (Champion){net_new(shape), INFINITY, false};
}

void champion_challenge(Champion *champion, const Champion *rival)
{
    if (champion->solved || !(rival->solved || rival->demerit < champion->demerit))
        return;
    COPY(champion->net.weights, rival->net.weights, shape_weights(&rival->net.shape));
    champion->demerit = rival->demerit;
    champion->solved = rival->solved;
}

void champion_archive(Archive *archive, Champion *champion)
{
    archive_tag(archive, "champion");
    archive_double(archive, &champion->demerit);
    archive_bool(archive, &champion->solved);
    archive_words(archive, champion->net.weights, (size_t)shape_weights(&champion->net.shape));
}

Judge judge_new(const Task *task, int sample_size)
{
    const Problem *problem = task->problem;
    const Shape *shape = &problem->shape;
    int tile = MIN(TILE_PATTERNS, problem->patterns.count);
    int sampled = sample_size < trainable_patterns(problem) ? sample_size : 0;
    Judge judge = {.task = task,
                   .sample_size = sampled,
                   .net = net_new(shape),
                   .pass = pass_new(shape, 1),
                   .sweep = batch_new(&problem->patterns, shape, tile),
                   .numbers = NEW(int32_t, tile + sampled),
                   .misses = NEW(float, MAX(tile, sampled))};
    judge.found = judge.numbers + tile;
    if (problem->held_back > 0) {
        judge.held_back = batch_new(&problem->patterns, shape, problem->held_back);
        batch_range(&judge.held_back, trainable_patterns(problem), problem->held_back);
    }
    return judge;
}

void judge_free(Judge *judge)
{
    net_free(&judge->net);
    pass_free(&judge->pass);
    batch_free(&judge->sweep);
    batch_free(&judge->held_back);
    free(judge->numbers);
    free(judge->misses);
}

double judge_bytes(const Problem *problem)
{
    const Shape *shape = &problem->shape;
    return (double)shape_weights(shape) * sizeof(float) + pass_bytes(shape, 1) +
           batch_bytes(&problem->patterns, shape, TILE_PATTERNS) +
           batch_bytes(&problem->patterns, shape, problem->held_back);
}

void judge_receive(Judge *judge, const float *weights, int stride)
{
    net_from_training(&judge->net, judge->task->problem->patterns.input, weights, stride);
}

static Tally present(Judge *judge, Batch *batch, float *misses)
{
    Tally tally;
    judge->pass.misses = misses;
    pass_run(&judge->pass, judge->net.weights, batch, NULL, &tally);
    judge->presentations += batch->count;
    return tally;
}

/* Means over the patterns that a sweep reached. */
typedef struct {
    double wrong, error;
} Finding;

/* In order of number, to the end or, if that will do, to the first tile with a wrong pattern. */
static Finding sweep_in_order(Judge *judge, bool to_the_end)
{
    int count = trainable_patterns(judge->task->problem), reached = 0;
    Finding sums = {0};
    while (reached < count && (to_the_end || sums.wrong == 0)) {
        batch_range(&judge->sweep, reached, MIN(TILE_PATTERNS, count - reached));
        Tally tally = present(judge, &judge->sweep, NULL);
        sums = (Finding){sums.wrong + tally.wrong, sums.error + tally.error};
        reached += judge->sweep.count;
    }
    return (Finding){sums.wrong / reached, sums.error / reached};
}

static void restock(Judge *judge, Workset *sample, int found)
{
    for (int first = 0; first < sample->batch.count; first += TILE_PATTERNS) {
        batch_pick(&judge->sweep, sample->picks + first,
                   MIN(TILE_PATTERNS, sample->batch.count - first));
        present(judge, &judge->sweep, judge->misses + first);
    }
    workset_admit(sample, judge->found, found, judge->misses);
}

/* In a random order, so that a part of the sweep is a fair estimate of the whole. */
static Finding sweep_for_sample(Judge *judge, Workset *sample, Rng *rng)
{
    Walk walk = {trainable_patterns(judge->task->problem), rng_next(rng), 0};
    int size = judge->sample_size, quota = DIVIDE_UP(size, 8), found = 0, reached = 0;
    /* Finding more is not worth much longer than training on the sample takes. */
    int64_t enough = (int64_t)size * 32;
    Finding sums = {0};
    for (int taken; found < quota && (found == 0 || reached < enough) &&
                    (taken = walk_take(&walk, judge->numbers, TILE_PATTERNS)) > 0;) {
        batch_pick(&judge->sweep, judge->numbers, taken);
        Tally tally = present(judge, &judge->sweep, judge->misses);
        sums = (Finding){sums.wrong + tally.wrong, sums.error + tally.error};
        reached += taken;
        for (int i = 0; tally.wrong > 0 && i < taken && found < quota; i++)
            if (!(judge->misses[i] < judge->pass.tolerance))
                judge->found[found++] = judge->numbers[i];
    }
    if (found > 0 && sample)
        restock(judge, sample, found);
    return (Finding){sums.wrong / reached, sums.error / reached};
}

static double demerit_of(Judge *judge, Workset *sample, Rng *rng, bool *solved)
{
    const Problem *problem = judge->task->problem;
    if (problem->held_back > 0) {
        Tally tally = present(judge, &judge->held_back, NULL);
        *solved =
            tally.wrong == 0 && solving_ends(problem) && sweep_in_order(judge, false).wrong == 0;
        return tally.error / problem->held_back;
    }
    Finding finding =
        judge->sample_size ? sweep_for_sample(judge, sample, rng) : sweep_in_order(judge, true);
    if (!solving_ends(problem))
        return finding.error;
    *solved = finding.wrong == 0;
    /* The error settles ties: it counts for less than one pattern. */
    return finding.wrong + finding.error / (1 + finding.error) / problem->patterns.count;
}

void judge_challenge(Judge *judge, Champion *champion)
{
    Rng rng = rng_seeded(0);
    int64_t presentations = judge->presentations;
    if (!champion->solved)
        judge_weigh(judge, champion, NULL, &rng);
    judge->presentations = presentations;
}

double judge_weigh(Judge *judge, Champion *champion, Workset *sample, Rng *rng)
{
    if (!net_is_finite(&judge->net))
        return INFINITY;
    Champion rival = {.net = judge->net};
    judge->pass.tolerance = tolerance_as_float(judge->task->tolerance);
    rival.demerit = demerit_of(judge, sample, rng, &rival.solved);
    champion_challenge(champion, &rival);
    return rival.demerit;
}
