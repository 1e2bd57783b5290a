/* Patterns into packs. */
#include "net/batch.h"
#include "base/memory.h"
#include "net/vecmath.h"

/* Padding repeats the last pattern, so that no lane needs a case of its own. */
static void list_numbers(Batch *batch)
{
    const Patterns patterns = *batch->patterns;
    int last = batch->packed - 1, shift = batch->picks || patterns.shuffled ? 0 : patterns.first;
    if (batch->picks) {
        COPY(batch->numbers, batch->picks + batch->window, batch->packed);
    } else {
        for (int at = 0; at <= last; at += VEC_WIDTH)
            vec_store((float *)batch->numbers + at,
                      (Vec)ints_from(shift + batch->first + batch->window + at));
    }
    if (patterns.shuffled || shift != patterns.first)
        for (int at = 0; at <= last; at++)
            batch->numbers[at] = pattern_number(&patterns, batch->numbers[at]);
    for (int at = batch->packed; at % LANES != 0; at++)
        batch->numbers[at] = batch->numbers[last];
}

static void list_codes(Batch *batch)
{
    int32_t (*code)(int32_t) = batch->patterns->code;
    const int32_t *numbers = batch->numbers, *listed = batch->patterns->codes;
    int32_t *codes = batch->codes;
    int count = batch->packed;
    if (code)
        for (int at = 0; at < count; at++)
            codes[at] = code(numbers[at]);
    else if (listed)
        for (int at = 0; at < count; at++)
            codes[at] = listed[numbers[at]];
}

static void spread_bits(IntVec numbers, int bits, bool centred, float *packs)
{
    Vec zero = vec_all(centred ? -1 : 0);
    for (int i = 0; i < bits; i++)
        vec_store(packs + i * LANES,
                  vec_select(((BitVec)numbers & 1U << i) != 0, vec_all(1), zero));
}

/* A vector that starts in a row may run on into the next, but not past the end. */
INLINE Vec load_before(const float *from, const float *end)
{
    if (end - from >= VEC_WIDTH)
        return vec_load(from);
    float rest[VEC_WIDTH] = {0};
    COPY(rest, from, end - from);
    return vec_load(rest);
}

static void spread_rows(const float *rows, int count, int width, const int32_t *numbers,
                        float *packs)
{
    const float *end = rows + (ptrdiff_t)count * width;
    for (int first = 0; first < width; first += VEC_WIDTH) {
        Vec square[VEC_WIDTH];
        UNROLLED (l, VEC_WIDTH)
            square[l] = load_before(rows + (ptrdiff_t)numbers[l] * width + first, end);
        vec_transpose(square);
        UNROLLED (i, VEC_WIDTH)
            if (first + i < width)
                vec_store(packs + (first + i) * LANES,
                          vec_select(vec_abs(square[i]) >= 0, square[i], vec_all(0)));
    }
}

/* Ask together for rows that lie past the caches. Were it not inlined, gcc would drop the call. */
INLINE void prefetch_rows(const Batch *batch)
{
    enum { CACHED_VALUES = 1 << 18, LINE_VALUES = 16, MOST_LINES = 8 };
    const Patterns *patterns = batch->patterns;
    ptrdiff_t width = batch->inputs, reach = MIN(width + LINE_VALUES - 1, MOST_LINES * LINE_VALUES);
    if (!batch->picks || patterns_extent(patterns) * width < CACHED_VALUES)
        return;
    for (int at = 0; at < MIN(batch->packed, TILE_PATTERNS); at++)
        for (ptrdiff_t i = 0; i < reach; i += LINE_VALUES)
            __builtin_prefetch(patterns->rows + batch->numbers[at] * width + MIN(i, width - 1));
}

void SIMD_NAME(pack_window)(Batch *batch)
{
    const Patterns *patterns = batch->patterns;
    list_numbers(batch);
    if (patterns->input == INPUT_ROWS)
        prefetch_rows(batch);
    list_codes(batch);
    for (int at = 0; at < batch->packed || at % LANES != 0; at += VEC_WIDTH) {
        ptrdiff_t lane = at % LANES, before = at - lane;
        const int32_t *numbers = batch->numbers + at;
        float *x = batch->x + before * batch->stride + lane;
        vec_store(x, vec_select(ints_from(at) < batch->packed, vec_all(1), vec_all(0)));
        if (patterns->input == INPUT_BITS)
            spread_bits(ints_load(numbers), batch->inputs, batch->centred, x + LANES);
        if (patterns->input == INPUT_ROWS)
            spread_rows(patterns->rows, patterns_extent(patterns), batch->inputs, numbers,
                        x + LANES);
        if (patterns->target == TARGET_VALUES)
            spread_rows(patterns->values, patterns_extent(patterns), batch->outputs, numbers,
                        batch->values + before * batch->outputs + lane);
    }
}

void SIMD_NAME(noise_window)(Batch *batch, float deviation, uint32_t key)
{
    BitVec counter = (BitVec)ints_from(0) + key;
    for (int at = 0; at < batch->packed; at += LANES) {
        float *x = batch->x + (ptrdiff_t)at * batch->stride + LANES;
        for (int i = 0; i < batch->inputs; i++)
            for (int part = 0; part < PACK_VECS; part++, x += VEC_WIDTH, counter += VEC_WIDTH)
                vec_store(
                    x, vec_fma(vec_normal(vec_scramble(counter)), vec_all(deviation), vec_load(x)));
    }
}
