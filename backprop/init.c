#include "backprop/init.h"

#include "backprop/walk.h"
#include "base/memory.h"
#include "net/coding.h"

#include <math.h>

/* A trend holds -1 or 1 for each input, or one of these. */
enum { TREND_UNKNOWN = 0, TREND_UNUSED = 2 };
enum { CORNER_BITS = 32, LEAST_PAIRS = 8, DECISIVE_PATTERNS = 96, TREND_OUTPUTS = 8 };

static void fill_normal(float *weights, ptrdiff_t stride, int count, float deviation, Rng *rng)
{
    for (int i = 0; i < count; i++)
        weights[i * stride] = deviation * rng_normal(rng);
}

/* With one class a pattern, each sigmoid output starts near its share of them. */
static void init_second_layer(const Shape *shape, const Patterns *patterns, float size, Rng *rng,
                              float *weights, ptrdiff_t stride)
{
    int second = shape_second_layer(shape), attractors = shape_attractors(shape);
    if (shape->head == HEAD_ATTRACTOR)
        size *= 0.3F;
    fill_normal(weights + second * stride, stride, attractors - second,
                size / sqrtf((float)shape->hidden), rng);
    fill_normal(weights + attractors * stride, stride, shape_weights(shape) - attractors, 0.1F,
                rng);
    if (shape->head != HEAD_SIGMOID || patterns->target != TARGET_CLASS)
        return;
    float odds = -0.7F * (float)ilogb(MAX(shape->outputs - 1, 1));
    for (int k = 0; k < shape->outputs; k++)
        weights[(second + k * (shape->hidden + 1)) * stride] = odds;
}

void init_scattered(const Shape *shape, const Patterns *patterns, Rng *rng, float *weights,
                    int stride)
{
    /* Sigmoid units get stuck less often if they start soft, and with a strong say. */
    bool soft = shape->activation == HIDDEN_CENTRED;
    float size = soft ? 0.7F : 1;
    if (patterns->input != INPUT_ONE_HOT)
        size /= sqrtf((float)shape->inputs);
    for (ptrdiff_t j = 0; j < shape->hidden; j++) {
        float *unit = weights + j * (shape->inputs + 1) * stride;
        unit[0] = shape->activation == HIDDEN_COSINE ? HALF_TURN * rng_signed(rng) : 0;
        fill_normal(unit + stride, stride, shape->inputs, size, rng);
    }
    init_second_layer(shape, patterns, soft && patterns->input != INPUT_ONE_HOT ? 2 : 1, rng,
                      weights, stride);
}

void init_uniform(const Shape *shape, Rng *rng, float *weights, int stride)
{
    for (ptrdiff_t i = 0; i < shape_weights(shape); i++)
        weights[i * stride] = 0.5F * rng_signed(rng);
}

bool staircase_fits(const Shape *shape, const Patterns *patterns)
{
    return training_shape(shape).activation == HIDDEN_CENTRED && patterns->input != INPUT_ONE_HOT;
}

void init_staircase(const Shape *shape, const Patterns *patterns, const float *trend, Rng *rng,
                    float *weights, int stride)
{
    ptrdiff_t row = (ptrdiff_t)(shape->inputs + 1) * stride;
    float steepness = 3.5F + rng_signed(rng), noise = 0.02F;
    int used = 0;
    for (ptrdiff_t i = 0; i < shape->inputs; i++) {
        float sign = trend && trend[i] != TREND_UNKNOWN ? trend[i] : rng_below(rng, 2) ? 1 : -1;
        sign = sign == TREND_UNUSED ? 0 : sign;
        used += sign != 0;
        for (int j = 0; j < shape->hidden; j++)
            weights[j * row + (1 + i) * stride] = steepness * (sign + noise * rng_signed(rng));
    }
    for (int j = 0; j < shape->hidden; j++)
        weights[j * row] =
            steepness * (float)used * ((float)(2 * j + 1) / (float)shape->hidden - 1);
    init_second_layer(shape, patterns, 0.2F, rng, weights, stride);
    if (shape->activation == HIDDEN_SIGMOID)
        weights_uncentre(shape, patterns->input, weights, stride);
}

