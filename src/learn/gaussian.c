#include "learn/gaussian.h"

#include "base/doubles.h"
#include "base/memory.h"
#include "learn/covariance.h"
#include "model/spec.h"
#include "trees/boost.h"

#include <math.h>

enum { ROWS_KEPT = 1200, INPUTS_KEPT = 128, BLOCK_ROWS = 4 * LANES };

/* For classes, the posterior mean f of a class's 0 or 1 gives odds of (f + sqrt(f^2 + this))^2. */
#define SOFTNESS 0.015F

/* The likelihood alone cannot find a few telling inputs among many, and a small booster can. */
static const char screen[] =
    "boost:rounds=24:depth=4:eta=0.2:weight=0:lambda=auto:rows=0.5:columns=0.7:bins=8:leaf=vector";

typedef struct {
    bool classifies;
    int32_t *inputs;     /* those that it keeps */
    Dense means, scales; /* a row each */
    Dense points;        /* scaled training rows, as columns */
    Dense weights;       /* for each output, of each point */
} Gaussian;

static Gaussian *gaussian_new(int inputs, int outputs, bool classifies)
{
    Gaussian *g = NEW(Gaussian, 1);
    *g = (Gaussian){classifies, NEW(int32_t, inputs), .means = dense_new(1, outputs),
                    .scales = dense_new(1, inputs)};
    return g;
}

static void release(void *body)
{
    Gaussian *g = body;
    FREE_ALL(g->inputs, g->means.at, g->scales.at, g->points.at, g->weights.at, g);
}

/* For each input, its column's part in a booster's gain, where the mean is 1. */
static double *find_relevance(const Dataset *data, Rng rng)
{
    const Encoding *encoding = data->encoding;
    double *relevance = NEW(double, data->inputs), *gains = NEW(double, encoding->columns),
           total = 1e-30;
    Spec spec = spec_among((const Kind *const[]){&boost_kind, NULL}, screen);
    void *booster = spec_fit(&spec, data, rng);
    boost_kind.importance(booster, encoding, gains);
    boost_kind.release(booster);
    for (int i = 0; i < data->inputs; i++)
        total += relevance[i] = gains[input_column(encoding, i)];
    for (int i = 0; i < data->inputs; i++)
        relevance[i] *= data->inputs / total;
    free(gains);
    return relevance;
}

/* Keep the most relevant inputs, and guess their scales. */
static void choose_inputs(Gaussian *g, const Dataset *data, Rng rng)
{
    double *relevance = find_relevance(data, rng), *sorted = NEW(double, data->inputs);
    COPY(sorted, relevance, data->inputs);
    doubles_sort(sorted, data->inputs);
    int wanted = g->scales.columns, kept = 0;
    double least = sorted[data->inputs - wanted];
    for (int equals = 0; equals <= 1; equals++)
        for (int i = 0; i < data->inputs && kept < wanted; i++)
            if (equals ? relevance[i] == least : relevance[i] > least) {
                g->inputs[kept] = i;
                g->scales.at[kept++] = (float)sqrt(relevance[i] + 0.05);
            }
    free(relevance);
    free(sorted);
}

/* The same rows with the kept inputs alone. The caller frees x. */
static Dataset narrowed(const Gaussian *g, Dataset data)
{
    ptrdiff_t kept = g->scales.columns;
    float *x = NEW(float, data.rows *kept);
    for (ptrdiff_t r = 0; r < data.rows; r++)
        for (int i = 0; i < kept; i++)
            x[r * kept + i] = data.x[r * data.inputs + g->inputs[i]];
    return (Dataset){.rows = data.rows,
                     .inputs = (int)kept,
                     .outputs = data.outputs,
                     .x = x,
                     .labels = data.labels,
                     .values = data.values};
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    (void)settings;
    Gaussian *g = gaussian_new(MIN(train->inputs, INPUTS_KEPT), train->outputs, train->labels);
    choose_inputs(g, train, rng_branch(rng, 0));
    Dataset all = narrowed(g, *train), data = dataset_sample(&all, ROWS_KEPT, &rng);
    free(all.x);
    for (int k = 0; k < data.outputs; k++)
        for (int r = 0; r < data.rows; r++)
            g->means.at[k] += target_of(&data, r, k) / (float)data.rows;
    Prior prior = {.means = g->means.at, .scales = g->scales.at};
    prior_fit(&prior, &data, &rng);
    g->points = prior_points(&prior, &data);
    g->weights = prior_regress(&prior, &data, g->points);
    dataset_free(&data);
    return g;
}

static void finish_row(const Gaussian *g, float *y)
{
    float total = 0;
    for (int k = 0; k < g->means.columns; k++) {
        y[k] += g->means.at[k];
        if (g->classifies) {
            y[k] += sqrtf(y[k] * y[k] + SOFTNESS);
            total += y[k] *= y[k];
        }
    }
    for (int k = 0; g->classifies && k < g->means.columns; k++)
        y[k] /= total;
}

