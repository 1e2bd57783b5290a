#include "trees/ranks.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { DIGIT_LIMIT = 11 };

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

/* An integer that sorts as the number does. Adding 0 turns -0 into 0. */
static uint64_t order_of(double value)
{
    uint64_t bits;
    value += 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

/* Sort indices of values, which are the keys' low words, by one word of each value. */
static void sort_by_word(const double *values, int shift, uint64_t *keys, uint64_t *spare,
                         int count)
{
    for (int i = 0; i < count; i++)
        keys[i] = order_of(values[(uint32_t)keys[i]]) >> shift << 32 | (uint32_t)keys[i];
    if (sort_keys(keys, spare, count, 32) == spare)
        COPY(keys, spare, count);
}

/* The high word nearly always settles the order. */
static void sort_by_value(const double *values, uint64_t *keys, uint64_t *spare, int count)
{
    sort_by_word(values, 32, keys, spare, count);
    for (int first = 0, end = 1; first < count; first = end++) {
        bool sorted = true;
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++)
            sorted &= values[(uint32_t)keys[end - 1]] <= values[(uint32_t)keys[end]];
        if (!sorted)
            sort_by_word(values, 0, keys + first, spare, end - first);
    }
}

double edge_between(double below, double above)
{
    double middle = below / 2 + above / 2, scale = 1;
    while ((above - below) * scale < 50 && scale < 1e22)
        scale *= 10;
    double brief = rint(middle * scale) / scale;
    if (brief > below && brief < above)
        return brief;
    return middle < above ? MAX(middle, below) : below;
}

int rank_feature(const Dataset *data, int feature, const int32_t *rows, int count, int32_t *ranks,
                 double *edges)
{
    double *values = NEW(double, count);
    uint64_t *keys = NEW(uint64_t, 2 * (size_t)count);
    int present = 0, rank = 1;
    for (int i = 0; i < count; i++)
        values[i] = data->cells[(ptrdiff_t)rows[i] * data->features + feature];
    for (int i = 0; i < count; i++) {
        keys[present] = (uint64_t)i;
        present += !isnan(values[i]);
        ranks[i] = 0;
    }
    sort_by_value(values, keys, keys + count, present);
    for (int i = 0; i < present; i++) {
        double below = values[(uint32_t)keys[i - (i > 0)]], value = values[(uint32_t)keys[i]];
        if (value > below)
            edges[rank++ - 1] = edge_between(below, value);
        ranks[(uint32_t)keys[i]] = rank;
    }
    edges[rank - 1] = INFINITY;
    free(values);
    free(keys);
    return rank;
}
