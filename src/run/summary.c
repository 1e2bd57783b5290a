#include "run/summary.h"

#include <math.h>

static const double z = 1.959964; /* the normal distribution's 97.5% point */

Estimate success_rate(int solved, int runs)
{
    double rate = (double)solved / runs, centre = (solved + z * z / 2) / (runs + z * z);
    double margin = z * sqrt(solved * (1 - rate) + z * z / 4) / (runs + z * z);
    return (Estimate){rate, fmax(0, centre - margin), fmin(1, centre + margin)};
}

/* The same point of Student's distribution; past the table, by its series in 1 / freedom. */
static double student(int freedom)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    if (freedom <= LENGTH(few))
        return few[freedom - 1];
    return z + (2.37227 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
}

/* The chance that a gamma variable of this shape is below x, by its series. */
static double gamma_below(double shape, double x)
{
    double term = exp(shape * log(x) - x - lgamma(shape + 1)), sum = term;
    for (int i = 1; term > 1e-12 * sum; i++) {
        term *= x / (shape + i);
        sum += term;
    }
    return sum;
}

static double gamma_point(double shape, double chance)
{
    double low = fmax(0, shape - 5 * sqrt(shape)), high = shape + 5 * sqrt(shape);
    for (int i = 0; i < 50; i++) {
        double middle = (low + high) / 2;
        *(gamma_below(shape, middle) < chance ? &low : &high) = middle;
    }
    return low;
}

/*
 * Poisson's interval for a rate, at the count that has the estimate's relative variance (Fay and
 * Feuer's gamma interval). The variance is itself uncertain, so that count is lowered by Student's
 * factor, but not below the successes: those are the count when times are exponential.
 */
Estimate expected_time(const double *seconds, const bool *solved, int runs)
{
    double total = 0, squares = 0;
    int successes = 0;
    for (int i = 0; i < runs; i++) {
        total += seconds[i];
        successes += solved[i];
    }
    if (successes == 0)
        return (Estimate){HUGE_VAL, total / -log(0.025), HUGE_VAL};
    double expected = total / successes;
    for (int i = 0; i < runs; i++) {
        double residual = seconds[i] - (solved[i] ? expected : 0);
        squares += residual * residual;
    }
    double count = fmin(total * total / fmax(squares, 1e-300) * (runs - 1) / runs, 1e8);
    count = fmax(count * pow(z / student(MAX(runs - 1, 1)), 2), CLAMP(count, 1, successes));
    return (Estimate){expected, expected * count / gamma_point(count + (successes < runs), 0.975),
                      expected * count / gamma_point(count, 0.025)};
}
