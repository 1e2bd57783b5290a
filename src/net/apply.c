#include "net/apply.h"

#include "base/memory.h"
#include "net/pass.h"

#include <math.h>

void net_apply(const Net *net, const float *rows, int count, float *outputs)
{
    Patterns patterns = {.count = count, .input = INPUT_ROWS, .rows = rows, .target = TARGET_CLASS};
    Batch batch = batch_new(&patterns, &net->shape, MIN(count, TILE_PATTERNS));
    Pass pass = pass_new(&net->shape, 1);
    Tally tally;
    pass.outputs = outputs;
    batch_range(&batch, 0, count);
    pass_run(&pass, net->weights, &batch, NULL, &tally);
    pass_free(&pass);
    batch_free(&batch);
}

/* The state is the output of a linear head with biases of 0. */
void net_apply_state(const Net *net, const float *rows, int count, float *states)
{
    Shape shape = net->shape;
    int fan_in = shape_fan_in(&shape), first_layer = shape_second_layer(&shape);
    shape.outputs = shape_width(&shape);
    shape.head = HEAD_LINEAR;
    Net linear = net_new(&shape);
    COPY(linear.weights, net->weights, first_layer);
    for (ptrdiff_t k = 0; k < shape.outputs; k++)
        COPY(linear.weights + first_layer + (k + 1) * (shape.hidden + 1) - fan_in,
             net->weights + first_layer + k * fan_in, fan_in);
    net_apply(&linear, rows, count, states);
    net_free(&linear);
}

bool net_is_finite(const Net *net)
{
    bool finite = true;
    for (int i = 0, count = shape_weights(&net->shape); i < count; i++)
        finite &= isfinite(net->weights[i]) != 0;
    return finite;
}

static int count_misplaced(const Batch *batch, const float *outputs)
{
    int misplaced = 0;
    for (int at = 0; at < batch->count; at++, outputs += batch->outputs) {
        int greatest = 0;
        for (int k = 1; k < batch->outputs; k++)
            if (outputs[k] > outputs[greatest])
                greatest = k;
        misplaced += greatest != batch->codes[at];
    }
    return misplaced;
}

Score net_score(const Net *net, const Patterns *patterns, double tolerance)
{
    const Shape *shape = &net->shape;
    int room = MIN(patterns->count, TILE_PATTERNS);
    Batch batch = batch_new(patterns, shape, room);
    Pass pass = pass_new(shape, 1);
    Score score = {0};
    /* An infinite weight times an input of 0 is NaN, though a look-up would pass it by. */
    pass.tolerance = net_is_finite(net) ? tolerance_as_float(tolerance) : 0;
    if (patterns->input == INPUT_ROWS && patterns->target == TARGET_CLASS)
        pass.outputs = NEW(float, (ptrdiff_t)room * shape->outputs);
    for (int first = 0; first < patterns->count; first += room) {
        Tally tally;
        batch_range(&batch, first, MIN(room, patterns->count - first));
        pass_run(&pass, net->weights, &batch, NULL, &tally);
        score.error += tally.error;
        score.wrong += tally.wrong;
        if (pass.outputs)
            score.misplaced += count_misplaced(&batch, pass.outputs);
    }
    score.error /= (double)MAX(patterns->count, 1) * shape->outputs;
    free(pass.outputs);
    pass_free(&pass);
    batch_free(&batch);
    return score;
}
