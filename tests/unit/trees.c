/* Forest and boost: what they learn, their properties, and every vector path. */
#include "tests/unit/trees.h"
#include "tests/check.h"

#include "base/cpu.h"

#include <string.h>

#define RANDOM_BOOST "boost:rows=0.5:columns=0.7:bins=8:leaf=vector:lambda=auto:weight=0"

static const char *const specs[] = {"forest:trees=5",
                                    "forest:trees=5:split=random",
                                    "forest:trees=2:features=all:depth=4",
                                    "forest:trees=3:leaves=20",
                                    "boost:rounds=5",
                                    "boost:rounds=2:depth=12:weight=0",
                                    (RANDOM_BOOST ":rounds=9")};

/* This frees both. */
static void check_same(float *a, float *b, int count)
{
    for (int i = 0; i < count; i++)
        CHECK(a[i] == b[i]);
    free(a);
    free(b);
}

/* Missing values have the class of the fewer rows, which no default would find, or their own. */
static void trees_learn_where_missing_values_go(void)
{
    static const char *const kinds[] = {"forest", "forest:split=random", "boost", RANDOM_BOOST};
    double cells[90];
    int32_t labels[90];
    Dataset data = one_feature(90, cells, 3, labels);
    for (int i = 0; i < 3 * LENGTH(kinds); i++) {
        int label = i % 3;
        for (int r = 0; r < 90; r++) {
            cells[r] = r >= 80 ? (double)NAN : r;
            labels[r] = r >= 80 ? label : r >= (label ? 60 : 20);
        }
        float *outputs = answers(fit(kinds[i / 3], &data), &data);
        CHECK(outputs[3 * 89 + label] > 0.9F && outputs[0] > 0.9F && outputs[3 * 79 + 1] > 0.9F);
        free(outputs);
    }
}

static double squared_error(const float *outputs, const Dataset *data)
{
    double sum = 0;
    for (int r = 0; r < data->rows; r++)
        for (int o = 0; o < data->outputs; o++)
            sum += pow((double)*outputs++ - truth(data, r, o), 2);
    return sum / data->rows;
}

static void regression_learns_each_target(void)
{
    static const char *const kinds[] = {"forest:trees=20", "forest:trees=20:split=random", "boost",
                                        (RANDOM_BOOST ":bins=64:eta=0.1:rounds=300")};
    Dataset train = numeric(1000, 4, 2, 1), test = numeric(200, 4, 2, 2);
    for (int k = 0; k < LENGTH(kinds); k++) {
        float *outputs = answers(fit(kinds[k], &train), &test);
        CHECK(squared_error(outputs, &test) < 0.03);
        free(outputs);
    }
    dataset_free(&train);
    dataset_free(&test);
}

/* What is kept is the model of so many rounds, and it beats both a longer and a shorter one. */
static void boost_stops_at_its_best_round(void)
{
    Dataset train = made_up(300, 6, 2, 1), held = made_up(300, 6, 2, 2);
    Stopping stopping = {.rows = &held};
    Spec spec = spec_parse("boost:eta=0.05:depth=3:rounds=1000");
    Trees *trees = spec.kind->fit_stopping(&train, &stopping, spec.settings, rng_seeded(1));
    int rounds = trees->count;
    CHECK(rounds > 10 && rounds < 300);
    double gain = trees->gains[0];
    float *kept = answers(trees, &held);
    for (int i = 0; i < 3; i++) {
        spec.settings[0] = (double[]){floor(rounds / 4.0), 1000, rounds}[i];
        trees = spec_fit(&spec, &train, rng_seeded(1));
        CHECK((trees->gains[0] == gain) == (i == 2));
        float *outputs = answers(trees, &held);
        double excess = squared_error(outputs, &held) - squared_error(kept, &held);
        CHECK(i == 2 ? excess == 0 : excess > 0);
        free(outputs);
    }
    FREE_ALL(kept, stopping.answers);
    dataset_free(&train);
    dataset_free(&held);
}

/* Each keeps the order of multiples of 1/1024: past a float's range, or finer than its steps. */
static double transformed(double value, int way)
{
    switch (way) {
    case 0:
        return exp(50 * value);
    case 1:
        return 1.8e12 + value;
    case 2:
        return value * 1e-310;
    default:
        return value == 9    ? (double)INFINITY
               : value == -9 ? -(double)INFINITY
               : value > 1   ? value * 1e10
                             : value;
    }
}

