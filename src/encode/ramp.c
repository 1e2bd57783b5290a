#include "encode/ramp.h"

#include "base/memory.h"

#include <math.h>

/* No training value is scaled further than this from 0, which leaves room below INPUT_BOUND. */
enum { FURTHEST = 3 };
/* One value counts for at most this share of a column, so that its others keep their room. */
#define TIE_SHARE 0.05
/* Values are even enough if they have this correlation with their normal scores. */
#define EVEN 0.93
/* The distance of knots, in normal scores. */
#define KNOT_STEP 0.4

/* One of a column's different values. */
typedef struct {
    double value, weight, score, code;
} Point;

/* Close to the normal quantile. Square roots, unlike logarithms, are the same in every libm. */
static double normal_score(double share)
{
    return 1.4 * (2 * share - 1) / sqrt(sqrt(sqrt(4 * share * (1 - share))));
}

static int find_points(const double *sorted, int count, Point *points)
{
    int found = 0;
    double total = 0, below = 0;
    for (int i = 0; i < count; i++) {
        if (i == 0 || sorted[i] != sorted[i - 1])
            points[found++] = (Point){.value = sorted[i], .code = sorted[i]};
        bool counts = points[found - 1].weight < TIE_SHARE * count;
        points[found - 1].weight += counts;
        total += counts;
    }
    for (Point *point = points; point < points + found; point++) {
        point->weight /= total;
        point->score = normal_score(below + point->weight / 2);
        below += point->weight;
    }
    return found;
}

static bool codes_are_even(const Point *points, int count)
{
    double low = points[0].code, range = points[count - 1].code - low;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (const Point *point = points; point < points + count; point++) {
        double code = (point->code - low) / range;
        x += point->weight * code;
        y += point->weight * point->score;
        xx += point->weight * code * code;
        yy += point->weight * point->score * point->score;
        xy += point->weight * code * point->score;
    }
    return xy - x * y >= EVEN * sqrt((xx - x * x) * (yy - y * y));
}

static double interquartile_range(const Point *points, int count)
{
    int low = 0, high = count - 1;
    while (low + 2 < count && points[low + 1].score < normal_score(0.25))
        low++;
    while (high - 1 > low && points[high - 1].score > normal_score(0.75))
        high--;
    return points[high].value - points[low].value;
}

/* The ends, both sides of each wide gap, and a point at each step of the code. */
static Ramp choose_knots(const Point *points, int count, double wide, double step)
{
    Ramp ramp = {.knots = NEW(Knot, count)};
    for (int i = 0; i < count; i++)
        if (i == 0 || i == count - 1 || points[i].value - points[i - 1].value > wide ||
            points[i + 1].value - points[i].value > wide ||
            points[i].code - ramp.knots[ramp.count - 1].code >= step)
            ramp.knots[ramp.count++] = (Knot){points[i].value, points[i].code};
    RESIZE(ramp.knots, ramp.count);
    return ramp;
}

/* Closing wide gaps is enough for outliers, and keeps the rest straight. Long tails need ranks. */
static Ramp even_out(Point *points, int count)
{
    double wide = interquartile_range(points, count);
    points[0].code = 0;
    for (int i = 1; i < count; i++)
        points[i].code =
            points[i - 1].code + MIN((points[i].value - points[i - 1].value) / wide, 1);
    if (codes_are_even(points, count))
        return choose_knots(points, count, wide, INFINITY);
    for (int i = 0; i < count; i++)
        points[i].code = points[i].score;
    return choose_knots(points, count, wide, KNOT_STEP);
}

Ramp ramp_learn(const double *sorted, int count)
{
    Point *points = NEW(Point, count);
    int found = find_points(sorted, count, points);
    Ramp ramp = found > 2 && !codes_are_even(points, found) ? even_out(points, found) : (Ramp){0};
    free(points);
    return ramp;
}

double ramp_code(const Ramp *ramp, double value)
{
    const Knot *knot = ramp->knots;
    for (size_t left = (size_t)ramp->count - 1; left > 1; left -= left / 2)
        knot += (value >= knot[left / 2].value) * (left / 2);
    double part = (value - knot->value) / (knot[1].value - knot->value);
    return knot->code + part * (knot[1].code - knot->code);
}

Scale scale_learn(const double *sorted, int count)
{
    /* In parts of the range, no square overflows. */
    double low = sorted[0], range = sorted[count - 1] - low, mean = 0, variance = 0;
    if (!isnormal(range / (2 * FURTHEST)))
        return (Scale){low, 1};
    for (int i = 0; i < count; i++) {
        double part = (sorted[i] - low) / range;
        mean += part / count;
        variance += part * part / count;
    }
    double deviation = sqrt(variance - mean * mean), furthest = MAX(mean, 1 - mean);
    return (Scale){low + range * mean, range * MAX(deviation, furthest / FURTHEST)};
}
