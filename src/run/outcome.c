#include "run/outcome.h"

#include "base/memory.h"
#include "net/apply.h"
#include "table/encoding.h"

#include <math.h>

static Patterns held_back_patterns(const Problem *problem)
{
    Patterns last = problem->patterns;
    ptrdiff_t first = last.count - problem->held_back;
    last.count = problem->held_back;
    last.rows += first * problem->shape.inputs;
    if (last.target == TARGET_VALUES)
        last.values += first * problem->shape.outputs;
    else
        last.codes += first;
    return last;
}

/* With noisy patterns the tolerance says little, and rows that trained a network flatter it. */
static Merit judge(const Net *net, const Problem *problem, double tolerance, Score score)
{
    if (problem->held_back > 0) {
        Patterns held_back = held_back_patterns(problem);
        score = net_score(net, &held_back, tolerance);
    }
    return (Merit){problem->noisy ? 0 : score.wrong, isnan(score.error) ? HUGE_VAL : score.error};
}

/* The root mean squared error on the test rows, with each target's scaling undone. */
static double error_in_own_units(const Net *net, const Patterns *test, const Encoding *encoding)
{
    size_t width = (size_t)net->shape.outputs, count = (size_t)test->count * width;
    float *outputs = NEW(float, count);
    net_apply(net, test->rows, test->count, outputs);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double miss = (double)outputs[i] - test->values[i];
        miss *= encoding->output_scales[i % width].spread;
        squares += miss * miss;
    }
    free(outputs);
    return sqrt(squares / (double)count);
}

static double test_score(const Net *net, const Problem *problem)
{
    const Patterns *test = &problem->test;
    if (test->target == TARGET_VALUES && problem->encoding)
        return error_in_own_units(net, test, problem->encoding);
    Score score = net_score(net, test, 0.5);
    if (test->target == TARGET_VALUES)
        return sqrt(score.error);
    int missed = test->target == TARGET_CLASS ? score.misplaced : score.wrong;
    return 100.0 * (test->count - missed) / test->count;
}

void outcome_score(Outcome *outcome, const Net *net, const Problem *problem, double tolerance)
{
    Score score = net_score(net, &problem->patterns, tolerance);
    outcome->scored = true;
    outcome->error = score.error;
    outcome->wrong = score.wrong;
    outcome->merit = judge(net, problem, tolerance, score);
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
