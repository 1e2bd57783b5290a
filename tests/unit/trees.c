/* Forest and boost: hand-worked cases, plain references, properties, and every vector path. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "learn/kinds.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <float.h>
#include <string.h>

#define RANDOM_BOOST "boost:rows=0.5:columns=0.7:bins=8:leaf=vector:lambda=auto:weight=0"

static const char *const specs[] = {"forest:trees=5",
                                    "forest:trees=5:split=random",
                                    "forest:trees=2:features=all:depth=4",
                                    "forest:trees=3:leaves=20",
                                    "boost:rounds=5",
                                    "boost:rounds=2:depth=12:weight=0",
                                    (RANDOM_BOOST ":rounds=9")};

/* Noisy classes. The features are in turn continuous, of few values, and often missing. */
static Dataset made_up(int rows, int features, int classes, uint64_t seed)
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
static Dataset numeric(int rows, int features, int targets, uint64_t seed)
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

static Dataset one_feature(int rows, double *cells, int classes, int32_t *labels)
{
    return (Dataset){
        .rows = rows, .features = 1, .outputs = classes, .cells = cells, .labels = labels};
}

static Trees *fit(const char *text, const Dataset *data)
{
    Spec spec = spec_parse(text);
    return spec_fit(&spec, data, rng_seeded(1));
}

/* This releases the trees. */
static float *answers(Trees *trees, const Dataset *data)
{
    float *outputs = NEW(float, data->rows * trees->outputs);
    trees_predict(trees, data, outputs);
    trees_release(trees);
    return outputs;
}

/* This frees both. */
static void check_same(float *a, float *b, int count)
{
    for (int i = 0; i < count; i++)
        CHECK(a[i] == b[i]);
    free(a);
    free(b);
}

static bool goes_right(const Dataset *data, int row, int column, double edge)
{
    double value = data->cells[row * data->features + column / 2];
    return isnan(value) ? column % 2 : value > edge;
}

/* The worth of a split of the rows that are in a node, each so many times. */
typedef double Worth(const Dataset *data, const int *in, int column, double edge);

/* Try every value of every feature, with missing values on either side. */
static double best_worth(const Dataset *data, const int *in, Worth *worth)
{
    double best = 0;
    for (int column = 0; column < 2 * data->features; column++)
        for (int r = 0; r < data->rows; r++) {
            double value = data->cells[r * data->features + column / 2];
            if (in[r] && !isnan(value))
                best = fmax(best, worth(data, in, column, value));
        }
    return best;
}

/* Check that each fork of the first tree from here down is as good as any. Returns the forks. */
static int check_forks(const Trees *trees, int at, const Dataset *data, const int *in, Worth *worth)
{
    if (at < 0)
        return 0;
    const Fork *fork = &trees->forks[at];
    double best = best_worth(data, in, worth), edge = trees->edges[trees_edge(trees, fork)];
    CHECK_NEAR(worth(data, in, fork->column, edge), best, 1e-5 * best);
    int forks = 1, *within = NEW(int, data->rows);
    for (int side = 0; side < 2; side++) {
        for (int r = 0; r < data->rows; r++)
            within[r] = in[r] * (goes_right(data, r, fork->column, edge) == side);
        forks += check_forks(trees, fork->next[side], data, within, worth);
    }
    free(within);
    return forks;
}

static double truth(const Dataset *data, int row, int output)
{
    return data->labels ? data->labels[row] == output
                        : (double)data->values[row * data->outputs + output];
}

/* Gini impurity is the squared error of the classes' indicators. */
static double impurity_worth(const Dataset *data, const int *in, int column, double edge)
{
    double sums[2][3] = {{0}}, sizes[2] = {0}, worth = 0;
    for (int r = 0; r < data->rows; r++) {
        int side = goes_right(data, r, column, edge);
        sizes[side] += in[r];
        for (int o = 0; in[r] && o < data->outputs; o++)
            sums[side][o] += in[r] * truth(data, r, o);
    }
    for (int i = 0; sizes[0] * sizes[1] > 0 && i < 6; i++)
        worth += sums[i % 2][i / 2] * sums[i % 2][i / 2] / sizes[i % 2];
    return worth;
}

enum { FOREST_ROWS = 450 };

