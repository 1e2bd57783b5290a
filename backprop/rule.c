#include "backprop/rule.h"

#include "base/lanes.h"
#include "base/memory.h"

Learner learner_new(ptrdiff_t weights)
{
    ptrdiff_t size = DIVIDE_UP(weights, LANES) * LANES;
    float *arrays = NEW_ALIGNED(float, LEARNER_ARRAYS *size);
    return (Learner){size, arrays, arrays + size, arrays + 2 * size};
}

void learner_free(Learner *learner)
{
    free(learner->weights);
}

void learner_forget(Learner *learner)
{
    CLEAR(learner->first, 2 * learner->size);
}

void learner_step(Learner *learner, const float *gradient, const Step *step)
{
    SIMD_CHOOSE(take_step)(learner, gradient, step);
}
