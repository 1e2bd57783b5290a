#include "learn/mixture.h"

enum { SWEEPS = 100 };

/* The sum of the squared weights counts as much as this many units of summed Brier score. */
#define PULL_TO_EQUAL 8.0

void mixture_observe(Mixture *mixture, const float *answers, ptrdiff_t stride, int classes,
                     int truth)
{
    for (int c = 0; c < classes; c++) {
        double misses[MIXTURE_LIMIT];
        for (int m = 0; m < mixture->members; m++)
            misses[m] = answers[m * stride + c] - (double)(c == truth);
        for (int m = 0; m < mixture->members; m++)
            for (int n = 0; n < mixture->members; n++)
                mixture->products[m][n] += misses[m] * misses[n];
    }
}

static double penalised(const Mixture *mixture, int m, int n)
{
    return mixture->products[m][n] + (m == n ? PULL_TO_EQUAL : 0);
}

/* Move weight between two members, as far as lowers the score and leaves neither below 0. */
static void trade(const Mixture *mixture, int from, int to, double *weights)
{
    double slope = 0;
    for (int m = 0; m < mixture->members; m++)
        slope += (penalised(mixture, from, m) - penalised(mixture, to, m)) * weights[m];
    double curvature = penalised(mixture, from, from) + penalised(mixture, to, to) -
                       2 * penalised(mixture, from, to);
    double moved = CLAMP(slope / curvature, -weights[to], weights[from]);
    weights[from] -= moved;
    weights[to] += moved;
}

void mixture_weigh(const Mixture *mixture, double least, double *weights)
{
    int members = mixture->members;
    for (int m = 0; m < members; m++)
        weights[m] = 1.0 / members;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int from = 1; from < members; from++)
            for (int to = 0; to < from; to++)
                trade(mixture, from, to, weights);
    double total = 0;
    for (int m = 0; m < members; m++) {
        weights[m] = weights[m] < least ? 0 : weights[m];
        total += weights[m];
    }
    for (int m = 0; m < members; m++)
        weights[m] /= total;
}
