#include "net/answer.h"

#include "net/answer_kernel.h"
#include "net/apply.h"

#include <math.h>
#include <stdatomic.h>

static _Atomic int64_t answers;
static _Thread_local InputLog *input_log;

static void note_inputs(InputLog *log, const float *inputs)
{
    for (int i = 0; i < log->net->shape.inputs; i++) {
        double value = isfinite(inputs[i]) ? inputs[i] : 0;
        if (log->calls == 0)
            log->inputs[i].first = value;
        log->inputs[i].squares += value * value;
    }
    log->calls++;
}

void net_log_inputs(InputLog *log)
{
    input_log = log;
}

void net_answer(const Net *net, const float *inputs, float *outputs)
{
    const Shape *shape = &net->shape;
    atomic_fetch_add_explicit(&answers, 1, memory_order_relaxed);
    if (input_log && input_log->net == net)
        note_inputs(input_log, inputs);
    if (MAX(shape->hidden, shape->outputs) > ANSWER_UNIT_LIMIT || shape->head == HEAD_ATTRACTOR)
        net_apply(net, inputs, 1, outputs);
    else
        SIMD_CHOOSE(answer_row)(net, inputs, outputs);
}

int64_t net_answers_given(void)
{
    return answers;
}
