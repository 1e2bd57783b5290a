#include "run/summary.h"

#include <math.h>
#include <stdlib.h>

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

/* The delta method, on the ratio's logarithm, since times to a solution are skewed. */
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
    double spread = total > 0 ? sqrt(squares * runs / (runs - 1)) / total : 0;
    double factor = exp(student(MAX(successes - 1, 1)) * spread);
    return (Estimate){expected, expected / factor, expected * factor};
}
