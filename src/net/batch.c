#include "net/batch.h"

#include "base/memory.h"

enum { ROOM_BYTES = 32 << 20 };

/* An odd stride keeps successive packs out of one set of the cache. */
static int stride_for(const Patterns *patterns, const Shape *shape)
{
    return patterns->input == INPUT_ONE_HOT ? 1 : (shape->inputs + 1) | 1;
}

static int values_for(const Patterns *patterns, const Shape *shape)
{
    return patterns->target == TARGET_VALUES ? shape->outputs : 0;
}

static int pattern_bytes(const Patterns *patterns, const Shape *shape)
{
    return (stride_for(patterns, shape) + values_for(patterns, shape) + 2) * (int)sizeof(float);
}

/* Rows are in memory as it is, so a second copy of them is in proportion. */
static int room_for(const Patterns *patterns, const Shape *shape, int wanted)
{
    if (wanted <= TILE_PATTERNS || patterns->input == INPUT_ROWS ||
        wanted <= ROOM_BYTES / pattern_bytes(patterns, shape))
        return DIVIDE_UP(MAX(wanted, 1), LANES) * LANES;
    return TILE_PATTERNS;
}

double batch_bytes(const Patterns *patterns, const Shape *shape, int room)
{
    return (double)room_for(patterns, shape, room) * pattern_bytes(patterns, shape);
}

Batch batch_new(const Patterns *patterns, const Shape *shape, int room)
{
    Batch batch = {.patterns = patterns,
                   .inputs = shape->inputs,
                   .outputs = shape->outputs,
                   .centred = shape->activation == HIDDEN_CENTRED,
                   .room = room_for(patterns, shape, room),
                   .stride = stride_for(patterns, shape)};
    batch.x =
        NEW_ALIGNED(float, (ptrdiff_t)batch.room *(batch.stride + values_for(patterns, shape)));
    batch.values = batch.x + (ptrdiff_t)batch.room * batch.stride;
    batch.numbers = NEW(int32_t, 2 * (ptrdiff_t)batch.room);
    batch.codes = batch.numbers + batch.room;
    return batch;
}

void batch_free(Batch *batch)
{
    free(batch->x);
    free(batch->numbers);
}

void batch_range(Batch *batch, int first, int count)
{
    batch_pick(batch, NULL, count);
    batch->first = first;
}

void batch_pick(Batch *batch, const int32_t *picks, int count)
{
    batch->picks = picks;
    batch->count = count;
    batch->packed = 0;
}

int batch_reach(Batch *batch, int place)
{
    if (place < batch->window || place >= batch->window + batch->packed) {
        batch->window = place - place % batch->room;
        batch->packed = MIN(batch->room, batch->count - batch->window);
        SIMD_CHOOSE(pack_window)(batch);
    }
    return place - batch->window;
}

void batch_add_noise(Batch *batch, float deviation, uint32_t key)
{
    batch_reach(batch, 0);
    if (deviation > 0)
        SIMD_CHOOSE(noise_window)(batch, deviation, key);
}
