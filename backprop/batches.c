#include "backprop/batches.h"

#include "base/memory.h"
#include "run/rows.h"

#include <math.h>

enum { MARGIN_PROBES = 32 };

struct Batches {
    const Dataset *data;
    InputNoise noise;
    Rng rng;
    int size, dealt;
    int32_t *order;
    float *deviations; /* of each input's own noise */
    Patterns rows, offsets;
    Batch batch, mates;
    int32_t *by_class, *class_starts;
    float *offset_rows; /* each row less the mean of its class, in the order of by_class */
};

static const float *row_of(const Dataset *data, int row)
{
    return data->x + (ptrdiff_t)row * data->inputs;
}

static float filled(float value)
{
    return isnan(value) ? 0 : value;
}

/* Numeric targets count as one class while they are within a standard deviation. */
static bool answers_agree(const Dataset *data, ptrdiff_t a, ptrdiff_t b)
{
    if (data->labels)
        return data->labels[a] == data->labels[b];
    return fabsf(data->values[a * data->outputs] - data->values[b * data->outputs]) < 1;
}

/* The distance from a row to the nearest of another class, or 0 if there is none. */
static float margin_of(const Dataset *data, int probe)
{
    const float *from = row_of(data, probe);
    float least = INFINITY;
    for (int row = 0; row < data->rows; row++) {
        const float *to = row_of(data, row);
        float sum = answers_agree(data, row, probe) ? least : 0;
        for (int i = 0; i < data->inputs && sum < least; i++) {
            float difference = filled(from[i]) - filled(to[i]);
            sum += difference * difference;
        }
        least = MIN(least, sum);
    }
    return isinf(least) ? 0 : sqrtf(least);
}

/*
 * Only the part of the noise that points at another class can do harm, so the deviation follows the
 * whole distance. Among very many inputs it must not drown each one, though.
 */
float noise_for_margin(const Dataset *data)
{
    int probes = MIN(data->rows, MARGIN_PROBES);
    float mean = 0;
    Rng rng = rng_seeded(0);
    for (int probe = 0; probe < probes; probe++)
        mean += margin_of(data, rng_below(&rng, data->rows)) / (float)probes;
    float root = sqrtf((float)data->inputs);
    return mean * MIN(0.042F * sqrtf(root), 1.15F / root);
}

static void sort_by_class(Batches *lessons)
{
    const Dataset *data = lessons->data;
    int32_t *starts = lessons->class_starts = NEW(int32_t, data->outputs + 1);
    lessons->by_class = NEW(int32_t, data->rows);
    for (int row = 0; row < data->rows; row++)
        starts[data->labels[row]]++;
    for (int c = 0; c < data->outputs; c++)
        starts[c + 1] += starts[c];
    for (int row = data->rows - 1; row >= 0; row--)
        lessons->by_class[--starts[data->labels[row]]] = row;
}

static void find_offsets(const Dataset *data, const int32_t *rows, int count, float *offsets)
{
    float *mean = NEW(float, data->inputs);
    for (int r = 0; r < count; r++)
        for (int i = 0; i < data->inputs; i++)
            mean[i] += filled(row_of(data, rows[r])[i]) / (float)count;
    for (int r = 0; r < count; r++)
        for (int i = 0; i < data->inputs; i++)
            *offsets++ = filled(row_of(data, rows[r])[i]) - mean[i];
    free(mean);
}

static void prepare_mates(Batches *lessons, const Shape *shape)
{
    const Dataset *data = lessons->data;
    sort_by_class(lessons);
    const int32_t *starts = lessons->class_starts;
    lessons->offset_rows = NEW(float, (ptrdiff_t)data->rows * data->inputs);
    for (int c = 0; c < data->outputs; c++)
        find_offsets(data, lessons->by_class + starts[c], starts[c + 1] - starts[c],
                     lessons->offset_rows + (ptrdiff_t)starts[c] * data->inputs);
    lessons->offsets = lessons->rows;
    lessons->offsets.rows = lessons->offset_rows;
    lessons->offsets.codes = NULL;
    lessons->mates = batch_new(&lessons->offsets, shape, lessons->size);
}

Batches *batches_open(const Dataset *data, const Shape *shape, int size, InputNoise noise, Rng rng)
{
    Batches *lessons = NEW(Batches, 1);
    noise.along = data->labels ? noise.along : 0;
    *lessons = (Batches){.data = data,
                         .noise = noise,
                         .rng = rng,
                         .size = size,
                         .dealt = data->rows,
                         .order = NEW(int32_t, data->rows),
                         .deviations = NEW(float, data->inputs),
                         .rows = dataset_patterns(data)};
    lessons->batch = batch_new(&lessons->rows, shape, size);
    for (int row = 0; row < data->rows; row++)
        lessons->order[row] = row;
    for (int i = 0; i < data->inputs; i++)
        lessons->deviations[i] = noise.around;
    if (noise.along > 0)
        prepare_mates(lessons, shape);
    return lessons;
}

static void add_multiples(float *restrict x, const float *restrict offsets,
                          const float *restrict factors, int packs)
{
    for (int i = 0; i < packs; i++, x += LANES, offsets += LANES)
        for (int l = 0; l < LANES; l++)
            x[l] += factors[l] * offsets[l];
}

static void noise_along_classes(Batches *lessons)
{
    Batch *batch = &lessons->batch;
    int32_t picks[TILE_PATTERNS];
    float factors[TILE_PATTERNS] = {0};
    batch_reach(batch, 0);
    for (int at = 0; at < lessons->size; at++) {
        const int32_t *start = lessons->class_starts + batch->codes[at];
        picks[at] = start[0] + rng_below(&lessons->rng, start[1] - start[0]);
        factors[at] = lessons->noise.along * rng_normal(&lessons->rng);
    }
    batch_pick(&lessons->mates, picks, lessons->size);
    batch_reach(&lessons->mates, 0);
    for (ptrdiff_t at = 0; at < lessons->size; at += LANES) {
        ptrdiff_t first_input = at * batch->stride + LANES;
        add_multiples(batch->x + first_input, lessons->mates.x + first_input, factors + at,
                      batch->inputs);
    }
}

Batch *batches_next(Batches *lessons)
{
    if (lessons->dealt + lessons->size > lessons->data->rows) {
        rng_shuffle(&lessons->rng, lessons->order, lessons->data->rows);
        lessons->dealt = 0;
    }
    batch_pick(&lessons->batch, lessons->order + lessons->dealt, lessons->size);
    lessons->dealt += lessons->size;
    if (lessons->noise.along > 0)
        noise_along_classes(lessons);
    if (lessons->noise.around > 0)
        batch_jitter(&lessons->batch, lessons->deviations, (uint32_t)rng_next(&lessons->rng));
    return &lessons->batch;
}

void batches_close(Batches *lessons)
{
    batch_free(&lessons->batch);
    batch_free(&lessons->mates);
    free(lessons->order);
    free(lessons->deviations);
    free(lessons->by_class);
    free(lessons->class_starts);
    free(lessons->offset_rows);
    free(lessons);
}
