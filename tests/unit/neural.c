/* The mlp, the replicant, the evolved and deep networks, and the trainer that they share. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "backprop/noisy.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "encode/crossval.h"
#include "learn/kinds.h"
#include "model/model.h"
#include "run/rows.h"

#include <string.h>

static const char *const specs[] = {"mlp:hidden=9", "mlp:hidden=min", "replicant",
                                    "evolved:hidden=3:generations=2", "deep"};

/* Only the first input tells the classes apart. */
static Dataset clouds(int rows, int inputs, int classes, float apart, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = blank(rows, inputs, classes);
    for (int cell = 0; cell < rows * inputs; cell++)
        data.x[cell] = rng_normal(&rng) / 2;
    for (ptrdiff_t row = 0; row < rows; row++) {
        data.labels[row] = (int32_t)(row % classes);
        data.x[row * inputs] += apart * ((float)data.labels[row] - (float)(classes - 1) / 2);
    }
    dataset_features_from_inputs(&data);
    return data;
}

/* Random bits as -1 and 1. The class is the count of ones among the first few, modulo classes. */
static Dataset counted_bits(int rows, int bits, int counted, int classes, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = blank(rows, bits, classes);
    for (int cell = 0; cell < rows * bits; cell++) {
        int bit = rng_below(&rng, 2), row = cell / bits;
        data.x[cell] = (float)(2 * bit - 1);
        data.labels[row] = (data.labels[row] + bit * (cell % bits < counted)) % classes;
    }
    dataset_features_from_inputs(&data);
    return data;
}

typedef struct {
    double accuracy;
    int64_t parameters;
} Result;

/* Learn from the first half of the rows, test on the rest, and free them. */
static Result examine(const char *text, Dataset data)
{
    Spec spec = spec_parse(text);
    Dataset train = data;
    train.rows /= 2;
    void *body = spec_fit(&spec, &train, rng_seeded(1));
    Result result = {.parameters = spec.kind->parameters(body)};
    float *outputs = NEW(float, data.outputs);
    for (ptrdiff_t row = train.rows; row < data.rows; row++) {
        Dataset one = dataset_range(&data, (int)row, 1);
        spec.kind->predict(body, &one, outputs);
        result.accuracy += likeliest_class(outputs, data.outputs) == data.labels[row];
    }
    result.accuracy /= data.rows - train.rows;
    free(outputs);
    spec.kind->release(body);
    dataset_free(&data);
    return result;
}

static void replicant_finds_rules_with_few_units(void)
{
    static const int rules[][3] = {{8, 8, 2}, {14, 14, 2}, {10, 5, 2}, {8, 8, 3}};
    for (int r = 0; r < LENGTH(rules); r++) {
        Result result =
            examine("replicant", counted_bits(1000, rules[r][0], rules[r][1], rules[r][2], 2));
        CHECK(result.accuracy == 1);
        CHECK(result.parameters <= 2 * (rules[r][0] + 3) + 2 * rules[r][2]);
    }
}

/* Each class is a cloud around a random point. */
static void many_classes_get_more_dimensions(void)
{
    enum { CLASSES = 40, INPUTS = 10 };
    Dataset data = clouds(16 * CLASSES, INPUTS, CLASSES, 0, 3);
    for (int cell = 0; cell < data.rows * INPUTS; cell++) {
        Rng centre = rng_seeded((uint64_t)cell % (CLASSES * INPUTS));
        data.x[cell] += rng_normal(&centre);
    }
    CHECK(examine("replicant:hidden=32", data).accuracy > 0.9);
}

/* y = x0 x1 + |x2|, of which a straight line explains nothing. */
static Dataset curve(int rows, uint64_t seed)
{
    Dataset data = clouds(rows, 3, 1, 0, seed);
    free(data.labels);
    data.labels = NULL;
    data.values = NEW(float, rows);
    for (ptrdiff_t row = 0; row < rows; row++) {
        float *x = data.x + 3 * row;
        for (int i = 0; i < 3; i++)
            x[i] *= 2;
        data.values[row] = x[0] * x[1] + fabsf(x[2]) - 0.8F;
    }
    return data;
}

