/* The genetic operators and the strategy. */
#include "base/memory.h"
#include "ga/breed.h"
#include "ga/strategy.h"
#include "net/answer.h"
#include "net/apply.h"
#include "tests/check.h"

static const Shape small = {3, 4, 2, HIDDEN_CENTRED, HEAD_SIGMOID, 0};

/* Every weight of individual i is 2^i, and the first is the fittest. */
static Population marked_population(int size)
{
    Population population = population_new(size, shape_weights(&small));
    for (int i = 0; i < size; i++) {
        population.tallies[i].loss = i;
        for (ptrdiff_t w = 0; w < population.weights; w++)
            population_genes(&population, i)[w * LANES] = ldexpf(1, i);
    }
    return population;
}

static void check_children(int size)
{
    Population parents = marked_population(size), children = marked_population(LANES);
    Rng rng = rng_seeded(1);
    int mixed = 0, ranks = 0;
    breed(&parents, &(Settings){.method.shape = small, .crossover = 1}, &rng, &children,
          &(Pause){0});
    for (int child = 0; child < LANES; child++) {
        float w[4 * 4 + 2 * 5 + 1];
        population_get(&children, child, w);
        for (int j = 0; j < 4; j++) {
            for (int i = 1; i < 4; i++)
                CHECK(w[4 * j + i] == w[4 * j]);
            CHECK(w[16 + 1 + j] == w[4 * j] && w[21 + 1 + j] == w[4 * j]);
            mixed += w[4 * j] != w[0];
            ranks += ilogbf(w[4 * j]);
        }
    }
    CHECK(mixed > LANES / 2);
    CHECK(ranks < 4 * LANES * size / 4); /* by chance, the mean rank would be size / 2 */
    population_free(&parents);
    population_free(&children);
}

static void children_take_whole_units_from_fit_parents(void)
{
    check_children(LANES);
    check_children(3 * LANES + 5);
}

/* So many weights are conceived in several slices. */
static void large_children_inherit_every_weight(void)
{
    static const Shape large = {200, 301, 7, HIDDEN_CENTRED, HEAD_SIGMOID, 0};
    int weights = shape_weights(&large);
    Population parents = population_new(LANES, weights), children = population_new(LANES, weights);
    Rng rng = rng_seeded(1);
    for (int textbook = 0; textbook <= 1; textbook++) {
        Settings settings = {.method = {.textbook = textbook, .shape = large}, .crossover = 1};
        int inherited = 0;
        for (int i = 0; i < LANES * weights; i++)
            parents.genes[i] = (float)(10 * textbook + 10);
        breed(&parents, &settings, &rng, &children, &(Pause){0});
        for (int i = 0; i < LANES * weights; i++)
            inherited += fabsf(children.genes[i] - parents.genes[i]) < 1;
        CHECK(inherited == LANES * weights);
    }
    population_free(&parents);
    population_free(&children);
}

static void only_fitter_children_survive(void)
{
    Population parents = marked_population(LANES),
               children = population_new(LANES, parents.weights);
    for (int i = 0; i < LANES; i++)
        children.tallies[i].loss = i == 9 ? NAN : 4.5;
    survive_in_pairs(&parents, &children);
    for (int i = 0; i < LANES; i++) {
        bool kept = i <= 4 || i == 9;
        CHECK(parents.tallies[i].loss == (kept ? i : 4.5));
        CHECK(population_genes(&parents, i)[7 * LANES] == (kept ? ldexpf(1, i) : 0));
    }
    population_free(&parents);
    population_free(&children);
}

