#include "backprop/batches.h"

#include "backprop/sample.h"
#include "base/memory.h"
#include "encode/dataset.h"

#include <math.h>

enum { MARGIN_PROBES = 32 };

/* A row's inputs, with 0 for a missing value, and then its targets. */
static void write_row(const Problem *problem, int row, float *values)
{
    const Shape *shape = &problem->shape;
    pattern_input(&problem->patterns, row, shape->inputs, values);
    pattern_target(&problem->patterns, row, shape->outputs, values + shape->inputs);
    for (int i = 0; i < shape->inputs; i++)
        values[i] = isnan(values[i]) ? 0 : values[i];
}

/* The squared distance, or any number from `limit` on if it is past that. */
static float distance_within(const float *a, const float *b, int count, float limit)
{
    float sum = 0;
    for (int i = 0; i < count && sum < limit; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

/* The mean distance from some rows to the nearest whose targets are 1 or more away from theirs. */
static float mean_margin(const Problem *problem)
{
    int rows = trainable_patterns(problem), probes = MIN(rows, MARGIN_PROBES);
    int inputs = problem->shape.inputs, outputs = problem->shape.outputs;
    ptrdiff_t width = inputs + outputs;
    float *row = NEW(float, (probes + 1) * width), least[MARGIN_PROBES], mean = 0;
    Rng rng = rng_seeded(0);
    for (int p = 0; p < probes; p++) {
        write_row(problem, rng_below(&rng, rows), row + (p + 1) * width);
        least[p] = INFINITY;
    }
    for (int r = 0; r < rows; r++) {
        write_row(problem, r, row);
        for (int p = 0; p < probes; p++) {
            const float *probe = row + (p + 1) * width;
            float distance = distance_within(row, probe, inputs, least[p]);
            if (distance < least[p] &&
                distance_within(row + inputs, probe + inputs, outputs, 1) >= 1)
                least[p] = distance;
        }
    }
    for (int p = 0; p < probes; p++)
        mean += isinf(least[p]) ? 0 : sqrtf(least[p]) / (float)probes;
    free(row);
    return mean;
}

/*
 * Only the part of the noise that points at another class can do harm, so the deviation follows the
 * whole distance. Among very many inputs it must not drown each one, though.
 */
float noise_for_margin(const Problem *problem)
{
    if (problem->patterns.input != INPUT_ROWS)
        return 0;
    float root = sqrtf((float)problem->shape.inputs);
    return mean_margin(problem) * MIN(0.042F * sqrtf(root), 1.15F / root);
}

static void sort_by_class(Batches *batches, const Patterns *patterns, int classes)
{
    int32_t *labels = NEW(int32_t, batches->order.walk.count);
    for (int row = 0; row < batches->order.walk.count; row++)
        labels[row] = pattern_code(patterns, row);
    batches->class_starts = NEW(int32_t, classes + 1);
    batches->by_class =
        order_by_label(labels, batches->order.walk.count, classes, batches->class_starts);
    free(labels);
}

Batches batches_new(const Problem *problem, const Shape *shape, int size)
{
    const Patterns *patterns = &problem->patterns;
    int rows = trainable_patterns(problem);
    Batches batches = {.size = MIN(size, rows), .order.walk.count = rows};
    batches.picks = NEW(int32_t, 2 * (ptrdiff_t)batches.size);
    batches.batch = batch_new(patterns, shape, batches.size);
    if (patterns->input == INPUT_ROWS && patterns->target == TARGET_CLASS &&
        batches.size <= TILE_PATTERNS) {
        sort_by_class(&batches, patterns, shape->outputs);
        batches.mates = batch_new(patterns, shape, batches.size);
    }
    return batches;
}

void batches_free(Batches *batches)
{
    batch_free(&batches->batch);
    batch_free(&batches->mates);
    FREE_ALL(batches->picks, batches->by_class, batches->class_starts);
}

void batches_archive(Archive *archive, Batches *batches)
{
    walk_archive(archive, &batches->order.walk);
    archive_int(archive, &batches->order.left, 0, batches->order.walk.count);
    archive_bits(archive, &batches->order.rng.state);
}

void batches_restart(Batches *batches, Rng rng)
{
    batches->order.walk = (Walk){.count = batches->order.walk.count, .key = rng_next(&rng)};
    batches->order.left = batches->order.walk.count;
    batches->order.rng = rng;
}

static void add_multiples(float *restrict x, const float *restrict mates,
                          const float *restrict factors, int packs)
{
    for (int i = 0; i < packs; i++, x += LANES, mates += LANES)
        for (int l = 0; l < LANES; l++)
            x[l] += factors[l] * mates[l];
}

/* Add to each row its factor times a random row of its class, and negate the factor. */
static void add_mates(Batches *batches, float *factors)
{
    Batch *batch = &batches->batch;
    int32_t *picks = batches->picks + batches->size;
    for (int at = 0; at < batch->count; at++) {
        const int32_t *start = batches->class_starts + batch->codes[at];
        picks[at] =
            batches->by_class[start[0] + rng_below(&batches->order.rng, start[1] - start[0])];
        factors[at] = -factors[at];
    }
    batch_pick(&batches->mates, picks, batch->count);
    batch_reach(&batches->mates, 0);
    for (ptrdiff_t at = 0; at < batch->count; at += LANES) {
        ptrdiff_t first_input = at * batch->stride + LANES;
        add_multiples(batch->x + first_input, batches->mates.x + first_input, factors + at,
                      batch->inputs);
    }
}

static void add_noise_along_classes(Batches *batches, float size)
{
    float factors[TILE_PATTERNS] = {0};
    batch_reach(&batches->batch, 0);
    for (int at = 0; at < batches->batch.count; at++)
        factors[at] = 0.70710678F * size * rng_normal(&batches->order.rng);
    add_mates(batches, factors);
    add_mates(batches, factors);
}

Batch *batches_next(Batches *batches, InputNoise noise)
{
    Batch *batch = &batches->batch;
    if (batches->size == batches->order.walk.count && noise.along == 0 && noise.around == 0) {
        /* The order within a batch is of no account, so a whole set can stay packed. */
        if (batch->picks || batch->count == 0)
            batch_range(batch, 0, batches->size);
        batches->order.left = 0;
        return batch;
    }
    if (batches->order.left == 0)
        batches_restart(batches, batches->order.rng);
    int count = MIN(batches->size, batches->order.left);
    walk_take(&batches->order.walk, batches->picks, count);
    batches->order.left -= count;
    batch_pick(batch, batches->picks, count);
    if (noise.along > 0 && batches->by_class)
        add_noise_along_classes(batches, noise.along);
    if (noise.around > 0)
        batch_add_noise(batch, noise.around, (uint32_t)rng_next(&batches->order.rng));
    return batch;
}