/* It releases the body. */
static double mean_squared_error(const Kind *kind, void *body, const Dataset *data)
{
    float *outputs = NEW(float, data->rows);
    double sum = 0;
    kind->predict(body, data, outputs);
    for (int row = 0; row < data->rows; row++)
        sum += (outputs[row] - data->values[row]) * (outputs[row] - data->values[row]);
    free(outputs);
    kind->release(body);
    return sum / data->rows;
}

static void a_curve_is_learned(void)
{
    static const char *const texts[] = {"mlp", "replicant", "evolved:generations=8", "deep"};
    Dataset train = curve(300, 1), test = curve(200, 2);
    for (int k = 0; k < LENGTH(texts); k++) {
        Spec spec = spec_parse(texts[k]);
        CHECK_NEAR(mean_squared_error(spec.kind, spec_fit(&spec, &train, rng_seeded(1)), &test), 0,
                   0.15);
    }
    dataset_free(&train);
    dataset_free(&test);
}

/* Where the validation rows have the opposite targets, the best weights are the earliest. */
static void validation_rows_stop_the_fit(void)
{
    Dataset train = curve(300, 1), opposed = curve(100, 2);
    for (int row = 0; row < opposed.rows; row++)
        opposed.values[row] *= -1;
    Spec spec = spec_parse("deep");
    Stopping early = {.rows = &opposed}, late = {.rows = &train};
    void *stopped = spec.kind->fit_stopping(&train, &early, spec.settings, rng_seeded(1));
    void *whole = spec.kind->fit_stopping(&train, &late, spec.settings, rng_seeded(1));
    CHECK(mean_squared_error(spec.kind, stopped, &train) >
          5 * mean_squared_error(spec.kind, whole, &train));
    free(early.answers);
    free(late.answers);
    dataset_free(&train);
    dataset_free(&opposed);
}

static void deep_rests_on_the_column_that_decides(void)
{
    Dataset data = clouds(200, 4, 2, 2, 14);
    Spec spec = spec_parse("deep");
    void *body = spec_fit(&spec, &data, rng_seeded(1));
    Encoding *encoding = encoding_for(&data);
    double shares[4 + 2] = {0};
    spec.kind->importance(body, encoding, shares);
    CHECK(shares[0] > 2 * (shares[1] + shares[2] + shares[3]));
    encoding_free(encoding);
    spec.kind->release(body);
    dataset_free(&data);
}

/* More rows than a tile holds, and a last pack that is not full. */
static void deep_gradient_matches_differences(void)
{
    Dataset data = clouds(150, 2, 3, 1, 13);
    Problem problem = dataset_problem(&data, 5, HIDDEN_RELU, HEAD_SOFTMAX);
    DeepShape deep = {problem.shape, 2, 3, (Feature[]){{0, 2}, {0, 1}, {1, 0}}};
    ptrdiff_t count = deep_weights(&deep);
    float *weights = NEW(float, 2 * count), *gradient = weights + count;
    Rng rng = rng_seeded(1);
    for (int i = 0; i < count; i++)
        weights[i] = 0.7F * rng_normal(&rng);
    DeepPass pass = deep_pass_new(&deep);
    Batch batch = batch_new(&problem.patterns, &problem.shape, data.rows);
    batch_range(&batch, 0, data.rows);
    pass.head.weighs_loss = true;
    deep_pass_run(&pass, weights, &batch, gradient);
    for (int i = 0; i < count; i++) {
        weights[i] += 0.01F;
        double above = deep_pass_run(&pass, weights, &batch, NULL).loss;
        weights[i] -= 0.02F;
        double below = deep_pass_run(&pass, weights, &batch, NULL).loss;
        weights[i] += 0.01F;
        CHECK_NEAR(gradient[i], (above - below) / 0.02, 0.02 + 0.005 * fabsf(gradient[i]));
    }
    deep_pass_free(&pass);
    batch_free(&batch);
    free(weights);
    dataset_free(&data);
}

