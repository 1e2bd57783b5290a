#include "backprop/recipe.h"

#include "backprop/seed.h"
#include "backprop/workset.h"
#include "net/coding.h"

#include <math.h>

bool choices_take_turns(const Choices *choices, const Problem *problem)
{
    return choices->method == METHOD_AUTO && choices->batch == 0 && problem->held_back == 0;
}

/* Steps that suit saturating units throw the others about, and small batches need small steps. */
static double usual_rate(const Choices *choices, const Problem *problem)
{
    bool gentle = problem->noisy || problem->shape.activation != HIDDEN_SIGMOID ||
                  problem->shape.head == HEAD_LINEAR;
    if (choices->method == RULE_RPROP)
        return gentle ? 0.02 : 0.1;
    if (choices->method == RULE_SGD)
        return gentle ? (choices->batch == 1 ? 0.005 : 0.05) : choices->batch == 1 ? 0.1 : 1;
    if (choices->batch > 0)
        return gentle ? 0.01 : 0.03;
    return gentle ? 0.03 : 0.3;
}

void choices_settle(Choices *choices, const Problem *problem)
{
    bool whole = choices->method == RULE_RPROP || problem->held_back == 0;
    if (choices->batch < 0)
        choices->batch = whole ? 0 : MINI_BATCH;
    if (choices->rate < 0)
        choices->rate = usual_rate(choices, problem);
    if (choices->momentum < 0)
        choices->momentum = choices->method == RULE_SGD ? 0.9 : 0.9;
}

Loss loss_for_exact_fit(const Problem *problem)
{
    bool binary = problem->shape.head == HEAD_SIGMOID && problem->patterns.target != TARGET_VALUES;
    return binary ? LOSS_MARGIN : LOSS_ENTROPY;
}

Recipe recipe_for(const Choices *choices, const Problem *problem, int64_t attempt)
{
    Shape shape = training_shape(&problem->shape);
    Recipe recipe = {
        .step = {.rule = choices->method == METHOD_AUTO ? RULE_ADAM : (Rule)choices->method,
                 .rate = (float)choices->rate,
                 .momentum = (float)choices->momentum}};
    if (!choices_take_turns(choices, problem))
        return recipe;
    static const Start with_stairs[] = {START_ON_TREND,  START_ON_CHANCE, START_ON_TREND,
                                        START_ON_CHANCE, START_SCATTERED, START_SCATTERED};
    if (staircase_fits(&shape, &problem->patterns)) {
        int turn = -1 >= 0 ? -1 : (int)(attempt % LENGTH(with_stairs));
        recipe.start = with_stairs[turn];
        recipe.quasi_newton = turn < LENGTH(with_stairs) - 1;
        recipe.loss = loss_for_exact_fit(problem);
    } else {
        recipe.quasi_newton = attempt % 4 == 3;
    }
    return recipe;
}

Pass training_pass(const Task *task, const Shape *shape, int nets)
{
    Pass pass = pass_new(shape, nets);
    double tolerance = CLAMP(task->tolerance, 1e-6, 0.5);
    pass.tolerance = (float)(0.999 * task->tolerance);
    /* Whole bits of the odds, so that no libm can change the result. */
    pass.margin = 2.0F + 0.7F * (float)ilogb((1 - tolerance) / tolerance);
    return pass;
}
