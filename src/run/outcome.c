/*
 * A sweep goes by blocks of patterns in a shuffled order, so that any part of it estimates the
 * whole. Blocks are added up in that order, whichever ranks scored them.
 */
#include "run/outcome.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/stop.h"
#include "encode/encoding.h"
#include "net/apply.h"
#include "net/batch.h"

/* Work is in weights times patterns; a pattern costs something even in the smallest network. */
enum { BLOCK_WORK = 1 << 24, PATTERN_WORK = 100, HUGE_NETWORK = 1 << 22, ROUND_BLOCKS = 64 };

/* How long a sweep may go on past the deadline or a signal. A run has three at most. */
static const double grace_seconds = 0.3, lesser_grace_seconds = 0.1;

const char *const origin_names[] = {"random", "staircase", "saved", NULL};

/* Sums over patterns, and at the end of a sweep their means. */
typedef struct {
    double count, error, own_error, wrong, misplaced;
} Sums;

static void sums_add(Sums *sums, const Sums *more)
{
    *sums = (Sums){sums->count + more->count, sums->error + more->error,
                   sums->own_error + more->own_error, sums->wrong + more->wrong,
                   sums->misplaced + more->misplaced};
}

static void join_blocks(void *lower, const void *higher, size_t size)
{
    for (size_t i = 0; i < size / sizeof(Sums); i++)
        sums_add((Sums *)lower + i, (const Sums *)higher + i);
}

/* A table's numeric targets are scored as broodrun prints them, with their scaling undone. */
static Sums score_in_own_units(const Net *net, const Patterns *block, const Scoring *scoring)
{
    int width = net->shape.outputs;
    ptrdiff_t first = block->first;
    float *outputs = NEW(float, (ptrdiff_t)block->count *width);
    const float *output = outputs, *target = block->values + first * width;
    Sums sums = {.count = block->count};
    net_apply(net, block->rows + first * net->shape.inputs, block->count, outputs);
    for (int row = 0; row < block->count; row++) {
        bool right = true;
        for (int k = 0; k < width; k++) {
            double miss = (double)*output++ - *target++;
            sums.error += miss * miss / width;
            miss *= scoring->problem->encoding->output_scales[k].spread;
            sums.own_error += miss * miss / width;
            right &= fabs(miss) < scoring->tolerance;
        }
        sums.wrong += !right;
    }
    free(outputs);
    return sums;
}

static Sums score_block(const Net *net, const Patterns *block, const Scoring *scoring)
{
    if (block->target == TARGET_VALUES && scoring->problem->encoding && !block->shuffled)
        return score_in_own_units(net, block, scoring);
    Score score = net_score(net, block, scoring->tolerance);
    double error = score.error * block->count;
    return (Sums){block->count, error, error, score.wrong, score.misplaced};
}

static Sums sweep(const Net *net, const Patterns *patterns, const Scoring *scoring, double grace)
{
    Team *ranks = scoring->ranks;
    int weights = shape_weights(&net->shape);
    int size = weights > HUGE_NETWORK
                   ? LANES
                   : DIVIDE_UP(BLOCK_WORK / TILE_PATTERNS, weights + PATTERN_WORK) * TILE_PATTERNS;
    grace /= 1 + (double)weights / HUGE_NETWORK; /* the rest of its closing is slow too */
    int blocks = DIVIDE_UP(patterns->count, size);
    double start = blocks > 1 ? clock_seconds() : 0;
    Sums total = {0}, round[ROUND_BLOCKS];
    bool whole = true;
    for (int done = 0; done < blocks && whole; done += ROUND_BLOCKS) {
        int count = MIN(ROUND_BLOCKS, blocks - done);
        CLEAR(round, count);
        for (int i = ranks->rank; i < count; i += ranks->size) {
            double end = (stop_asked() ? start : fmax(start, scoring->deadline)) + grace;
            if (done + i > 0 && clock_seconds() > end)
                break;
            int first = pattern_shuffle(done + i, blocks) * size;
            Patterns block = patterns_part(patterns, first, MIN(size, patterns->count - first));
            round[i] = score_block(net, &block, scoring);
        }
        ranks->merge_start(ranks, round, (size_t)count * sizeof *round, join_blocks);
        ranks->finish(ranks);
        for (int i = 0; i < count; i++) {
            sums_add(&total, &round[i]);
            whole &= round[i].count > 0;
        }
    }
    return (Sums){total.count, total.error / total.count, total.own_error / total.count,
                  total.wrong / total.count, total.misplaced / total.count};
}

