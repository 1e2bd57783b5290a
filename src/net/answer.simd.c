/* Here the lanes hold units, not patterns. Each sum adds its terms in a pass's order. */
#include "net/activation.h"
#include "net/answer_kernel.h"

#include <math.h>

/* vec_fma for one lane. */
INLINE float add_product(float a, float b, float c)
{
#if VEC_WIDTH > 4 || defined __FP_FAST_FMAF || defined __ARM_FEATURE_FMA
    return __builtin_fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/* The sums of `count` units, side by side, since each must wait for its own last term. */
INLINE Vec sum_units(const float *rows, int count, const float *x, int fan_in, bool first_layer)
{
    ptrdiff_t length = fan_in + 1;
    float sums[VEC_WIDTH] = {0};
    UNROLLED (j, count)
        sums[j] = rows[j * length];
    for (int i = 0; i < fan_in; i++) {
        float input = first_layer && isnan(x[i]) ? 0 : x[i];
        UNROLLED (j, count)
            sums[j] = add_product(rows[j * length + 1 + i], input, sums[j]);
    }
#define LANE_OF(lane, array) (array)[lane]
    return (Vec){VEC_EACH(LANE_OF, sums)};
}

enum { GROUP = VEC_WIDTH > 4 ? 8 : 4, NO_ACTIVATION = HIDDEN_CENTRED };

/* The values have room for a vector more. */
INLINE void layer(const float *rows, int units, const float *x, int fan_in, bool first_layer,
                  int activation, float *values)
{
    for (int first = 0; first < units; first += GROUP, rows += GROUP * (fan_in + 1)) {
        Vec sums = vec_all(0);
        float slopes[VEC_WIDTH];
        UNROLLED (count, GROUP + 1)
            if (count == MIN(GROUP, units - first))
                sums = sum_units(rows, count, x, fan_in, first_layer);
        vec_store(values + first, activation == NO_ACTIVATION
                                      ? sums
                                      : activate((Activation)activation, sums, slopes));
    }
}

static void softmax(float *y, int count)
{
    float greatest = -INFINITY, total = 0;
    for (int k = 0; k < count; k++)
        greatest = greatest > y[k] ? greatest : y[k];
    for (int k = 0; k < count; k += GROUP) {
        Vec likelihoods = vec_exp_plus(vec_load(y + k) - greatest, 1, 0);
        for (int l = 0; l < MIN(GROUP, count - k); l++)
            total += y[k + l] = likelihoods[l];
    }
    for (int k = 0; k < count; k++)
        y[k] *= 1 / total;
}

void SIMD_NAME(answer_row)(const Net *net, const float *inputs, float *outputs)
{
    const Shape *shape = &net->shape;
    float hidden[ANSWER_UNIT_LIMIT + VEC_WIDTH], y[ANSWER_UNIT_LIMIT + VEC_WIDTH];
    layer(net->weights, shape->hidden, inputs, shape->inputs, true, (int)shape->activation, hidden);
    layer(net->weights + shape_second_layer(shape), shape->outputs, hidden, shape->hidden, false,
          shape->head == HEAD_SIGMOID ? HIDDEN_SIGMOID : NO_ACTIVATION, y);
    if (shape->head == HEAD_SOFTMAX)
        softmax(y, shape->outputs);
    for (int k = 0; k < shape->outputs; k++)
        outputs[k] = y[k];
}
