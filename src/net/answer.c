#include "net/answer.h"

#include "net/answer_kernel.h"
#include "net/apply.h"

#include <stdatomic.h>

static _Atomic int64_t answers;

void net_answer(const Net *net, const float *inputs, float *outputs)
{
    const Shape *shape = &net->shape;
    atomic_fetch_add_explicit(&answers, 1, memory_order_relaxed);
    if (MAX(shape->hidden, shape->outputs) > ANSWER_UNIT_LIMIT || shape->head == HEAD_ATTRACTOR)
        net_apply(net, inputs, 1, outputs);
    else
        SIMD_CHOOSE(answer_row)(net, inputs, outputs);
}

int64_t net_answers_given(void)
{
    return answers;
}