static void no_increasing_transform_changes_the_answers_on_training_rows(void)
{
    enum { ROWS = 400, FEATURES = 4 };
    for (int i = 0; i < 4 * LENGTH(specs); i++) {
        Dataset data = i % 3 ? made_up(ROWS, FEATURES, 2, (uint64_t)i)
                             : numeric(ROWS, FEATURES, 2, (uint64_t)i);
        for (int c = 0; c < ROWS * FEATURES; c++)
            data.cells[c] = c % 37 ? round(data.cells[c] * 1024) / 1024 : c % 3 ? 9 : -9;
        float *before = answers(fit(specs[i / 4], &data), &data);
        for (int c = 0; c < ROWS * FEATURES; c++)
            data.cells[c] = transformed(data.cells[c], i % 4);
        check_same(before, answers(fit(specs[i / 4], &data), &data), 2 * ROWS);
        dataset_free(&data);
    }
}

static void importance_finds_the_telling_feature(void)
{
    Dataset data = made_up(500, 4, 2, 5);
    for (int r = 0; r < data.rows; r++)
        data.labels[r] = data.cells[r * 4 + 3] > 0.2;
    for (int k = 0; k < 2; k++) {
        Trees *trees = fit(k ? "boost" : "forest", &data);
        Encoding *encoding = encoding_for(&data);
        double gains[6] = {0};
        trees_importance(trees, encoding, gains);
        CHECK(gains[3] > 9 * (gains[0] + gains[1] + gains[2]));
        encoding_free(encoding);
        trees_release(trees);
    }
    dataset_free(&data);
}

static Bytes text_of_fit(const char *spec, const Dataset *data)
{
    Trees *trees = fit(spec, data);
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    trees_archive(&archive, trees, NULL);
    trees_release(trees);
    return text;
}

/* The generic path may lack fused multiply-add, which only the softmax uses. */
static void paths_agree_to_the_byte(void)
{
    CpuPath usual = cpu_path();
    for (int i = 0; i < 2 * LENGTH(specs); i++) {
        Dataset data = i % 2 ? numeric(777, 22, 2, 8) : made_up(777, 21, 4, 8);
        const char *spec = specs[i / 2];
        Bytes expected = text_of_fit(spec, &data);
        for (CpuPath path = *spec == 'f' || i % 2 ? CPU_GENERIC : CPU_AVX2; path < usual; path++) {
            cpu_path_set(path);
            Bytes text = text_of_fit(spec, &data);
            CHECK(strcmp(text.data, expected.data) == 0);
            bytes_free(&text);
        }
        cpu_path_set(usual);
        bytes_free(&expected);
        dataset_free(&data);
    }
}

/* Fit, save and load, and check the probabilities. No row has the last class. */
static void check_round_trip(const char *spec, const Dataset *data)
{
    Bytes text = text_of_fit(spec, data);
    Archive archive = archive_reader(&text, spec);
    Encoding *encoding = encoding_for(data);
    float *outputs = answers(trees_archive(&archive, NULL, encoding), data);
    for (int r = 0; data->labels && r < data->rows; r++) {
        double sum = 0;
        for (int c = 0; c < data->outputs - 1; c++)
            sum += (double)outputs[r * data->outputs + c];
        CHECK_NEAR(sum, 1, 1e-5);
    }
    check_same(outputs, answers(fit(spec, data), data), data->rows * data->outputs);
    encoding_free(encoding);
    bytes_free(&text);
}

static void awkward_sizes_and_absent_classes(void)
{
    static const int sizes[][3] = {{1, 1, 1},   {2, 3, 2},  {40, 0, 2},
                                   {17, 33, 9}, {50, 2, 1}, {3001, 3, 2}};
    for (int s = 0; s < LENGTH(sizes); s++) {
        Dataset data = made_up(sizes[s][0], sizes[s][1], sizes[s][2], 9);
        Dataset values = numeric(sizes[s][0], 4, sizes[s][2], 9);
        data.outputs++;
        for (int k = 0; k < LENGTH(specs); k++) {
            check_round_trip(specs[k], &data);
            check_round_trip(specs[k], &values);
        }
        dataset_free(&data);
        dataset_free(&values);
    }
}

int main(void)
{
    RUN(trees_learn_where_missing_values_go);
    RUN(regression_learns_each_target);
    RUN(boost_stops_at_its_best_round);
    RUN(no_increasing_transform_changes_the_answers_on_training_rows);
    RUN(importance_finds_the_telling_feature);
    RUN(paths_agree_to_the_byte);
    RUN(awkward_sizes_and_absent_classes);
    return 0;
}
