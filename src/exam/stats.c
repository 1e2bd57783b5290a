#include "exam/stats.h"

#include "base/doubles.h"
#include "base/memory.h"

#include <math.h>

/* Past this, Student's distribution is the normal one to three digits. */
enum { FREEDOM_LIMIT = 2000 };

double variance_of(const double *values, int count)
{
    if (count < 2)
        return NAN;
    double mean = mean_of(values, count), sum = 0;
    for (int i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return sum / (count - 1);
}

/* For whole degrees of freedom the distribution is a finite series in the cosine of this angle. */
double student_tails(double t, int freedom)
{
    if (freedom < 1)
        return NAN;
    freedom = MIN(freedom, FREEDOM_LIMIT);
    double angle = atan(fabs(t) / sqrt(freedom)), cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, series = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        series += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    double within = freedom % 2 ? (angle + sin(angle) * series) / M_PI_2 : sin(angle) * series;
    return MAX(1 - within, 0);
}

double student_critical(double tails, int freedom)
{
    double t = 0;
    for (int power = 10; power > -30; power--)
        if (student_tails(t + ldexp(1, power), freedom) > tails)
            t += ldexp(1, power);
    return freedom < 1 ? NAN : t;
}

Estimate estimate_of(const double *values, const double *variances, int count)
{
    double *known = NEW(double, count), within = 0;
    int splits = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i])) {
            known[splits++] = values[i];
            within += variances[i];
        }
    Estimate estimate = {.mean = splits ? mean_of(known, splits) : NAN,
                         .splits = splits,
                         .between = variance_of(known, splits),
                         .within = splits ? within / splits : NAN};
    free(known);
    return estimate;
}

/*
 * The share of one split's variance that is left in the mean (Nadeau and Bengio). A single split
 * judges one model, whose training rows are given.
 */
static double shrinkage_of(const Estimate *estimate)
{
    return estimate->splits > 1 ? 1.0 / estimate->splits + estimate->overlap : 1;
}

double estimate_cases(const Estimate *estimate)
{
    return estimate->support / shrinkage_of(estimate);
}

static double standard_error(const Estimate *estimate, double shrinkage)
{
    return sqrt(shrinkage * fmax(estimate->between, estimate->within));
}

/* Only what the splits add to the rows' variance rests on their few degrees (Satterthwaite). */
static int freedom_of(const Estimate *estimate)
{
    double excess = 1 - estimate->within / estimate->between;
    double of_splits = excess > 0 ? (estimate->splits - 1) / (excess * excess) : HUGE_VAL;
    return (int)fmin(of_splits, estimate->units - 1);
}

double estimate_p(const Estimate *estimate)
{
    if (isnan(estimate->mean))
        return NAN;
    if (estimate->mean == 0)
        return 1;
    /* Cases that all agree show no variance, so they are doubted as a sign test would. */
    double doubt = 2 * estimate->mean / estimate_cases(estimate);
    return student_tails(estimate->mean /
                             hypot(standard_error(estimate, shrinkage_of(estimate)), doubt),
                         freedom_of(estimate));
}

/* Unlike a gap on noise, a score varies little more than its tested rows make it. */
double estimate_margin(const Estimate *estimate)
{
    double shrinkage = fmax(1.0 / estimate->splits, estimate->splits > 1 ? estimate->overlap : 0);
    return student_critical(0.05, freedom_of(estimate)) * standard_error(estimate, shrinkage);
}

/* Here k is z^2 / n, for the n at which a binomial share would have the margin. */
Interval share_interval(double share, double margin, double cases)
{
    double spread = fmax(share * (1 - share), 0);
    double k = margin > 1e-9 && spread > 0 ? margin * margin / spread : 1.96 * 1.96 / cases;
    double centre = share + k / 2, reach = sqrt(k * spread + k * k / 4);
    return (Interval){fmax((centre - reach) / (1 + k), 0), fmin((centre + reach) / (1 + k), 1)};
}

void holm_correct(double *p, int count)
{
    double *scaled = NEW(double, count), *raw = NEW(double, count);
    COPY(raw, p, count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            scaled[i] += raw[j] >= raw[i] ? raw[i] : 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (raw[j] <= raw[i])
                p[i] = fmin(fmax(p[i], scaled[j]), 1);
    free(scaled);
    free(raw);
}
