/* Forest and boost: hand-worked cases, plain references, and every vector path. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "learn/kinds.h"
#include "model/model.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <string.h>

static const char *const specs[] = {"forest:trees=5", "forest:trees=5:split=random",
                                    "forest:trees=2:features=all:depth=4", "boost:rounds=5"};

/* Noisy classes. The columns are in turn continuous, of few levels, and with gaps. */
static Dataset made_up(int rows, int inputs, int classes, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = blank(rows, inputs, classes);
    for (int r = 0; r < rows; r++) {
        int label = data.labels[r] = rng_below(&rng, classes);
        for (int i = 0; i < inputs; i++) {
            float value = rng_normal(&rng) + (float)((label + i) % classes) / 2;
            bool gap = i % 3 == 2 && rng_below(&rng, 3 + 3 * label) == 0;
            data.x[r * inputs + i] = gap ? NAN : i % 3 == 1 ? roundf(2 * value) : value;
        }
    }
    dataset_features_from_inputs(&data);
    return data;
}

static void *fit(const char *text, const Dataset *data)
{
    Spec spec = spec_parse(text);
    return spec_fit(&spec, data, rng_seeded(1));
}

static bool goes_right(const Dataset *data, int row, int column, float threshold)
{
    float value = data->x[row * data->inputs + column / 2];
    return isnan(value) ? column % 2 : value > threshold;
}

/* The worth of a split of the rows that are in a node. */
typedef double Worth(const Dataset *data, const bool *in, int column, float threshold);

/* Try every value of every column, with gaps on either side. */
static double best_worth(const Dataset *data, const bool *in, Worth *worth)
{
    double best = 0;
    for (int column = 0; column < 2 * data->inputs; column++)
        for (int r = 0; r < data->rows; r++) {
            float value = data->x[r * data->inputs + column / 2];
            if (in[r] && !isnan(value))
                best = fmax(best, worth(data, in, column, value));
        }
    return best;
}

/* Check that each fork from this node down is as good as any. Returns the forks. */
static int check_forks(const Trees *trees, int at, const Dataset *data, const bool *in,
                       Worth *worth)
{
    const TreeNode *node = &trees->nodes[at];
    if (node->child == at)
        return 0;
    double best = best_worth(data, in, worth);
    CHECK_NEAR(worth(data, in, node->column, node->threshold), best, 1e-5 * best);
    int forks = 1;
    bool *within = NEW(bool, data->rows);
    for (int side = 0; side < 2; side++) {
        for (int r = 0; r < data->rows; r++)
            within[r] = in[r] && goes_right(data, r, node->column, node->threshold) == side;
        forks += check_forks(trees, node->child + side, data, within, worth);
    }
    free(within);
    return forks;
}

enum { GINI_ROWS = 600, GINI_CLASSES = 3 };

static int draws[GINI_ROWS];

static double gini_worth(const Dataset *data, const bool *in, int column, float threshold)
{
    double counts[2][GINI_CLASSES] = {{0}}, worth = 0;
    for (int r = 0; r < data->rows; r++)
        if (in[r])
            counts[goes_right(data, r, column, threshold)][data->labels[r]] += draws[r];
    for (int side = 0; side < 2; side++) {
        const double *n = counts[side];
        if (n[0] + n[1] + n[2] == 0)
            return 0;
        worth += (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]) / (n[0] + n[1] + n[2]);
    }
    return worth;
}

/* The first tree's bootstrap, which draws among the rows in order of class. */
static void repeat_bootstrap(const Dataset *data, bool *in)
{
    int by_class[GINI_ROWS], count = 0;
    for (int label = 0; label < GINI_CLASSES; label++)
        for (int r = 0; r < GINI_ROWS; r++)
            if (data->labels[r] == label)
                by_class[count++] = r;
    Rng rng = rng_branch(rng_seeded(1), 0);
    for (int i = 0; i < count; i++) {
        int row = by_class[rng_below(&rng, count)];
        draws[row]++;
        in[row] = true;
    }
}

static void forest_takes_the_best_gini_split_at_every_node(void)
{
    Dataset data = made_up(GINI_ROWS, 5, GINI_CLASSES, 3);
    bool in[GINI_ROWS] = {0};
    repeat_bootstrap(&data, in);
    Trees *trees = fit("forest:trees=1:features=all", &data);
    CHECK(check_forks(trees, 0, &data, in, gini_worth) > 50);
    float outputs[GINI_ROWS * GINI_CLASSES];
    trees_predict(trees, &data, outputs);
    for (int r = 0; r < GINI_ROWS; r++)
        CHECK(!in[r] || outputs[r * GINI_CLASSES + data.labels[r]] == 1);
    trees_release(trees);
    dataset_free(&data);
}

