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

/* With noisy patterns the tolerance says little, and rows that trained a network flatter it. */
static Merit validator(const Net *net, const Problem *problem, Score score)
{
    double error = problem->held_back > 0 ? held_back_error(net, problem) : score.error;
    return (Merit){problem->noisy ? 0 : score.wrong, isnan(error) ? HUGE_VAL : error};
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
    Score score = score_in_own_units(net, &problem->patterns, problem->encoding, tolerance);
    outcome->scored = true;
    outcome->error = score.error;
    outcome->wrong = score.wrong;
    outcome->merit = validator(net, problem, score);
    if (problem->test.count > 0)
        outcome->test = test_score(net, problem);
}

bool outcome_solved(const Outcome *outcome)
{
    return outcome->phase != PHASE_OPEN && outcome->wrong == 0;
}

int merit_compare(Merit a, Merit b)
{
    if (a.faults != b.faults)
        return a.faults < b.faults ? -1 : 1;
    return (a.error > b.error) - (a.error < b.error);
}