static void settings_fix_the_size(void)
{
    CHECK(examine("replicant:dim=3:hidden=5", clouds(40, 4, 2, 3, 4)).parameters == 5 * 8 + 2 * 3);
    CHECK(examine("mlp:hidden=5", clouds(40, 4, 2, 3, 4)).parameters == 5 * 5 + 2 * 6);
    CHECK(examine(specs[3], clouds(40, 4, 2, 3, 4)).parameters == 3 * 5 + 2 * 4);
}

/* One ReLU unit parts two clouds. Exclusive or needs two. */
static void fewest_units_are_found(void)
{
    CHECK(examine("mlp:hidden=min", clouds(60, 2, 2, 5, 5)).parameters == 1 * 3 + 2 * 2);
    Result result = examine("mlp:hidden=min", counted_bits(60, 2, 2, 2, 5));
    CHECK(result.accuracy == 1 && result.parameters == 2 * 3 + 2 * 3);
}

/* The best possible is 84%, and a model that learns the noise by heart gets about 76%. */
static void noise_is_not_learned(void)
{
    static const char *const defaults[] = {"mlp", "replicant", "evolved:generations=8", "deep"};
    for (int k = 0; k < LENGTH(defaults); k++)
        CHECK_NEAR(examine(defaults[k], clouds(1000, 4, 2, 1, 6)).accuracy, 0.84, 0.04);
}

static void shuffled_labels_score_at_chance(void)
{
    for (int k = 0; k < LENGTH(specs); k++) {
        Dataset data = clouds(600, 3, 2, 4, 7);
        Rng rng = rng_seeded(7);
        rng_shuffle(&rng, data.labels, data.rows);
        CHECK_NEAR(examine(specs[k], data).accuracy, 0.5, 0.09);
    }
}

static Bytes saved_fit(const Spec *spec, const Dataset *data, float *outputs)
{
    void *body = spec_fit(spec, data, rng_seeded(1));
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    Encoding *encoding = encoding_for(data);
    spec->kind->archive(&archive, body, encoding);
    encoding_free(encoding);
    if (outputs)
        spec->kind->predict(body, data, outputs);
    spec->kind->release(body);
    return text;
}

/* Probabilities are sound and survive saving, and the last class, which no row has, never wins. */
static void check_survives(const Spec *spec, const Dataset *data)
{
    int size = data->rows * data->outputs;
    float *before = NEW(float, size), *after = NEW(float, size);
    Bytes text = saved_fit(spec, data, before);
    Archive archive = archive_reader(&text, "model");
    Encoding *encoding = encoding_for(data);
    void *body = spec->kind->archive(&archive, NULL, encoding);
    encoding_free(encoding);
    spec->kind->predict(body, data, after);
    for (int at = 0; at < size; at += data->outputs) {
        float sum = 0;
        for (int i = at; i < at + data->outputs; i++) {
            CHECK(after[i] >= 0 && after[i] == before[i]);
            sum += after[i];
        }
        CHECK_NEAR(sum, 1, 1e-5);
        CHECK(data->outputs == 1 || likeliest_class(after + at, data->outputs) < data->outputs - 1);
    }
    spec->kind->release(body);
    bytes_free(&text);
    free(before);
    free(after);
}

static void check_all_survive(Dataset data, int absent_classes)
{
    data.outputs += absent_classes;
    for (int k = 0; k < LENGTH(specs); k++) {
        Spec spec = spec_parse(specs[k]);
        check_survives(&spec, &data);
    }
    dataset_free(&data);
}

static void tiny_tables_and_absent_classes(void)
{
    check_all_survive(clouds(1, 1, 1, 3, 8), 1);
    check_all_survive(clouds(3, 2, 3, 3, 8), 1);
    check_all_survive(clouds(7, 1, 1, 3, 8), 0);
}