/* The mean over the outputs. */
static double target_variance(const Patterns *patterns, int outputs)
{
    double squares = 0;
    for (int k = 0; k < outputs; k++) {
        double mean = 0;
        for (int i = 0; i < patterns->count; i++) {
            double value = patterns->values[(ptrdiff_t)pattern_number(patterns, i) * outputs + k];
            double step = value - mean;
            mean += step / (i + 1);
            squares += step * (value - mean);
        }
    }
    return squares / patterns->count / outputs;
}

static void validate(Outcome *outcome, const Net *net, const Scoring *scoring, Sums all)
{
    const Problem *problem = scoring->problem;
    Patterns patterns = problem->patterns;
    Sums sums = all;
    if (problem->held_back > 0) {
        patterns =
            patterns_part(&patterns, patterns.count - problem->held_back, problem->held_back);
        sums = sweep(net, &patterns, scoring, lesser_grace_seconds);
        outcome->estimated |= sums.count < patterns.count;
    }
    outcome->merit = merit_of_errors(problem, all.wrong, sums.error);
    if (problem_is_regression(problem)) {
        double variance = target_variance(&patterns, net->shape.outputs);
        outcome->validation = sqrt(sums.own_error);
        outcome->r2 = variance > 0 ? 1 - sums.error / variance : NAN;
    }
}

bool test_is_error(const Problem *problem)
{
    return problem->test.target == TARGET_VALUES &&
           (problem_is_regression(problem) || !problem->test.shuffled);
}

/* A bit is right on the right side of a half, and a class if its output is the greatest. */
static void test(Outcome *outcome, const Net *net, Scoring scoring)
{
    const Patterns *patterns = &scoring.problem->test;
    if (patterns->target != TARGET_VALUES)
        scoring.tolerance = 0.5;
    Sums sums = sweep(net, patterns, &scoring, lesser_grace_seconds);
    double missed = patterns->target == TARGET_CLASS && patterns->input == INPUT_ROWS
                        ? sums.misplaced
                        : sums.wrong;
    outcome->test = test_is_error(scoring.problem) ? sqrt(sums.own_error) : 100 * (1 - missed);
    outcome->estimated |= sums.count < patterns->count;
}

double fitness_shortfall(const Problem *problem, double fitness)
{
    if (isinf(problem->goal))
        return NAN;
    return isfinite(fitness) ? fmax(problem->goal - fitness, 0) : HUGE_VAL;
}

void outcome_score(Outcome *outcome, const Net *net, const Scoring *scoring)
{
    const Problem *problem = scoring->problem;
    outcome->scored = true;
    if (problem->fitness) {
        outcome->error = fitness_shortfall(problem, outcome->fitness);
        outcome->wrong = outcome->error != 0;
        outcome->merit = merit_of_fitness(outcome->fitness);
        return;
    }
    int count = problem->patterns.count;
    Sums all = {.count = count, .error = scoring->swept_error, .own_error = scoring->swept_error};
    if (all.error == 0 || problem->held_back > 0 || problem->encoding)
        all = sweep(net, &problem->patterns, scoring, grace_seconds);
    outcome->estimated = all.count < count;
    outcome->error = all.own_error;
    outcome->wrong = (int)lround(all.wrong * count);
    validate(outcome, net, scoring, all);
    if (problem->test.count > 0)
        test(outcome, net, *scoring);
}

bool outcome_solved(const Outcome *outcome)
{
    return outcome->wrong == 0 && (outcome->phase == PHASE_CLOSED ||
                                   (outcome->phase == PHASE_SPENT && !outcome->estimated));
}
