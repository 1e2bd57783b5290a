#include "backprop/init.h"

#include "backprop/walk.h"
#include "base/memory.h"
#include "net/coding.h"
#include "net/pass.h"

#include <math.h>

enum { CORNER_BITS = 32, LEAST_PAIRS = 8, DECISIVE_PATTERNS = 128 };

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

/*
 * A probe network has a flat hidden unit for each output, wired to it alone. The gradient of that
 * unit's weights is then the sum of each input times the output's distance from its target.
 */
static Net probe_slopes(const Shape *shape, Batch *batch)
{
    Shape probe = {shape->inputs,  MIN(shape->outputs, 8), shape->outputs,
                   HIDDEN_CENTRED, HEAD_SIGMOID,           0};
    Net net = net_new(&probe), slopes = net_new(&probe);
    Pass pass = pass_new(&probe, 1);
    Tally tally;
    for (int k = 0; k < probe.hidden; k++)
        net.weights[shape_second_layer(&probe) + k * (probe.hidden + 2) + 1] = 4;
    pass_run(&pass, net.weights, batch, slopes.weights, &tally);
    pass_free(&pass);
    net_free(&net);
    return slopes;
}

void init_find_trend(const Shape *shape, Batch *batch, float *trend)
{
    Net slopes = probe_slopes(shape, batch);
    const float *clearest = slopes.weights + 1;
    float greatest = 0;
    for (ptrdiff_t k = 0; k < slopes.shape.hidden; k++) {
        const float *unit = slopes.weights + k * (shape->inputs + 1) + 1;
        float strength = 0;
        for (int i = 0; i < shape->inputs; i++)
            strength += fabsf(unit[i]);
        if (strength > greatest) {
            greatest = strength;
            clearest = unit;
        }
    }
    for (int i = 0; i < shape->inputs; i++)
        trend[i] = (float)((clearest[i] < -0.5F) - (clearest[i] > 0.5F));
    net_free(&slopes);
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
    const float *values = batch->values + (at - lane) * batch->outputs + lane;
    Corner corner = {0, (uint32_t)batch->codes[at]};
    for (ptrdiff_t i = 0; i < batch->inputs; i++)
        corner.bits |= (uint32_t)(x[(1 + i) * LANES] > 0) << i;
    for (ptrdiff_t k = 0; batch->patterns->target == TARGET_VALUES && k < batch->outputs; k++)
        corner.target = 3 * corner.target + (values[k * LANES] > 0.5F);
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

void init_drop_unused(const Shape *shape, const Patterns *patterns, Rng *rng, float *trend)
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

bool init_trend_decides(Batch *batch, const float *trend)
{
    uint32_t used = 0, against = 0, targets[CORNER_BITS + 1];
    bool seen[CORNER_BITS + 1] = {0};
    if (batch->inputs > CORNER_BITS)
        return false;
    for (int i = 0; i < batch->inputs; i++) {
        used |= (uint32_t)(trend[i] != TREND_UNUSED) << i;
        against |= (uint32_t)(trend[i] < 0) << i;
    }
    for (int place = 0; place < MIN(batch->count, DECISIVE_PATTERNS); place++) {
        Corner corner = corner_at(batch, place);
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

bool init_is_continuous(Batch *batch)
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
