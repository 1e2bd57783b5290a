#include "ga/scaling.h"

#include <math.h>

enum { MODERATE = 3, LARGE = 8, RUNAWAY = 200 };

static double size_of(const InputLog *seen, int input)
{
    return sqrt(seen->inputs[input].squares / (double)MAX(seen->calls, 1));
}

/*
 * A poor controller lets its inputs run away, so their first values are the better evidence. Large
 * inputs share one factor: they are often in one unit, and what counts is their difference.
 */
void scaling_choose(float *factors, const InputLog *seen)
{
    int inputs = seen->net->shape.inputs;
    double first = 0, largest = LARGE;
    for (int i = 0; i < inputs; i++) {
        first = fmax(first, fabs(seen->inputs[i].first));
        largest = fmax(largest, size_of(seen, i));
    }
    for (int i = 0; i < inputs; i++) {
        double size = size_of(seen, i);
        bool is_large = size > (first > LARGE ? MODERATE : RUNAWAY);
        factors[i] = is_large ? (float)fmax(LARGE / largest, 0.1 / size) : 1;
    }
}

void scaling_fold(const float *factors, const Shape *shape, float *weights)
{
    for (int j = 0; j < shape->hidden; j++, weights += shape->inputs + 1)
        for (int i = 0; i < shape->inputs; i++)
            weights[1 + i] *= factors[i];
}

void scaling_unfold(const float *factors, const Shape *shape, float *weights)
{
    for (int j = 0; j < shape->hidden; j++, weights += shape->inputs + 1)
        for (int i = 0; i < shape->inputs; i++)
            weights[1 + i] /= factors[i];
}
