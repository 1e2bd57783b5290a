#include "backprop/recipe.h"

#include "backprop/init.h"
#include "backprop/workset.h"
#include "net/coding.h"

#include <math.h>

bool choices_take_turns(const Choices *choices, const Problem *problem)
{
    return choices->method == METHOD_AUTO && choices->batch == 0 && problem->held_back == 0;
}

bool rate_is_gentle(const Problem *problem)
{
    return problem->noisy || problem->shape.activation != HIDDEN_SIGMOID ||
           problem->shape.head == HEAD_LINEAR;
}

static double usual_rate(const Choices *choices, const Problem *problem)
{
    bool gentle = rate_is_gentle(problem);
    bool online = choices->batch == 1;
    if (choices->method == RULE_RPROP)
        return 0.03;
    if (choices->method == RULE_SGD)
        return gentle ? (online ? 0.003 : 0.05) : (online ? 0.03 : 0.5);
    if (gentle)
        return online ? 0.001 : 0.01;
    return choices_take_turns(choices, problem) ? 0.3 : 0.05;
}

void choices_settle(Choices *choices, const Problem *problem)
{
    bool whole = choices->method == RULE_RPROP || problem->held_back == 0;
    if (choices->batch < 0)
        choices->batch = whole ? 0 : MINI_BATCH;
    if (choices->rate < 0)
        choices->rate = usual_rate(choices, problem);
    if (choices->momentum < 0)
        choices->momentum = choices_take_turns(choices, problem) ? 0.96 : 0.9;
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

/* The ways that auto tries in turn, with and without a staircase to start from. */
static const Way with_stairs[] = {{START_ON_TREND, true},  {START_ON_CHANCE, true},
                                  {START_SCATTERED, true}, {START_ON_TREND, true},
                                  {START_ON_CHANCE, true}, {START_SCATTERED, false}};
static const Way without_stairs[] = {
    {START_SCATTERED, false}, {START_SCATTERED, true}, {START_SCATTERED, false}};

Recipe recipe_for(const Choices *choices, const Problem *problem, int64_t attempt)
{
    Rule rule = choices->method == METHOD_AUTO ? RULE_ADAM : (Rule)choices->method;
    Recipe recipe = {
        .step = {.rule = rule, .rate = (float)choices->rate, .momentum = (float)choices->momentum},
        .least_gain = problem->held_back ? 0.001 : 0.01};
    if (choices->method == METHOD_AUTO && problem->held_back > 0) {
        recipe.noise = noise_for(problem, attempt % NOISY_WAYS);
        recipe.way.lbfgs = choices->batch != 1 && attempt % NOISY_WAYS == NOISY_WAYS - 1;
    }
    if (!choices_take_turns(choices, problem))
        return recipe;
    Shape shape = training_shape(&problem->shape);
    bool stairs = staircase_fits(&shape, &problem->patterns);
    int ways = stairs ? LENGTH(with_stairs) : LENGTH(without_stairs);
    recipe.way = (stairs ? with_stairs : without_stairs)[attempt % ways];
    recipe.loss = stairs ? loss_for_exact_fit(problem) : LOSS_ENTROPY;
    /* Most rounds give up quickly, but every second is more patient, every fourth yet more, ... */
    recipe.least_gain = 0.03;
    for (int64_t round = attempt / ways + 1; round % 2 == 0; round /= 2)
        recipe.least_gain /= 3;
    return recipe;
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
