/*
 * The plane of greatest variance often puts two attractors on one spot. So the projected points
 * repel each other instead, and the plane turns to lower their energy, the sum of 1 / distance^2.
 */
#include "plot/plane.h"

#include "base/rng.h"

#include <math.h>

enum { STARTS = 8, STEPS = 120, POINT_LIMIT = 48 };

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *to, double factor, const double *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] += factor * from[i];
}

static void normalise(double *vector, int count)
{
    add_multiple(vector, 1 / sqrt(dot(vector, vector, count)) - 1, vector, count);
}

static void square_up(Plane *plane)
{
    normalise(plane->x, plane->dimensions);
    add_multiple(plane->y, -dot(plane->x, plane->y, plane->dimensions), plane->x,
                 plane->dimensions);
    normalise(plane->y, plane->dimensions);
}

/* Returns the energy, and adds the direction in which it falls to push. */
static double repel(const Plane *plane, const float *points, int count, Plane *push)
{
    int dimensions = plane->dimensions;
    double energy = 0, gap[NET_DIMENSION_LIMIT];
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++) {
            for (int i = 0; i < dimensions; i++)
                gap[i] = (double)points[a * dimensions + i] - points[b * dimensions + i];
            double x = dot(plane->x, gap, dimensions), y = dot(plane->y, gap, dimensions);
            double squared = x * x + y * y;
            if (squared == 0)
                continue;
            energy += 1 / squared;
            add_multiple(push->x, x / squared / squared, gap, dimensions);
            add_multiple(push->y, y / squared / squared, gap, dimensions);
        }
    return energy;
}

/* Turn by ever smaller angles, and return the last energy. */
static double descend(Plane *plane, const float *points, int count)
{
    int dimensions = plane->dimensions;
    double energy = 0;
    for (int step = 0; step < STEPS; step++) {
        Plane push = {0};
        energy = repel(plane, points, count, &push);
        double size = sqrt(dot(push.x, push.x, dimensions) + dot(push.y, push.y, dimensions));
        if (!isnormal(size))
            break;
        double rate = 0.4 * (STEPS - step) / STEPS / size;
        add_multiple(plane->x, rate, push.x, dimensions);
        add_multiple(plane->y, rate, push.y, dimensions);
        square_up(plane);
    }
    return energy;
}

Plane plane_choose(const float *points, int count, int dimensions)
{
    Plane best = {dimensions, {1, 0}, {0, 1}};
    double least = HUGE_VAL;
    Rng rng = rng_seeded(0);
    for (int start = 0; dimensions > 2 && start < STARTS; start++) {
        Plane plane = {.dimensions = dimensions};
        for (int i = 0; i < dimensions; i++) {
            plane.x[i] = rng_normal(&rng);
            plane.y[i] = rng_normal(&rng);
        }
        square_up(&plane);
        double energy = descend(&plane, points, MIN(count, POINT_LIMIT));
        if (energy < least) {
            least = energy;
            best = plane;
        }
    }
    return best;
}

Point plane_project(const Plane *plane, const float *point)
{
    Point seen = {0, 0};
    for (int i = 0; i < plane->dimensions; i++) {
        seen.x += plane->x[i] * point[i];
        seen.y += plane->y[i] * point[i];
    }
    return seen;
}
