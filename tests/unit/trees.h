/* Rows and fits for the tests of forest and boost. */
#ifndef BROOD_TESTS_TREES_H
#define BROOD_TESTS_TREES_H

#include "learn/kinds.h"
#include "tests/unit/rows.h"
#include "trees/trees.h"

#include <math.h>

/* Noisy classes. The features are in turn continuous, of few values, and often missing. */
static inline Dataset made_up(int rows, int features, int classes, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = blank(rows, features, classes);
    for (int r = 0; r < rows; r++) {
        int label = data.labels[r] = rng_below(&rng, classes);
        for (int f = 0; f < features; f++) {
            double value = (double)rng_normal(&rng) + (double)((label + f) % classes) / 2;
            bool missing = f % 3 == 2 && rng_below(&rng, 3 + 3 * label) == 0;
            data.cells[r * features + f] = missing      ? (double)NAN
                                           : f % 3 == 1 ? round(2 * value)
                                                        : value;
        }
    }
    return data;
}

/* The same features, with targets that rest on the first and the last. */
static inline Dataset numeric(int rows, int features, int targets, uint64_t seed)
{
    Dataset data = made_up(rows, features, targets, seed);
    free(data.labels);
    data.labels = NULL;
    data.values = NEW(float, targets *rows);
    for (int i = 0; i < rows * targets; i++) {
        const double *row = data.cells + i / targets * features;
        data.values[i] = (float)(i % targets ? fabs(row[features - 1]) : sin(row[0]));
    }
    return data;
}

static inline Dataset one_feature(int rows, double *cells, int classes, int32_t *labels)
{
    return (Dataset){
        .rows = rows, .features = 1, .outputs = classes, .cells = cells, .labels = labels};
}

static inline Trees *fit(const char *text, const Dataset *data)
{
    Spec spec = spec_parse(text);
    return spec_fit(&spec, data, rng_seeded(1));
}

/* This releases the trees. */
static inline float *answers(Trees *trees, const Dataset *data)
{
    float *outputs = NEW(float, data->rows * trees->outputs);
    trees_predict(trees, data, outputs);
    trees_release(trees);
    return outputs;
}

static inline double truth(const Dataset *data, int row, int output)
{
    return data->labels ? data->labels[row] == output
                        : (double)data->values[row * data->outputs + output];
}

#endif
