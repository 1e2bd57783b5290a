/* Newton's method on the log likelihood and a normal prior, with no weight below 0. */
#include "learn/stacking.h"

#include "base/memory.h"
#include "learn/blend.h"

#include <math.h>

enum { STEP_LIMIT = 20, HALVING_LIMIT = 10, SWEEPS = 200 };

/*
 * The prior's precision: of the weights about their usual proportions, and of their sum about 1.
 * A small loss has little noise to guard against, so the first is a share of it, up to a limit.
 */
#define PULL_A_LOSS 0.1
#define MOST_PULL 14.0
#define PULL_TO_ONE 1.0

#define LEAST_WEIGHT 0.03

double stack_answer(const Stack *stack, const double *weights, float *outputs)
{
    const Dataset *truths = stack->truths;
    ptrdiff_t count = (ptrdiff_t)truths->rows * truths->outputs;
    CLEAR(outputs, count);
    for (int m = 0; m < stack->models; m++)
        for (ptrdiff_t i = 0; i < count; i++)
            outputs[i] += (float)weights[m] * stack->scores[m][i];
    double loss = 0;
    for (ptrdiff_t r = 0; r < truths->rows; r++) {
        float *row = outputs + r * truths->outputs;
        if (truths->labels) {
            softmax(row, truths->outputs);
            loss -= logf(MAX(row[truths->labels[r]], 1e-30F));
        }
        for (int k = 0; !truths->labels && k < truths->outputs; k++)
            loss += pow(row[k] - target_of(truths, (int)r, k), 2);
    }
    return loss / truths->rows;
}

typedef struct {
    double slopes[STACK_LIMIT], curvatures[STACK_LIMIT][STACK_LIMIT];
} Quadratic;

static void add_row(Quadratic *q, const Stack *stack, int row, const float *outputs, double unit)
{
    const Dataset *truths = stack->truths;
    ptrdiff_t first = (ptrdiff_t)row * truths->outputs;
    double means[STACK_LIMIT] = {0};
    for (int m = 0; truths->labels && m < stack->models; m++)
        for (int k = 0; k < truths->outputs; k++)
            means[m] += outputs[first + k] * stack->scores[m][first + k];
    for (int k = 0; k < truths->outputs; k++) {
        double miss = unit * (outputs[first + k] - target_of(truths, row, k));
        double weight = truths->labels ? outputs[first + k] : unit, scores[STACK_LIMIT];
        for (int m = 0; m < stack->models; m++) {
            scores[m] = stack->scores[m][first + k] - means[m];
            q->slopes[m] += miss * scores[m];
            for (int n = 0; n <= m; n++)
                q->curvatures[n][m] = q->curvatures[m][n] += weight * scores[m] * scores[n];
        }
    }
}

typedef struct {
    const Stack *stack;
    double usual[STACK_LIMIT]; /* the priors, summing to 1 */
    bool dropped[STACK_LIMIT];
    double unit; /* 1, or in regression 1 over the variance of the errors */
    double pull;
    float *outputs;
} Search;

/* Minus the log of the prior is w' P w / 2 - PULL_TO_ONE * sum of w. This is an element of P. */
static double precision(const Search *s, int m, int n)
{
    double sum = PULL_TO_ONE;
    for (int i = 0; i < s->stack->models; i++)
        sum += s->pull * ((i == m) - s->usual[i]) * ((i == n) - s->usual[i]);
    return sum;
}

static double objective(Search *s, const double *weights)
{
    const Dataset *truths = s->stack->truths;
    double sum = truths->rows * stack_answer(s->stack, weights, s->outputs);
    sum *= truths->labels ? 1 : s->unit / 2;
    for (int m = 0; m < s->stack->models; m++) {
        sum -= PULL_TO_ONE * weights[m];
        for (int n = 0; n < s->stack->models; n++)
            sum += weights[m] * precision(s, m, n) * weights[n] / 2;
    }
    return sum;
}

