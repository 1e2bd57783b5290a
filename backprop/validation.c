#include "backprop/validation.h"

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

Validator validator_new(const Task *task, int sample_size)
{
    const Problem *problem = task->problem;
    const Shape *shape = &problem->shape;
    int tile = MIN(TILE_PATTERNS, problem->patterns.count);
    int sampled = sample_size < trainable_patterns(problem) ? sample_size : 0;
    Validator validator = {.task = task,
                           .sample_size = sampled,
                           .net = net_new(shape),
                           .pass = pass_new(shape, 1),
                           .sweep = batch_new(&problem->patterns, shape, tile),
                           .numbers = NEW(int32_t, tile + sampled),
                           .misses = NEW(float, MAX(tile, sampled))};
    validator.found = validator.numbers + tile;
    if (problem->held_back > 0) {
        validator.held_back = batch_new(&problem->patterns, shape, problem->held_back);
        batch_range(&validator.held_back, trainable_patterns(problem), problem->held_back);
    }
    return validator;
}

void validator_free(Validator *validator)
{
    net_free(&validator->net);
    pass_free(&validator->pass);
    batch_free(&validator->sweep);
    batch_free(&validator->held_back);
    free(validator->numbers);
    free(validator->misses);
}

double validator_bytes(const Problem *problem)
{
    const Shape *shape = &problem->shape;
    return (double)shape_weights(shape) * sizeof(float) + pass_bytes(shape, 1) +
           batch_bytes(&problem->patterns, shape, TILE_PATTERNS) +
           batch_bytes(&problem->patterns, shape, problem->held_back);
}

void validator_receive(Validator *validator, const float *weights, int stride)
{
    net_from_training(&validator->net, validator->task->problem->patterns.input, weights, stride);
}

static Tally present(Validator *validator, Batch *batch, float *misses)
{
    Tally tally;
    validator->pass.misses = misses;
    pass_run(&validator->pass, validator->net.weights, batch, NULL, &tally);
    validator->presentations += batch->count;
    return tally;
}

/* Means over the patterns that a sweep reached. */
typedef struct {
    double wrong, error;
} Finding;

/* In order of number, to the end or, if that will do, to the first tile with a wrong pattern. */
static Finding sweep_in_order(Validator *validator, bool to_the_end)
{
    int count = trainable_patterns(validator->task->problem), reached = 0;
    Finding sums = {0};
    while (reached < count && (to_the_end || sums.wrong == 0)) {
        batch_range(&validator->sweep, reached, MIN(TILE_PATTERNS, count - reached));
        Tally tally = present(validator, &validator->sweep, NULL);
        sums = (Finding){sums.wrong + tally.wrong, sums.error + tally.error};
        reached += validator->sweep.count;
    }
    return (Finding){sums.wrong / reached, sums.error / reached};
}

static void restock(Validator *validator, Workset *sample, int found)
{
    for (int first = 0; first < sample->batch.count; first += TILE_PATTERNS) {
        batch_pick(&validator->sweep, sample->picks + first,
                   MIN(TILE_PATTERNS, sample->batch.count - first));
        present(validator, &validator->sweep, validator->misses + first);
    }
    workset_admit(sample, validator->found, found, validator->misses);
}

/* In a random order, so that a part of the sweep is a fair estimate of the whole. */
static Finding sweep_for_sample(Validator *validator, Workset *sample, Rng *rng)
{
    Walk walk = {trainable_patterns(validator->task->problem), rng_next(rng), 0};
    int size = validator->sample_size, quota = DIVIDE_UP(size, 8), found = 0, reached = 0;
    /* Finding more is not worth much longer than training on the sample takes. */
    int64_t enough = (int64_t)size * 32;
    Finding sums = {0};
    for (int taken; found < quota && (found == 0 || reached < enough) &&
                    (taken = walk_take(&walk, validator->numbers, TILE_PATTERNS)) > 0;) {
        batch_pick(&validator->sweep, validator->numbers, taken);
        Tally tally = present(validator, &validator->sweep, validator->misses);
        sums = (Finding){sums.wrong + tally.wrong, sums.error + tally.error};
        reached += taken;
        for (int i = 0; tally.wrong > 0 && i < taken && found < quota; i++)
            if (!(validator->misses[i] < validator->pass.tolerance))
                validator->found[found++] = validator->numbers[i];
    }
    if (found > 0 && sample)
        restock(validator, sample, found);
    return (Finding){sums.wrong / reached, sums.error / reached};
}

static double demerit_of(Validator *validator, Workset *sample, Rng *rng, bool *solved)
{
    const Problem *problem = validator->task->problem;
    if (problem->held_back > 0) {
        Tally tally = present(validator, &validator->held_back, NULL);
        *solved = tally.wrong == 0 && solving_ends(problem) &&
                  sweep_in_order(validator, false).wrong == 0;
        return tally.error / problem->held_back;
    }
    Finding finding = validator->sample_size ? sweep_for_sample(validator, sample, rng)
                                             : sweep_in_order(validator, true);
    if (!solving_ends(problem))
        return finding.error;
    *solved = finding.wrong == 0;
    /* The error settles ties: it counts for less than one pattern. */
    return finding.wrong + finding.error / (1 + finding.error) / problem->patterns.count;
}

void validator_challenge(Validator *validator, Champion *champion)
{
    Rng rng = rng_seeded(0);
    int64_t presentations = validator->presentations;
    if (!champion->solved)
        validator_weigh(validator, champion, NULL, &rng);
    validator->presentations = presentations;
}

double validator_weigh(Validator *validator, Champion *champion, Workset *sample, Rng *rng)
{
    if (!net_is_finite(&validator->net))
        return INFINITY;
    Champion rival = {.net = validator->net};
    validator->pass.tolerance = tolerance_as_float(validator->task->tolerance);
    rival.demerit = demerit_of(validator, sample, rng, &rival.solved);
    champion_challenge(champion, &rival);
    return rival.demerit;
}