/* The first tree's bootstrap, which draws among the rows in order of class. */
static void repeat_bootstrap(const Dataset *data, int *in)
{
    int by_class[FOREST_ROWS], count = 0;
    for (int label = 0; label < data->outputs; label++)
        for (int r = 0; r < FOREST_ROWS; r++)
            if ((data->labels ? data->labels[r] : 0) == label)
                by_class[count++] = r;
    Rng rng = rng_branch(rng_seeded(1), 0);
    for (int i = 0; i < count; i++)
        in[by_class[rng_below(&rng, count)]]++;
}

static void forest_takes_the_best_split_at_every_node(void)
{
    for (int targets = 0; targets < 3; targets++) {
        Dataset data =
            targets ? numeric(FOREST_ROWS, 4, targets, 3) : made_up(FOREST_ROWS, 4, 3, 3);
        int in[FOREST_ROWS] = {0};
        repeat_bootstrap(&data, in);
        Trees *trees = fit("forest:trees=1:features=all", &data);
        CHECK(check_forks(trees, 0, &data, in, impurity_worth) > 50);
        float *outputs = answers(trees, &data);
        for (int i = 0; i < FOREST_ROWS * data.outputs; i++)
            CHECK(!in[i / data.outputs] ||
                  (double)outputs[i] == truth(&data, i / data.outputs, i % data.outputs));
        free(outputs);
        dataset_free(&data);
    }
}

/* Three leaves must go to the two great steps, of which one lies past many small ones. */
static void a_limit_on_leaves_keeps_the_best_splits(void)
{
    double cells[300];
    float values[300];
    for (int r = 0; r < 300; r++) {
        cells[r] = floor(r / 10.0);
        values[r] = (float)(r / 10 % 2 + (r >= 100) * 100 + (r >= 250) * 20);
    }
    Dataset data = one_feature(300, cells, 1, NULL);
    data.values = values;
    Trees *trees = fit("forest:trees=1:leaves=3", &data);
    CHECK(trees_parameters(trees) == 5);
    CHECK(trees->edges[0] == 9.5 && trees->edges[1] == 24.5);
    trees_release(trees);
}

/* The leaves of a tree for a target with fine detail, and with so much noise. */
static int leaves_chosen(double noise)
{
    enum { ROWS = 40000 };
    static double cells[ROWS];
    static float values[ROWS];
    Rng rng = rng_seeded(1);
    for (int r = 0; r < ROWS; r++) {
        cells[r] = r;
        values[r] = (float)(sin(r / 20.0) + r / 100.0 + noise * (double)rng_normal(&rng));
    }
    Dataset data = one_feature(ROWS, cells, 1, NULL);
    data.values = values;
    Trees *trees = fit("forest:trees=1", &data);
    int leaves = trees->fork_count + 1;
    trees_release(trees);
    return leaves;
}

static void leaves_follow_detail_and_not_noise(void)
{
    CHECK(leaves_chosen(0) > 20000);
    CHECK(leaves_chosen(1) == 8192);
}

/* In the first round every row's probability is the share of the second class. */
static double newton_worth(const Dataset *data, const int *in, int column, double edge)
{
    double p = 0, g[2] = {0}, h[2] = {0};
    for (int r = 0; r < data->rows; r++)
        p += (double)data->labels[r] / data->rows;
    for (int r = 0; r < data->rows; r++) {
        int side = goes_right(data, r, column, edge);
        g[side] += in[r] * (p - data->labels[r]);
        h[side] += in[r] * p * (1 - p);
    }
    return h[0] < 1 || h[1] < 1 ? 0 : g[0] * g[0] / (h[0] + 1) + g[1] * g[1] / (h[1] + 1);
}

/* The first pack of features has two values and missing ones, and so is counted another way. */
static void boost_takes_the_best_newton_split_at_every_node(void)
{
    enum { ROWS = 201, FEATURES = 35 };
    Dataset data = made_up(ROWS, FEATURES, 2, 4);
    int in[ROWS];
    for (int i = 0; i < ROWS * FEATURES; i++) {
        int row = i / FEATURES;
        in[row] = 1;
        if (i % FEATURES < 16 && !isnan(data.cells[i]))
            data.cells[i] = data.cells[i] + data.labels[row] / 2.0 > 0;
    }
    Trees *trees = fit("boost:rounds=1", &data);
    CHECK(check_forks(trees, 0, &data, in, newton_worth) > 5);
    trees_release(trees);
    dataset_free(&data);
}

