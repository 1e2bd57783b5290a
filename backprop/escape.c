#include "backprop/escape.h"

#include "backprop/init.h"

#include <math.h>

bool escape_fits(const Method *method, const Patterns *patterns)
{
    return method->loss == LOSS_MARGIN && staircase_fits(&method->shape, patterns);
}

double escape_rate(const Shape *shape)
{
    return 1.25 / (shape->inputs + 1);
}

Step escape_step(const Shape *shape, double rate)
{
    double output_rate = 5.6 / sqrt(shape->hidden + 1) * rate / escape_rate(shape);
    return (Step){.rule = RULE_ADAM,
                  .rate = (float)rate,
                  .momentum = (float)ESCAPE_MOMENTUM,
                  .scale = 1,
                  .decay = 0.005F,
                  .later = shape_second_layer(shape),
                  .later_rate = (float)output_rate};
}

/* The weight from a hidden unit to an output. */
static ptrdiff_t link_of(const Shape *shape, int unit, int output)
{
    return shape_second_layer(shape) + output * (shape->hidden + 1) + 1 + unit;
}

static void draw_unit(const Shape *shape, int unit, float say, Rng *rng, float *weights, int stride)
{
    float *row = weights + (ptrdiff_t)unit * (shape->inputs + 1) * stride;
    float in = 1.5F / sqrtf((float)shape->inputs), out = say / sqrtf((float)shape->hidden);
    row[0] = rng_normal(rng);
    for (ptrdiff_t i = 1; i <= shape->inputs; i++)
        row[i * stride] = in * rng_normal(rng);
    for (int k = 0; k < shape->outputs; k++)
        weights[link_of(shape, unit, k) * stride] = out * rng_normal(rng);
}

void escape_start(const Shape *shape, Rng *rng, float *weights, int stride)
{
    for (int j = 0; j < shape->hidden; j++)
        draw_unit(shape, j, 0.5F, rng, weights, stride);
    for (int k = 0; k < shape->outputs; k++)
        weights[link_of(shape, -1, k) * stride] = 0;
}

/* Chance has a part in the choice, or the newest unit would always be the weakest. */
void escape_redraw_unit(const Shape *shape, Rng *rng, float *weights, int stride)
{
    int weakest = 0;
    float least = INFINITY;
    for (int j = 0; j < shape->hidden; j++) {
        float say = 0;
        for (int k = 0; k < shape->outputs; k++)
            say += fabsf(weights[link_of(shape, j, k) * stride]);
        say *= 1 + rng_unit(rng);
        if (say < least) {
            least = say;
            weakest = j;
        }
    }
    draw_unit(shape, weakest, 0.3F, rng, weights, stride);
}

void escape_emphasise(float *restrict emphasis, const float *restrict misses, ptrdiff_t count,
                      float tolerance)
{
    float near = 0.7F * tolerance;
    /* Whole packs, so that the compiler takes vectors. */
    for (; count > 0; count -= LANES, emphasis += LANES, misses += LANES)
        for (int l = 0; l < LANES; l++) {
            float push = misses[l] > near ? 2 : 0;
            emphasis[l] = 0.96F * emphasis[l] + 0.04F + push;
        }
}