/*
 * Give m the best amount of weight from n or, if they are one, from nowhere. Good models answer so
 * nearly alike that their sum is all but fixed, and a weight can hardly move alone.
 */
static void trade(Quadratic *q, int models, double *weights, int m, int n)
{
    double paid = m != n, bends[STACK_LIMIT];
    for (int i = 0; i < models; i++)
        bends[i] = q->curvatures[i][m] - paid * q->curvatures[i][n];
    double curvature = bends[m] - paid * bends[n];
    if (!(curvature > 0))
        return;
    double move = CLAMP((paid * q->slopes[n] - q->slopes[m]) / curvature, -weights[m],
                        m != n ? weights[n] : HUGE_VAL);
    weights[m] += move;
    weights[n] -= paid * move;
    for (int i = 0; i < models; i++)
        q->slopes[i] += move * bends[i];
}

/* The least of the objective's quadratic model about the weights whose outputs are at hand. */
static void newton_point(const Search *s, const double *weights, double *next)
{
    int models = s->stack->models;
    Quadratic q = {0};
    for (int row = 0; row < s->stack->truths->rows; row++)
        add_row(&q, s->stack, row, s->outputs, s->unit);
    for (int m = 0; m < models; m++) {
        q.slopes[m] -= PULL_TO_ONE;
        for (int n = 0; n < models; n++) {
            q.slopes[m] += precision(s, m, n) * weights[n];
            q.curvatures[m][n] += precision(s, m, n);
        }
    }
    COPY(next, weights, models);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int m = 0; m < models; m++)
            for (int n = 0; n <= m; n++)
                if (!s->dropped[m] && !s->dropped[n])
                    trade(&q, models, next, m, n);
}

static void descend(Search *s, double *weights)
{
    int models = s->stack->models;
    double least = objective(s, weights), next[STACK_LIMIT];
    for (int step = 0; step < STEP_LIMIT; step++) {
        newton_point(s, weights, next);
        double reached = objective(s, next);
        for (int halved = 0; halved < HALVING_LIMIT && reached > least + 0.01; halved++) {
            for (int m = 0; m < models; m++)
                next[m] = (next[m] + weights[m]) / 2;
            reached = objective(s, next);
        }
        if (reached < least)
            COPY(weights, next, models);
        if (!(reached < least - 0.01))
            return;
        least = reached;
    }
}

static double least_loss_alone(Search *s)
{
    double least = INFINITY;
    for (int m = 0; m < s->stack->models; m++) {
        double alone[STACK_LIMIT] = {0};
        alone[m] = 1;
        least = fmin(least, stack_answer(s->stack, alone, s->outputs));
    }
    return least;
}

void stack_weigh(const Stack *stack, double *weights)
{
    const Dataset *truths = stack->truths;
    Search s = {stack, .outputs = NEW(float, (ptrdiff_t)truths->rows * truths->outputs)};
    double total = 0;
    for (int m = 0; m < stack->models; m++)
        total += stack->priors[m];
    for (int m = 0; m < stack->models; m++)
        weights[m] = s.usual[m] = stack->priors[m] / total;
    double least = least_loss_alone(&s);
    s.unit = truths->labels ? 1 : 1 / MAX(least, 1e-12);
    s.pull = CLAMP(PULL_A_LOSS * truths->rows * (truths->labels ? least : 0.5), 1, MOST_PULL);
    descend(&s, weights);

    int greatest = 0;
    for (int m = 0; m < stack->models; m++)
        greatest = weights[m] > weights[greatest] ? m : greatest;
    bool moved = false;
    for (int m = 0; m < stack->models; m++) {
        s.dropped[m] = m != greatest && weights[m] < LEAST_WEIGHT;
        moved |= s.dropped[m] && weights[m] > 0;
        weights[m] = s.dropped[m] ? 0 : weights[m];
    }
    if (moved)
        descend(&s, weights);
    weights[greatest] = MAX(weights[greatest], LEAST_WEIGHT);
    free(s.outputs);
}
