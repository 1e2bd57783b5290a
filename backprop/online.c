#include "backprop/online.h"

#include "base/memory.h"

/* A larger working copy would take longer to make than it saves. */
enum { MOST_WEIGHTS = 1 << 22 };
/* A batch can be abandoned after so many weights times patterns. */
enum { WORK_AT_ONCE = 1 << 25 };

bool online_fits(const Shape *shape, const Step *step)
{
    return step->rule == RULE_SGD && shape_weights(shape) <= MOST_WEIGHTS &&
           (shape->head == HEAD_SIGMOID || shape->head == HEAD_LINEAR);
}

Online online_new(const Shape *shape)
{
    Online online = {.shape = *shape, .row = DIVIDE_UP(shape->hidden + 1, LANES) * LANES};
    ptrdiff_t row = online.row, size = row * (1 + shape->inputs + shape->outputs);
    online.weights = NEW_ALIGNED(float, 2 * size + 2 * (row + shape->outputs + LANES));
    online.velocities = online.weights + size;
    online.hidden = online.velocities + size;
    online.slopes = online.hidden + row;
    online.outputs = online.slopes + row;
    online.blames = online.outputs + shape->outputs + LANES;
    return online;
}

void online_free(Online *online)
{
    free(online->weights);
}

static void move(float *working, float *usual, bool inwards)
{
    *(inwards ? working : usual) = *(inwards ? usual : working);
}

/* Between the working copy and the usual order. */
static void transfer(const Online *online, float *working, float *usual, bool inwards)
{
    const Shape *shape = &online->shape;
    ptrdiff_t row = online->row;
    for (int j = 1; j <= shape->hidden; j++)
        for (int i = 0; i <= shape->inputs; i++)
            move(working + i * row + j, usual++, inwards);
    for (int k = 1; k <= shape->outputs; k++)
        for (int j = 0; j <= shape->hidden; j++)
            move(working + (shape->inputs + k) * row + j, usual++, inwards);
}

bool online_learn(Online *online, const Pass *pass, Learner *learner, Batch *batch,
                  const Step *step, Tally *tally)
{
    int weights = shape_weights(&online->shape);
    *tally = (Tally){0};
    transfer(online, online->weights, learner->weights, true);
    transfer(online, online->velocities, learner->first, true);
    for (int first = 0, end; first < batch->count; first = end) {
        end = MIN(first + WORK_AT_ONCE / weights, batch->count);
        *tally =
            SIMD_CHOOSE(learn_online)(online, batch, first, end, step, pass->tolerance, *tally);
        if (pass_abandons(pass, (int64_t)(end - first) * weights))
            return false;
    }
    transfer(online, online->weights, learner->weights, false);
    transfer(online, online->velocities, learner->first, false);
    return true;
}