static float target_at(const Batch *batch, ptrdiff_t at, int output)
{
    ptrdiff_t lane = at % LANES;
    if (batch->patterns->target == TARGET_VALUES)
        return batch->values[(at - lane) * batch->outputs + (ptrdiff_t)output * LANES + lane];
    int32_t code = batch->codes[at];
    return (float)(batch->patterns->target == TARGET_BITS ? code >> output & 1 : code == output);
}

/* Sum 1 and each input, times an output's target or, for -1, times 1. `lanes` is room to work. */
static void sum_products(Batch *batch, int output, float *restrict lanes, float *sums)
{
    ptrdiff_t size = (ptrdiff_t)(batch->inputs + 1) * LANES;
    CLEAR(lanes, size);
    for (int place = 0; place < batch->count; place += LANES) {
        ptrdiff_t at = batch_reach(batch, place);
        const float *restrict x = batch->x + at * batch->stride;
        float targets[LANES];
        for (int l = 0; l < LANES; l++)
            targets[l] = output < 0 ? x[l] : x[l] * target_at(batch, at + l, output);
        for (ptrdiff_t i = 0; i < size; i += LANES)
            for (int l = 0; l < LANES; l++)
                lanes[i + l] += x[i + l] * targets[l];
    }
    for (int i = 0; i <= batch->inputs; i++) {
        sums[i] = 0;
        for (int l = 0; l < LANES; l++)
            sums[i] += *lanes++;
    }
}

/* How each input goes with the output that the inputs predict best. */
static void find_trend(const Shape *shape, Batch *batch, float *trend)
{
    ptrdiff_t row = shape->inputs + 1;
    float *plain = NEW(float, (2 + LANES) * row), *sums = plain + row, greatest = -1;
    sum_products(batch, -1, sums + row, plain);
    for (int k = 0; k < MIN(shape->outputs, TREND_OUTPUTS); k++) {
        float strength = 0;
        sum_products(batch, k, sums + row, sums);
        /* Covariances, times the count. */
        for (ptrdiff_t i = 1; i < row; i++) {
            sums[i] -= plain[i] * (sums[0] / plain[0]);
            strength += fabsf(sums[i]);
        }
        for (ptrdiff_t i = 1; (k == 0 || strength > greatest) && i < row; i++)
            trend[i - 1] = (float)((sums[i] > 0.2F) - (sums[i] < -0.2F));
        greatest = MAX(greatest, strength);
    }
    free(plain);
}

/* A pattern whose inputs are taken as bits: 1 where they are positive. */
typedef struct {
    uint32_t bits, target;
} Corner;

static int compare_corners(const void *a, const void *b)
{
    uint32_t x = ((const Corner *)a)->bits, y = ((const Corner *)b)->bits;
    return (x > y) - (x < y);
}

static Corner corner_at(Batch *batch, int place)
{
    ptrdiff_t at = batch_reach(batch, place), lane = at % LANES;
    const float *x = batch->x + (at - lane) * batch->stride + lane;
    Corner corner = {0, (uint32_t)batch->codes[at]};
    if (batch->patterns->input == INPUT_BITS)
        corner.bits = (uint32_t)batch->numbers[at];
    for (ptrdiff_t i = 0; batch->patterns->input == INPUT_ROWS && i < batch->inputs; i++)
        corner.bits |= (uint32_t)(x[(1 + i) * LANES] > 0) << i;
    for (int k = 0; batch->patterns->target == TARGET_VALUES && k < batch->outputs; k++)
        corner.target = 3 * corner.target + (target_at(batch, at, k) > 0.5F);
    return corner;
}

static bool seems_unused(const Corner *corners, int count, int input)
{
    int pairs = 0;
    for (int i = 0; i < count; i++) {
        Corner flipped = {corners[i].bits ^ 1U << input, 0};
        const Corner *other =
            bsearch(&flipped, corners, (size_t)count, sizeof flipped, compare_corners);
        if (other && other->target != corners[i].target)
            return false;
        pairs += other != NULL;
    }
    return pairs >= LEAST_PAIRS;
}