/* In the first round every row's probability is the share of the second class. */
static double newton_worth(const Dataset *data, const bool *in, int column, float threshold)
{
    double p = 0, g[2] = {0}, h[2] = {0};
    for (int r = 0; r < data->rows; r++)
        p += (double)data->labels[r] / data->rows;
    for (int r = 0; r < data->rows; r++) {
        int side = goes_right(data, r, column, threshold);
        g[side] += in[r] * (p - data->labels[r]);
        h[side] += in[r] * p * (1 - p);
    }
    return h[0] < 1 || h[1] < 1 ? 0 : g[0] * g[0] / (h[0] + 1) + g[1] * g[1] / (h[1] + 1);
}

/* The first pack of inputs has two levels and gaps, and so is counted another way. */
static void boost_takes_the_best_newton_split_at_every_node(void)
{
    enum { ROWS = 201, INPUTS = 35 };
    Dataset data = made_up(ROWS, INPUTS, 2, 4);
    for (int i = 0; i < ROWS * INPUTS; i++) {
        int label = data.labels[i / INPUTS];
        if (i % INPUTS < 16 && !isnan(data.x[i]))
            data.x[i] = data.x[i] + (float)label / 2 > 0 ? 1 : 0;
    }
    dataset_features_from_inputs(&data);
    bool in[ROWS];
    memset(in, true, sizeof in);
    Trees *trees = fit("boost:rounds=1", &data);
    CHECK(check_forks(trees, trees->roots[1], &data, in, newton_worth) > 5);
    trees_release(trees);
    dataset_free(&data);
}

/* Each side has G = 8 * 0.5 and H = 8 * 0.25, so its leaf is 0.3 * 4 / (2 + 1) = 0.4. */
static void boost_by_hand(void)
{
    double x[16], probes[] = {7.4F, 7.6F};
    float outputs[4];
    int32_t labels[16];
    for (int r = 0; r < 16; r++) {
        x[r] = (float)r;
        labels[r] = r >= 8;
    }
    Trees *trees =
        fit("boost:rounds=1",
            &(Dataset){.rows = 16, .features = 1, .outputs = 2, .cells = x, .labels = labels});
    trees_predict(trees, &(Dataset){.rows = 2, .features = 1, .cells = probes}, outputs);
    CHECK_NEAR(outputs[1], 1 / (1 + exp(0.4)), 1e-6);
    CHECK_NEAR(outputs[3], 1 / (1 + exp(-0.4)), 1e-6);
    trees_release(trees);
}

/* With p = 1/3 and hessians 2 p (1 - p), class 0 parts G = -4, H = 8/3 from G = 4, H = 16/3. */
static void boost_by_hand_with_three_classes(void)
{
    double x[18], probe = 0;
    float outputs[3];
    int32_t labels[18];
    for (int r = 0; r < 18; r++) {
        labels[r] = r / 6;
        x[r] = (float)labels[r];
    }
    Trees *trees =
        fit("boost:rounds=1",
            &(Dataset){.rows = 18, .features = 1, .outputs = 3, .cells = x, .labels = labels});
    trees_predict(trees, &(Dataset){.rows = 1, .features = 1, .cells = &probe}, outputs);
    CHECK_NEAR(logf(outputs[0] / outputs[2]), 0.3 * (4 / (8 / 3.0 + 1) + 4 / (16 / 3.0 + 1)), 1e-5);
    trees_release(trees);
}

static void trees_learn_where_gaps_go(void)
{
    static const char *const kinds[] = {"forest", "forest:split=random", "boost"};
    double x[90], probe = NAN;
    float outputs[2];
    int32_t labels[90];
    for (int label_of_gaps = 0; label_of_gaps < 2; label_of_gaps++)
        for (int k = 0; k < LENGTH(kinds); k++) {
            /* Gaps share the class of the fewer rows, so that no default would find it. */
            for (int r = 0; r < 90; r++) {
                x[r] = r >= 80 ? NAN : (float)r;
                labels[r] = r >= 80 ? label_of_gaps : r >= (label_of_gaps ? 60 : 20);
            }
            Trees *trees = fit(
                kinds[k],
                &(Dataset){.rows = 90, .features = 1, .outputs = 2, .cells = x, .labels = labels});
            trees_predict(trees, &(Dataset){.rows = 1, .features = 1, .cells = &probe}, outputs);
            CHECK(outputs[label_of_gaps] > 0.9F);
            trees_release(trees);
        }
}

