#include "backprop/recipe.h"

#include "backprop/init.h"
#include "backprop/workset.h"
#include "net/coding.h"

#include <math.h>

bool rate_is_gentle(const Problem *problem)
{
    return problem->noisy || problem->shape.activation != HIDDEN_SIGMOID ||
           problem->shape.head == HEAD_LINEAR;
}

float noise_for(const Problem *problem, int64_t try)
{
    static const float deviations[] = {0, 0.2F, 0.6F};
    bool blurs = problem->held_back > 0 && problem->patterns.input == INPUT_ROWS;
    return blurs ? deviations[try % LENGTH(deviations)] : 0;
}

Loss loss_for_exact_fit(const Problem *problem)
{
    bool binary = problem->shape.head == HEAD_SIGMOID && problem->patterns.target != TARGET_VALUES;
    return binary ? LOSS_MARGIN : LOSS_ENTROPY;
}

Pass training_pass(const Task *task, const Shape *shape, int nets)
{
    Pass pass = pass_new(shape, nets);
    double tolerance = CLAMP(task->tolerance, 1e-6, 0.5);
    pass.tolerance = (float)(0.999 * task->tolerance);
    /* Whole bits of the odds, so that no libm can change the result. */
    pass.margin = 1.8F + 0.7F * (float)ilogb((1 - tolerance) / tolerance);
    return pass;
}