/* Mark the inputs that never change the target, among pairs that differ in one input alone. */
static void drop_unused(const Shape *shape, const Patterns *patterns, Rng *rng, float *trend)
{
    if (shape->inputs > CORNER_BITS)
        return;
    /* Of 8 sqrt(2^n) random corners, 64 have their neighbour along any one input among them. */
    int count = MIN(patterns->count, (int)(8 * sqrt(patterns->count)));
    int32_t *picks = NEW(int32_t, count);
    Corner *corners = NEW(Corner, count);
    Batch batch = batch_new(patterns, shape, TILE_PATTERNS);
    batch_pick(&batch, picks, walk_take(&(Walk){patterns->count, rng_next(rng), 0}, picks, count));
    for (int i = 0; i < count; i++)
        corners[i] = corner_at(&batch, i);
    qsort(corners, (size_t)count, sizeof *corners, compare_corners);
    for (int i = 0; i < shape->inputs; i++)
        if (seems_unused(corners, count, i))
            trend[i] = TREND_UNUSED;
    batch_free(&batch);
    free(corners);
    free(picks);
}

/*
 * Whether the targets follow from the number of inputs that go with the trend, and change with it
 * more than once: a single threshold needs no staircase.
 */
static bool trend_decides(Batch *batch, const float *trend)
{
    uint32_t used = 0, against = 0, targets[CORNER_BITS + 1];
    bool seen[CORNER_BITS + 1] = {0};
    if (batch->inputs > CORNER_BITS)
        return false;
    for (int i = 0; i < batch->inputs; i++) {
        used |= (uint32_t)(trend[i] != TREND_UNUSED) << i;
        against |= (uint32_t)(trend[i] < 0) << i;
    }
    /* A prime stride spreads them over patterns that are in order. */
    for (int i = 0; i < MIN(batch->count, DECISIVE_PATTERNS); i++) {
        Corner corner = corner_at(batch, i * 157 % batch->count);
        int level = __builtin_popcount((corner.bits ^ against) & used);
        if (seen[level] && targets[level] != corner.target)
            return false;
        seen[level] = true;
        targets[level] = corner.target;
    }
    int changes = 0;
    for (int level = 0, last = -1; level <= batch->inputs; level++)
        if (seen[level]) {
            changes += last >= 0 && targets[level] != targets[last];
            last = level;
        }
    return changes > 1;
}

/* Whether an input takes more than two values in the first pack. */
static bool is_continuous(Batch *batch)
{
    int lanes = batch->patterns->input == INPUT_ROWS ? MIN(batch->count, LANES) : 0;
    batch_reach(batch, 0);
    for (ptrdiff_t i = 1; lanes > 0 && i <= batch->inputs; i++) {
        const float *x = batch->x + i * LANES;
        float other = x[0];
        for (int lane = 1; lane < lanes; lane++) {
            if (x[lane] != x[0] && x[lane] != other && other != x[0])
                return true;
            other = x[lane] != x[0] ? x[lane] : other;
        }
    }
    return false;
}

bool init_survey(const Shape *shape, Batch *batch, bool thorough, Rng *rng, float *trend)
{
    find_trend(shape, batch, trend);
    for (int i = 0; i < shape->inputs; i++)
        if (trend[i] == TREND_UNKNOWN)
            trend[i] = rng_below(rng, 2) ? 1 : -1;
    if (thorough)
        drop_unused(shape, batch->patterns, rng, trend);
    if (is_continuous(batch) || trend_decides(batch, trend))
        return true;
    /* A weak trend has wrong signs, so try the inputs as they are. */
    float plain[CORNER_BITS] = {0};
    for (int i = 0; i < MIN(shape->inputs, CORNER_BITS); i++)
        plain[i] = fabsf(trend[i]);
    if (!trend_decides(batch, plain))
        return false;
    COPY(trend, plain, shape->inputs);
    return true;
}