static void importance_finds_the_telling_input(void)
{
    Dataset data = made_up(500, 4, 2, 5);
    for (int r = 0; r < data.rows; r++)
        data.labels[r] = data.x[r * 4 + 3] > 0.2F;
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

/* Two targets, of which each rests on its own feature. */
static Dataset numeric(int rows, uint64_t seed)
{
    Dataset data = made_up(rows, 4, 2, seed);
    free(data.labels);
    data.labels = NULL;
    data.values = NEW(float, 2 * rows);
    for (int r = 0; r < rows; r++) {
        data.values[2 * r] = sinf(data.x[4 * r]);
        data.values[2 * r + 1] = fabsf(data.x[4 * r + 3]);
    }
    return data;
}

static void regression_learns_each_target(void)
{
    static const char *const kinds[] = {"forest:trees=20", "forest:trees=20:split=random", "boost"};
    Dataset train = numeric(1000, 1), test = numeric(200, 2);
    for (int k = 0; k < LENGTH(kinds); k++) {
        Spec spec = spec_parse(kinds[k]);
        void *body = k < 2 ? fit(kinds[k], &train)
                           : spec.kind->fit_validated(&train, &test, spec.settings, rng_seeded(1));
        float outputs[400], squares = 0;
        trees_predict(body, &test, outputs);
        for (int i = 0; i < 400; i++)
            squares += powf(outputs[i] - test.values[i], 2);
        CHECK(squares / 400 < 0.02F);
        trees_release(body);
    }
    dataset_free(&train);
    dataset_free(&test);
}

static Bytes text_of_fit(const char *spec, const Dataset *data)
{
    const Kind *kind = spec_parse(spec).kind;
    void *body = fit(spec, data);
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    Encoding *encoding = encoding_for(data);
    kind->archive(&archive, body, encoding);
    encoding_free(encoding);
    kind->release(body);
    return text;
}

/* The generic path may lack fused multiply-add, which only the forest does without. */
static void paths_agree_to_the_byte(void)
{
    CpuPath usual = cpu_path();
    Dataset data = made_up(777, 21, 4, 8);
    for (int k = 0; k < LENGTH(specs); k++) {
        Bytes expected = text_of_fit(specs[k], &data);
        for (CpuPath path = *specs[k] == 'f' ? CPU_GENERIC : CPU_AVX2; path < usual; path++) {
            cpu_path_set(path);
            Bytes text = text_of_fit(specs[k], &data);
            CHECK(strcmp(text.data, expected.data) == 0);
            bytes_free(&text);
        }
        cpu_path_set(usual);
        bytes_free(&expected);
    }
    dataset_free(&data);
}

/* Fit, save and load, and check the probabilities. No row has the last class. */
static void check_round_trip(const char *spec, const Dataset *data)
{
    const Kind *kind = spec_parse(spec).kind;
    Bytes text = text_of_fit(spec, data);
    Archive archive = archive_reader(&text, spec);
    Encoding *encoding = encoding_for(data);
    void *bodies[] = {fit(spec, data), kind->archive(&archive, NULL, encoding)};
    encoding_free(encoding);
    int size = data->rows * data->outputs;
    float *outputs = NEW(float, 2 * size);
    for (int i = 0; i < 2; i++) {
        kind->predict(bodies[i], data, outputs + i * size);
        kind->release(bodies[i]);
    }
    for (int i = 0; i < size; i++)
        CHECK(outputs[i] == outputs[size + i]);
    for (const float *row = outputs; row < outputs + size; row += data->outputs) {
        double sum = 0;
        for (int c = 0; c < data->outputs - 1; c++)
            sum += (double)row[c];
        CHECK_NEAR(sum, 1, 1e-5);
    }
    free(outputs);
    bytes_free(&text);
}

static void awkward_sizes_and_absent_classes(void)
{
    static const int sizes[][3] = {{1, 1, 1},   {2, 3, 2},  {40, 0, 2},
                                   {17, 33, 9}, {50, 2, 1}, {3001, 3, 2}};
    for (int s = 0; s < LENGTH(sizes); s++) {
        Dataset data = made_up(sizes[s][0], sizes[s][1], sizes[s][2], 9);
        data.outputs++;
        for (int k = 0; k < LENGTH(specs); k++)
            check_round_trip(specs[k], &data);
        dataset_free(&data);
    }
}

static void thresholds_part_neighbouring_floats(void)
{
    CHECK(threshold_between(1, 2) == 1.5F);
    float below = 1;
    for (int i = 0; i < 4; i++) {
        CHECK(threshold_between(below, nextafterf(below, 2)) == below);
        below = nextafterf(below, 2);
    }
    CHECK(isfinite(threshold_between(-INFINITY, 0)) && isfinite(threshold_between(0, INFINITY)));
}

static void ranks_by_hand(void)
{
    const float values[] = {2.5F, -1, 2.5F, -INFINITY, 0, -3};
    const int32_t expected[] = {4, 2, 4, 0, 3, 1};
    float levels[6];
    int32_t ranks[6];
    CHECK(rank_values(values, 6, levels, ranks) == 5);
    for (int i = 0; i < 6; i++)
        CHECK(ranks[i] == expected[i] && levels[ranks[i]] == values[i]);
}

int main(void)
{
    RUN(forest_takes_the_best_gini_split_at_every_node);
    RUN(boost_takes_the_best_newton_split_at_every_node);
    RUN(boost_by_hand);
    RUN(boost_by_hand_with_three_classes);
    RUN(trees_learn_where_gaps_go);
    RUN(importance_finds_the_telling_input);
    RUN(regression_learns_each_target);
    RUN(paths_agree_to_the_byte);
    RUN(awkward_sizes_and_absent_classes);
    RUN(thresholds_part_neighbouring_floats);
    RUN(ranks_by_hand);
    return 0;
}
