#include "run/outcome.h"

#include "base/memory.h"
#include "encode/encoding.h"
#include "net/apply.h"

#include <math.h>

/* Written out in full, since patterns that are computed from their index cannot be sliced. */
static double held_back_error(const Net *net, const Problem *problem)
{
    ptrdiff_t count = problem->held_back, inputs = net->shape.inputs, outputs = net->shape.outputs;
    float *rows = NEW(float, count *inputs), *values = NEW(float, count *outputs);
    for (int i = 0; i < count; i++) {
        int32_t k = problem->patterns.count - problem->held_back + i;
        pattern_input(&problem->patterns, k, net->shape.inputs, rows + i * inputs);
        pattern_target(&problem->patterns, k, net->shape.outputs, values + i * outputs);
    }
    Patterns held_back = {problem->held_back, INPUT_ROWS, rows, TARGET_VALUES, .values = values};
    double error = net_score(net, &held_back, 0).error;
    free(rows);
    free(values);
    return error;
}

static Merit merit_of(const Net *net, const Problem *problem, Score score)
{
    double error = problem->held_back > 0 ? held_back_error(net, problem) : score.error;
    return merit_of_errors(problem, (double)score.wrong / problem->patterns.count, error);
}

/* Quantities are scored as broodrun prints them: with each target's scaling undone. */
static Score score_in_own_units(const Net *net, const Patterns *patterns, const Encoding *encoding,
                                double tolerance)
{
    if (patterns->target != TARGET_VALUES || !encoding)
        return net_score(net, patterns, tolerance);
    size_t width = (size_t)net->shape.outputs, count = (size_t)patterns->count * width;
    float *outputs = NEW(float, count);
    Score score = {0};
    net_apply(net, patterns->rows, patterns->count, outputs);
    for (size_t row = 0; row < count; row += width) {
        bool right = true;
        for (size_t k = 0; k < width; k++) {
            double miss = (double)outputs[row + k] - patterns->values[row + k];
            miss *= encoding->output_scales[k].spread;
            score.error += miss * miss / (double)count;
            right &= fabs(miss) < tolerance;
        }
        score.wrong += !right;
    }
    free(outputs);
    return score;
}

static double test_score(const Net *net, const Problem *problem)
{
    const Patterns *test = &problem->test;
    Score score = score_in_own_units(net, test, problem->encoding, 0.5);
    if (test->target == TARGET_VALUES)
        return sqrt(score.error);
    int missed = test->target == TARGET_CLASS ? score.misplaced : score.wrong;
    return 100.0 * (test->count - missed) / test->count;
}

void outcome_score(Outcome *outcome, const Net *net, const Problem *problem, double tolerance)
{
    outcome->scored = true;
    if (problem->fitness) {
        outcome->error = fmax(problem->goal - outcome->fitness, 0);
        outcome->wrong = !(outcome->fitness >= problem->goal);
        outcome->merit = merit_of_fitness(outcome->fitness);
        return;
    }
    Score score = score_in_own_units(net, &problem->patterns, problem->encoding, tolerance);
    outcome->error = score.error;
    outcome->wrong = score.wrong;
    outcome->merit = merit_of(net, problem, score);
    if (problem->test.count > 0)
        outcome->test = test_score(net, problem);
}

bool outcome_solved(const Outcome *outcome)
{
    return outcome->phase != PHASE_OPEN && outcome->wrong == 0;
}
