#include "exam/stats.h"

#include "base/common.h"
#include "base/doubles.h"

#include <math.h>

double variance_of(const double *values, int count)
{
    double mean = mean_of(values, count), sum = 0;
    for (int i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sum / (count - 1) : NAN;
}

/* For whole degrees of freedom the distribution is a finite series in the cosine of this angle. */
double student_tails(double t, int freedom)
{
    double angle = atan(fabs(t) / sqrt(freedom)), cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, series = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        series += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    double within = freedom % 2 ? (angle + sin(angle) * series) / M_PI_2 : sin(angle) * series;
    return MAX(1 - within, 0);
}

double corrected_t_test(const double *gaps, int count, double ratio)
{
    if (count < 2)
        return NAN;
    double mean = mean_of(gaps, count);
    if (mean == 0)
        return 1;
    return student_tails(mean / sqrt((1.0 / count + ratio) * variance_of(gaps, count)), count - 1);
}