static void the_textbook_mixes_single_weights_and_keeps_one_elite(void)
{
    Population parents = marked_population(LANES), children = marked_population(LANES);
    Settings settings = {.method = {.textbook = true, .shape = small}, .crossover = 1};
    Rng rng = rng_seeded(1);
    int mixed_units = 0, mutants = 0;
    breed(&parents, &settings, &rng, &children, &(Pause){0});
    for (int i = 0; i < LANES; i++)
        mixed_units += *population_genes(&children, i) != population_genes(&children, i)[LANES];
    CHECK(mixed_units >= LANES / 4);
    settings.mutation = 0.01;
    breed(&parents, &settings, &rng, &children, &(Pause){0});
    for (int i = 0; i < LANES * children.weights; i++)
        mutants += children.genes[i] != rintf(children.genes[i]);
    CHECK_NEAR(mutants, 0.1 * LANES * children.weights, 15);
    for (int i = 0; i < LANES; i++)
        children.tallies[i].loss = i == 5 ? 200 : 100;
    survive_by_generation(&parents, &children);
    for (int i = 0; i < LANES; i++) {
        CHECK(parents.tallies[i].loss == (i == 5 ? 0 : 100));
        CHECK(*population_genes(&parents, i) == (i == 5 ? 1 : *population_genes(&children, i)));
    }
    population_free(&parents);
    population_free(&children);
}

/* A valley along the diagonal, which no step sizes of single weights can follow. */
static double valley(const float *genes, int weights, double steepness)
{
    double sum = 0, squares = 0;
    for (ptrdiff_t i = 0; i < weights; i++) {
        sum += genes[i * LANES];
        squares += (double)genes[i * LANES] * genes[i * LANES];
    }
    return sum * sum / weights + steepness * (squares - sum * sum / weights);
}

/* Generations until the loss is a ten-thousandth of the first. Only so many weights count. */
static int descend_valley(int weights, int counted, double steepness)
{
    Strategy strategy = strategy_new(weights, 12);
    Population children = population_new(12, weights);
    Rng rng = rng_seeded(1);
    for (int i = 0; i < weights; i++) {
        strategy.mean[i] = 1;
        strategy.steps[i] = 0.1F;
    }
    strategy_begin(&strategy);
    int generations = 0;
    do {
        strategy_breed(&strategy, &children, &rng, &(Pause){0});
        for (int i = 0; i < children.size; i++)
            children.tallies[i].loss = valley(population_genes(&children, i), counted, steepness);
        strategy_adapt(&strategy, &children);
    } while (++generations < 1000 && children.tallies[0].loss > 1e-4 * counted);
    strategy_free(&strategy);
    population_free(&children);
    return generations;
}

static void the_strategy_follows_valleys_among_few_weights_or_many(void)
{
    CHECK(descend_valley(20, 20, 1e4) < 350);
    CHECK(descend_valley(140, 140, 10) < 900);
    CHECK(descend_valley(500, 10, 1) < 300);
}

static void check_answers(Shape shape)
{
    Rng rng = rng_seeded(2);
    Net net = net_new(&shape);
    float row[32], expected[32], outputs[32];
    for (int i = 0; i < shape_weights(&shape); i++)
        net.weights[i] = rng_normal(&rng);
    for (int i = 0; i < shape.inputs; i++)
        outputs[i] = row[i] = i == 1 ? NAN : rng_normal(&rng);
    int64_t given = net_answers_given();
    net_apply(&net, row, 1, expected);
    net_answer(&net, outputs, outputs);
    CHECK(net_answers_given() == given + 1);
    for (int k = 0; k < shape.outputs; k++)
        CHECK(outputs[k] == expected[k]);
    net_free(&net);
}

static void one_row_is_answered_as_a_batch_is(void)
{
    static const int sizes[][3] = {{1, 1, 1}, {6, 6, 1}, {3, 8, 5}, {19, 37, 27}, {2, 1100, 2}};
    CpuPath usual = cpu_path();
    for (int path = 0; path < CPU_PATHS && cpu_supports((CpuPath)path); path++) {
        cpu_path_set((CpuPath)path);
        for (int i = 0; i < LENGTH(sizes); i++)
            for (int kind = 0; kind < 12; kind++)
                check_answers((Shape){sizes[i][0], sizes[i][1], sizes[i][2], (Activation)(kind / 4),
                                      (Head)(kind % 4), 2});
    }
    cpu_path_set(usual);
}

int main(void)
{
    RUN(children_take_whole_units_from_fit_parents);
    RUN(large_children_inherit_every_weight);
    RUN(only_fitter_children_survive);
    RUN(the_textbook_mixes_single_weights_and_keeps_one_elite);
    RUN(the_strategy_follows_valleys_among_few_weights_or_many);
    RUN(one_row_is_answered_as_a_batch_is);
    return 0;
}
