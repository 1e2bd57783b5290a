/* The splits and leaves of forest and boost, against plain references and cases worked by hand. */
#include "tests/check.h"
#include "tests/unit/trees.h"

#include "trees/ranks.h"

#include <float.h>
#include <string.h>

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
    RUN(edges_part_neighbouring_values);
    RUN(ranks_by_hand);
    return 0;
}
