#include "learn/covariance.h"

#include "base/memory.h"
#include "model/kind.h"

#include <math.h>

/* Each step sees a sample of the rows. Classes are not normal, and overfit in more steps. */
enum { SAMPLE_ROWS = 160, CLASS_STEPS = 7, REGRESSION_STEPS = 12 };

#define LEAST_NOISE 1e-4

Dense prior_points(const Prior *prior, const Dataset *data)
{
    Dense points = dense_from_columns(data->x, data->rows, data->inputs, 0);
    for (int i = 0; i < data->inputs; i++)
        for (int r = 0; r < data->rows; r++)
            dense_row(points, i)[r] *= prior->scales[i];
    return points;
}

static Dense centred_targets(const Prior *prior, const Dataset *data)
{
    Dense targets = dense_new(data->outputs, data->rows);
    for (int k = 0; k < data->outputs; k++)
        for (int r = 0; r < data->rows; r++)
            dense_row(targets, k)[r] = target_of(data, r, k) - prior->means[k];
    return targets;
}

/* Leaves the factor of the targets' covariance. Rounding may need more noise than the prior's. */
static Dense regress(const Prior *prior, const Dataset *data, Dense points, Dense factor,
                     Dense slopes)
{
    const Algebra *algebra = SIMD_CHOOSE(algebra);
    float noise = prior->noise;
    do {
        SIMD_CHOOSE(covariance_kernels)->fill(points, points, factor, slopes);
        for (int r = 0; r < factor.rows; r++)
            dense_row(factor, r)[r] += noise;
        noise *= 4;
    } while (!algebra->factorise(factor) && isfinite(noise));
    Dense weights = centred_targets(prior, data);
    algebra->solve(factor, weights);
    return weights;
}

Dense prior_regress(const Prior *prior, const Dataset *data, Dense points)
{
    Dense factor = dense_new(data->rows, data->rows);
    Dense weights = regress(prior, data, points, factor, (Dense){0});
    free(factor.at);
    return weights;
}

/*
 * With the signal's variance at its best, minus the log likelihood changes by half the sum over
 * pairs of points of (inverse - fit * weights' weights) times the change in their covariance. Turn
 * the slopes into the terms of that sum, and return the likelihood's slope in the log of the noise.
 */
static double weigh_pairs(const Prior *prior, const Dataset *data, Dense points, Dense slopes)
{
    const Algebra *algebra = SIMD_CHOOSE(algebra);
    int count = data->rows;
    Dense inverse = dense_new(count, count), outer = dense_new(count, count);
    Dense weights = regress(prior, data, points, inverse, slopes),
          targets = centred_targets(prior, data);
    Dense by_point = dense_from_columns(weights.at, weights.rows, (int)weights.stride, 0);
    algebra->invert(inverse);
    algebra->multiply(outer, by_point, weights);
    dense_mirror(slopes);
    double fit = count / MAX(algebra->dot(targets, weights), 1e-20), trace = 0;
    for (int r = 0; r < count; r++)
        trace += dense_row(inverse, r)[r] - fit * dense_row(outer, r)[r];
    SIMD_CHOOSE(covariance_kernels)->weigh(slopes, inverse, (float)-fit, outer);
    FREE_ALL(inverse.at, outer.at, weights.at, targets.at, by_point.at);
    return trace * prior->noise / 2;
}

/* Of minus the log likelihood, in the logarithm of each scale and then of the noise. */
static void find_gradient(const Prior *prior, const Dataset *data, double *gradient)
{
    const Algebra *algebra = SIMD_CHOOSE(algebra);
    int count = data->rows;
    Dense points = prior_points(prior, data), pairs = dense_new(count, count);
    Dense pulls = dense_new(data->inputs, count), sums = dense_new(2, count);
    gradient[data->inputs] = weigh_pairs(prior, data, points, pairs);
    for (int r = 0; r < count; r++)
        dense_row(sums, 1)[r] = 1;
    algebra->multiply(dense_rows(sums, 0, 1), dense_rows(sums, 1, 1), pairs);
    algebra->multiply(pulls, points, pairs);
    for (int i = 0; i < data->inputs; i++) {
        const float *z = dense_row(points, i), *pull = dense_row(pulls, i);
        gradient[i] = 0;
        for (int r = 0; r < count; r++)
            gradient[i] -= 2 * z[r] * (z[r] * sums.at[r] - pull[r]);
    }
    FREE_ALL(points.at, pairs.at, pulls.at, sums.at);
}

/* The factor on all scales at which rows lie about 1 from their mean. */
static double common_scale(const Prior *prior, const Dataset *data)
{
    Dense x = prior_points(prior, data);
    double squares = SIMD_CHOOSE(algebra)->dot(x, x);
    for (int i = 0; i < x.rows; i++) {
        double sum = 0;
        for (int r = 0; r < x.columns; r++)
            sum += dense_row(x, i)[r];
        squares -= sum * sum / x.columns;
    }
    free(x.at);
    return 1 / sqrt(MAX(squares / data->rows, 1e-4));
}

/* The logarithm of a factor on a first guess, with a normal prior about 0 and Adam's averages. */
typedef struct {
    double value, mean, square;
} Hyperparameter;

typedef struct {
    double rate, share; /* the share is of all the evidence that one sample holds */
    double mean_built, square_built;
} Stride;

static void adjust(Hyperparameter *h, double slope, double precision, double speed,
                   const Stride *stride)
{
    slope += stride->share * precision * h->value;
    h->mean = 0.5 * h->mean + 0.5 * slope;
    h->square = 0.7 * h->square + 0.3 * slope * slope;
    h->value -= speed * stride->rate * h->mean / stride->mean_built /
                (sqrt(h->square / stride->square_built) + 2 * stride->share);
}

void prior_fit(Prior *prior, const Dataset *data, Rng *rng)
{
    int inputs = data->inputs, steps = data->labels ? CLASS_STEPS : REGRESSION_STEPS;
    double first_scale = common_scale(prior, data), first_noise = data->labels ? 0.2 : 0.07;
    double *gradient = NEW(double, inputs + 1);
    Hyperparameter *own = NEW(Hyperparameter, inputs), common = {0}, noise = {0};
    Stride stride = {.share = (double)MIN(SAMPLE_ROWS, data->rows) / data->rows};
    float *guesses = NEW(float, inputs);
    COPY(guesses, prior->scales, inputs);
    for (int step = 0;; step++) {
        for (int i = 0; i < inputs; i++)
            prior->scales[i] = (float)(guesses[i] * first_scale * exp(common.value + own[i].value));
        prior->noise = (float)(first_noise * exp(noise.value) + LEAST_NOISE);
        if (step == steps)
            break;
        Dataset sample = dataset_sample(data, SAMPLE_ROWS, rng);
        find_gradient(prior, &sample, gradient);
        dataset_free(&sample);
        stride.rate = 0.4 * MIN(2.0 * (steps - step) / steps, 1);
        stride.mean_built = 0.5 * stride.mean_built + 0.5;
        stride.square_built = 0.7 * stride.square_built + 0.3;
        double total = 0;
        for (int i = 0; i < inputs; i++) {
            total += gradient[i];
            adjust(&own[i], gradient[i], 1, 1, &stride);
        }
        adjust(&common, total, 0.5, 0.7, &stride);
        adjust(&noise, gradient[inputs], 0.1, 2, &stride);
    }
    FREE_ALL(guesses, own, gradient);
}