static void constant_columns_gaps_and_one_group(void)
{
    Dataset data = clouds(61, 3, 2, 3, 9);
    data.groups = NEW(int32_t, data.rows);
    for (ptrdiff_t row = 0; row < data.rows; row++) {
        data.x[3 * row + 1] = 0;
        data.x[3 * row + 2] = NAN;
    }
    check_all_survive(data, 1);
    data = clouds(6, 1, 2, 0, 9);
    for (int row = 0; row < data.rows; row++)
        data.x[row] = NAN;
    check_all_survive(data, 1);
}

static void vector_paths_agree_to_the_byte(void)
{
    CpuPath usual = cpu_path();
    Dataset data = clouds(45, 5, 3, 2, 10);
    for (int k = 0; k < LENGTH(specs); k++) {
        Spec spec = spec_parse(specs[k]);
        Bytes expected = saved_fit(&spec, &data, NULL);
        cpu_path_set(MIN(usual, CPU_AVX2));
        Bytes text = saved_fit(&spec, &data, NULL);
        cpu_path_set(usual);
        CHECK(strcmp(text.data, expected.data) == 0);
        bytes_free(&text);
        bytes_free(&expected);
    }
    dataset_free(&data);
}

static void rounds_hold_each_group_back_once(void)
{
    Dataset data = clouds(70, 1, 2, 1, 12);
    data.groups = NEW(int32_t, data.rows);
    for (int row = 0; row < data.rows; row++)
        data.groups[row] = row % 7;
    int times_held[7] = {0};
    CrossValidation rounds = crossval_open(&data, rng_seeded(1));
    while (crossval_next(&rounds))
        for (int h = 0; h < rounds.held.rows; h++) {
            times_held[rounds.held.groups[h]]++;
            for (int k = 0; k < rounds.kept.rows; k++)
                CHECK(rounds.kept.groups[k] != rounds.held.groups[h]);
        }
    for (int group = 0; group < 7; group++)
        CHECK(times_held[group] == 10);
    crossval_close(&rounds);
    dataset_free(&data);
}

/* Class 0 spreads by 2 along the first input alone, and class 1 by 1 along the second. */
static void noise_follows_each_class(void)
{
    enum { BATCHES = 4000 };
    float x[] = {-2, 5, 2, 5, 9, -1, 9, 1};
    int32_t labels[] = {0, 0, 1, 1};
    Dataset data = {.rows = 4, .inputs = 2, .outputs = 2, .x = x, .labels = labels};
    Problem problem = dataset_problem(&data, 1, HIDDEN_RELU, HEAD_SOFTMAX);
    Batches batches = batches_new(&problem, &problem.shape, 4);
    batches_restart(&batches, rng_seeded(1));
    double variances[2][2] = {{0}};
    for (int b = 0; b < BATCHES; b++) {
        const Batch *batch = batches_next(&batches, (InputNoise){0.5F, 0.1F});
        for (int at = 0; at < 4; at++)
            for (int i = 0; i < 2; i++) {
                double moved = batch->x[(1 + i) * LANES + at] - x[2 * batch->numbers[at] + i];
                variances[batch->codes[at]][i] += moved * moved / (2 * BATCHES);
            }
    }
    CHECK_NEAR(variances[0][0], 1 + 0.01, 0.05);
    CHECK_NEAR(variances[1][1], 0.25 + 0.01, 0.015);
    CHECK_NEAR(variances[0][1], 0.01, 0.001);
    CHECK_NEAR(variances[1][0], 0.01, 0.001);
    batches_free(&batches);
}

int main(void)
{
    RUN(replicant_finds_rules_with_few_units);
    RUN(many_classes_get_more_dimensions);
    RUN(a_curve_is_learned);
    RUN(deep_rests_on_the_column_that_decides);
    RUN(deep_gradient_matches_differences);
    RUN(validation_rows_stop_the_fit);
    RUN(settings_fix_the_size);
    RUN(fewest_units_are_found);
    RUN(noise_is_not_learned);
    RUN(shuffled_labels_score_at_chance);
    RUN(tiny_tables_and_absent_classes);
    RUN(constant_columns_gaps_and_one_group);
    RUN(vector_paths_agree_to_the_byte);
    RUN(rounds_hold_each_group_back_once);
    RUN(noise_follows_each_class);
    return 0;
}