static void predict(const void *body, const Dataset *rows, float *outputs)
{
    const Gaussian *g = body;
    Dense covariances = dense_new(g->points.columns, MIN(rows->rows, BLOCK_ROWS));
    Dense sums = dense_new(g->weights.rows, covariances.columns);
    for (ptrdiff_t first = 0; first < rows->rows; first += BLOCK_ROWS) {
        Dataset block =
            narrowed(g, dataset_range(rows, (int)first, (int)MIN(BLOCK_ROWS, rows->rows - first)));
        Dense points = prior_points(&(Prior){.scales = g->scales.at}, &block);
        sums.columns = covariances.columns = block.rows;
        SIMD_CHOOSE(covariance_kernels)->fill(g->points, points, covariances, (Dense){0});
        SIMD_CHOOSE(algebra)->multiply(sums, g->weights, covariances);
        dense_to_columns(sums, outputs + first * sums.rows);
        free(points.at);
        free(block.x);
    }
    for (ptrdiff_t r = 0; r < rows->rows; r++)
        finish_row(g, outputs + r * sums.rows);
    free(covariances.at);
    free(sums.at);
}

static int64_t parameters(const void *body)
{
    const Gaussian *g = body;
    return (g->points.columns + 1) * ((int64_t)g->points.rows + g->weights.rows);
}

static void *gaussian_archive(Archive *archive, void *body, const Encoding *encoding)
{
    Gaussian *g = body;
    int inputs = archive->reading ? 0 : g->points.rows, outputs = encoding->outputs;
    int count = archive->reading ? 0 : g->points.columns;
    archive_tag(archive, "gaussian");
    archive_int(archive, &count, 1, ROW_LIMIT);
    archive_int(archive, &inputs, 1, encoding->inputs);
    archive_expect(archive, (count + 1.0) * (inputs + outputs));
    if (archive->reading) {
        g = gaussian_new(inputs, outputs, encoding->classifies);
        g->points = dense_new(inputs, count);
        g->weights = dense_new(outputs, count);
    }
    archive_tag(archive, "inputs");
    for (int i = 0; i < inputs; i++)
        archive_int(archive, &g->inputs[i], 0, encoding->inputs - 1);
    dense_archive(archive, "means", g->means, true);
    dense_archive(archive, "scales", g->scales, true);
    dense_archive(archive, "points", g->points, false);
    dense_archive(archive, "weights", g->weights, false);
    return g;
}

static void write_c(const void *body, const char *name, const CSource *source)
{
    const Gaussian *g = body;
    source_int_array(source, name, "inputs", g->inputs, (size_t)g->points.rows);
    dense_write_c(g->means, name, "means", source);
    dense_write_c(g->scales, name, "scales", source);
    dense_write_c(g->points, name, "points", source);
    dense_write_c(g->weights, name, "weights", source);
    source_function(source, name);
    source_print(source, name,
                 "    enum { points = %d, inputs = %d, outputs = %d };\n"
                 "    for (int k = 0; k < outputs; k++)\n"
                 "        y[k] = @_means[k];\n"
                 "    for (long p = 0; p < points; p++) {\n"
                 "        float r = 0;\n"
                 "        for (long i = 0; i < inputs; i++) {\n"
                 "            float d = isnan(x[@_inputs[i]]) ? 0 : x[@_inputs[i]] * @_scales[i];\n"
                 "            d -= @_points[i * points + p];\n"
                 "            r += d * d;\n"
                 "        }\n"
                 "        r = sqrtf(r);\n"
                 "        float covariance = (1 + %gf * r) * expf(-r);\n"
                 "        for (long k = 0; k < outputs; k++)\n"
                 "            y[k] += covariance * @_weights[k * points + p];\n"
                 "    }\n",
                 g->points.columns, g->points.rows, g->weights.rows, (double)SMOOTHNESS);
    if (g->classifies)
        source_print(source, name,
                     "    float total = 0;\n"
                     "    for (int k = 0; k < outputs; k++) {\n"
                     "        y[k] += sqrtf(y[k] * y[k] + %gf);\n"
                     "        y[k] *= y[k];\n"
                     "        total += y[k];\n"
                     "    }\n"
                     "    for (int k = 0; k < outputs; k++)\n"
                     "        y[k] /= total;\n",
                     (double)SOFTNESS);
    source_print(source, name, "}\n\n");
}

static void importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Gaussian *g = body;
    for (int i = 0; i < g->scales.columns; i++)
        of_column[input_column(encoding, g->inputs[i])] +=
            (double)g->scales.at[i] * g->scales.at[i];
}

const Kind gaussian_kind = {
    .name = "gaussian",
    .views = VIEW_BOTH,
    .fit = fit,
    .predict = predict,
    .parameters = parameters,
    .archive = gaussian_archive,
    .write_c = write_c,
    .importance = importance,
    .release = release,
};