/* Each side has G = 8 * 0.5 and H = 8 * 0.25, so its leaf is 0.3 * 4 / (2 + 1) = 0.4. */
static void boost_by_hand(void)
{
    double cells[16];
    int32_t labels[16];
    for (int r = 0; r < 16; r++) {
        cells[r] = r;
        labels[r] = r >= 8;
    }
    Dataset data = one_feature(16, cells, 2, labels),
            probes = one_feature(2, (double[]){7.4, 7.6}, 2, NULL);
    float *outputs = answers(fit("boost:rounds=1", &data), &probes);
    CHECK_NEAR(outputs[1], 1 / (1 + exp(0.4)), 1e-4);
    CHECK_NEAR(outputs[3], 1 / (1 + exp(-0.4)), 1e-4);
    free(outputs);
}

/* With p = 1/3 and hessians 2 p (1 - p), class 0 parts G = -4, H = 8/3 from G = 4, H = 16/3. */
static void boost_by_hand_with_three_classes(void)
{
    double cells[18];
    int32_t labels[18];
    for (int r = 0; r < 18; r++)
        cells[r] = labels[r] = (r >= 6) + (r >= 12);
    Dataset data = one_feature(18, cells, 3, labels);
    float *outputs = answers(fit("boost:rounds=1", &data), &data);
    CHECK_NEAR(logf(outputs[0] / outputs[2]), 0.3 * (4 / (8 / 3.0 + 1) + 4 / (16 / 3.0 + 1)), 2e-4);
    free(outputs);
}

/* From the mean of 2, the last three rows have G = -3 * 3 and H = 3, whatever the sample was. */
static void boost_by_hand_with_a_numeric_target(void)
{
    Dataset data = one_feature(9, (double[]){0, 0, 0, 0, 0, 0, 1, 1, 1}, 1, NULL);
    data.values = (float[]){0, 1, 0, 1, 0, 1, 4, 5, 6};
    for (int sampled = 0; sampled < 2; sampled++) {
        float *outputs =
            answers(fit(sampled ? "boost:rounds=1:rows=0.8" : "boost:rounds=1", &data), &data);
        CHECK_NEAR(outputs[8], 2 + 0.3 * 9 / (3 + 1), 2e-4);
        free(outputs);
    }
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

static void edges_part_neighbouring_values(void)
{
    CHECK(edge_between(1, 2) == 1.5 && edge_between(0.1, 0.2) == 0.15);
    CHECK(edge_between(-DBL_MAX, DBL_MAX) == 0 && edge_between(3, INFINITY) == 3);
    CHECK(edge_between(-INFINITY, INFINITY) < (double)INFINITY);
    double below = 1;
    for (int i = 0; i < 4; i++) {
        CHECK(edge_between(below, nextafter(below, 2)) == below);
        below = nextafter(below, 2);
    }
}

static void ranks_by_hand(void)
{
    Dataset data =
        one_feature(7, (double[]){2.5 + 1e-12, -1, 2.5, NAN, 0, -0.0, -INFINITY}, 1, NULL);
    const int32_t expected[] = {5, 2, 4, MISSING_BIN, 3, 3, 1};
    double edges[7];
    int32_t ranks[7];
    CHECK(rank_feature(&data, 0, (int32_t[]){0, 1, 2, 3, 4, 5, 6}, 7, ranks, edges) == 5);
    CHECK(memcmp(ranks, expected, sizeof ranks) == 0 && edges[1] == -0.5 && isinf(edges[4]));
}

int main(void)
{
    RUN(forest_takes_the_best_split_at_every_node);
    RUN(a_limit_on_leaves_keeps_the_best_splits);
    RUN(leaves_follow_detail_and_not_noise);
    RUN(boost_takes_the_best_newton_split_at_every_node);
    RUN(boost_by_hand);
    RUN(boost_by_hand_with_three_classes);
    RUN(boost_by_hand_with_a_numeric_target);
    RUN(trees_learn_where_missing_values_go);
    RUN(regression_learns_each_target);
    RUN(boost_stops_at_its_best_round);
    RUN(no_increasing_transform_changes_the_answers_on_training_rows);
    RUN(importance_finds_the_telling_feature);
    RUN(paths_agree_to_the_byte);
    RUN(awkward_sizes_and_absent_classes);
    RUN(edges_part_neighbouring_values);
    RUN(ranks_by_hand);
    return 0;
}
