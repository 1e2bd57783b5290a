#include "backprop/rule.h"
#include "backprop/momentum.h"

#include <math.h>

#define ADAM_SMOOTHING 0.99F
#define RPROP_GROWTH 1.2F
#define RPROP_SHRINKAGE 0.5F
#define RPROP_LEAST 1e-6F
#define RPROP_MOST 50.0F

/* first: the velocity. */
static void step_sgd(Learner l, const float *gradient, Step step)
{
    Vec push = vec_all(-step.rate * step.scale), momentum = vec_all(step.momentum);
    for (ptrdiff_t i = 0; i < l.size; i += VEC_WIDTH)
        descend(l.weights + i, l.first + i, momentum, push, vec_load(gradient + i));
}

/* iRprop-. first: the sign of the last move's slope; second: the size of the step. */
static void step_rprop(Learner l, const float *gradient, Step step)
{
    Vec zero = vec_all(0), one = vec_all(1);
    for (ptrdiff_t i = 0; i < l.size; i += VEC_WIDTH) {
        Vec slope = vec_load(gradient + i), size = vec_load(l.second + i);
        Vec sign = vec_select(slope > 0, one, vec_select(slope < 0, -one, zero));
        Vec agreement = sign * vec_load(l.first + i);
        size = vec_select(size > 0, size, vec_all(step.rate));
        size = vec_select(agreement > 0, vec_min(size * RPROP_GROWTH, vec_all(RPROP_MOST)), size);
        size =
            vec_select(agreement < 0, vec_max(size * RPROP_SHRINKAGE, vec_all(RPROP_LEAST)), size);
        sign = vec_select(agreement < 0, zero, sign);
        vec_store(l.first + i, sign);
        vec_store(l.second + i, size);
        vec_store(l.weights + i, vec_fma(-sign, size, vec_load(l.weights + i)));
    }
}

/* 1 - base^exponent: how much of an average that started at 0 has built up. */
static float built_up(double base, int64_t exponent)
{
    double power = 1;
    for (; exponent > 0; exponent >>= 1) {
        power *= exponent & 1 ? base : 1;
        base = base > 1e-9 ? base * base : 0;
    }
    return (float)(1 - power);
}

/* first and second: the running means of the slope and of its square. */
static void step_adam(Learner l, const float *gradient, Step step)
{
    float unbiased = sqrtf(built_up(ADAM_SMOOTHING, step.taken + 1));
    float mean_built = built_up(step.momentum, step.taken + 1);
    Vec early = vec_all(-step.rate * unbiased / mean_built);
    Vec late = step.later ? vec_all(-step.later_rate * unbiased / mean_built) : early;
    Vec kept = vec_all(1 - step.rate * step.decay);
    for (ptrdiff_t i = 0; i < l.size; i += VEC_WIDTH) {
        Vec slope = vec_fma(vec_load(gradient + i), vec_all(step.scale), vec_all(TINY));
        Vec mean = vec_fma(vec_load(l.first + i) - slope, vec_all(step.momentum), slope);
        Vec square = vec_max(vec_abs(slope), vec_all(1e-12F));
        square *= square;
        square = vec_fma(vec_load(l.second + i) - square, vec_all(ADAM_SMOOTHING), square);
        Vec stride = vec_select(ints_from((int32_t)i) < (int32_t)step.later, early, late);
        vec_store(l.first + i, mean);
        vec_store(l.second + i, square);
        vec_store(l.weights + i,
                  vec_fma(mean / vec_sqrt(square), stride, vec_load(l.weights + i) * kept));
    }
}

void SIMD_NAME(take_step)(Learner *learner, const float *gradient, const Step *step)
{
    if (step->rule == RULE_SGD)
        step_sgd(*learner, gradient, *step);
    else if (step->rule == RULE_RPROP)
        step_rprop(*learner, gradient, *step);
    else
        step_adam(*learner, gradient, *step);
}
