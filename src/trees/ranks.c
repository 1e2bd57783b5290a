#include "trees/ranks.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { DIGIT_LIMIT = 11, STRIP_ROWS = 64 };

float *dataset_columns(const Dataset *data)
{
    size_t rows = (size_t)data->rows, inputs = (size_t)data->features;
    float *columns = NEW(float, rows *inputs);
    for (size_t first = 0; first < rows; first += STRIP_ROWS)
        for (size_t i = 0; i < inputs; i++)
            for (size_t r = first; r < MIN(first + STRIP_ROWS, rows); r++) {
                /* Adding 0 turns -0 into 0. */
                float value = (float)data->cells[r * inputs + i] + 0.0F;
                columns[i * rows + r] = isnan(value) ? -INFINITY : CLAMP(value, -FLT_MAX, FLT_MAX);
            }
    return columns;
}

static void sort_by_digit(const uint64_t *keys, uint64_t *sorted, int count, int shift, int bits)
{
    int32_t starts[1 << DIGIT_LIMIT];
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    CLEAR(starts, mask + 1);
    for (int i = 0; i < count; i++)
        starts[keys[i] >> shift & mask]++;
    for (int32_t digit = 0, start = 0; digit < 1 << bits; digit++) {
        int32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (int i = 0; i < count; i++)
        sorted[starts[keys[i] >> shift & mask]++] = keys[i];
}

uint64_t *sort_keys(uint64_t *keys, uint64_t *spare, int count, int bits)
{
    /* A digit should not have many more values than there are keys. */
    int widest = CLAMP(33 - __builtin_clz((unsigned)count | 1), 4, DIGIT_LIMIT);
    int passes = DIVIDE_UP(bits, widest);
    for (int pass = 0; pass < passes; pass++) {
        int width = DIVIDE_UP(bits, passes);
        sort_by_digit(keys, spare, count, 32 + pass * width, width);
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

/* An integer that sorts as the float does. */
static uint64_t order_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | UINT32_C(1) << 31);
}

int rank_values(const float *values, int count, float *levels, int32_t *ranks)
{
    uint64_t *keys = NEW(uint64_t, 2 * (size_t)count);
    for (int i = 0; i < count; i++)
        keys[i] = order_of(values[i]) << 32 | (uint32_t)i;
    const uint64_t *sorted = sort_keys(keys, keys + count, count, 32);
    int level = -1;
    for (int i = 0; i < count; i++) {
        uint32_t row = (uint32_t)sorted[i];
        level += i == 0 || sorted[i] >> 32 != sorted[i - 1] >> 32;
        levels[level] = values[row];
        ranks[row] = level;
    }
    free(keys);
    return level + 1;
}
