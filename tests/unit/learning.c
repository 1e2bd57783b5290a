/* The update rules, the order of patterns, the coding and the sample, against worked cases. */
#include "backprop/attempt.h"
#include "backprop/epoch.h"
#include "backprop/escape.h"
#include "backprop/init.h"
#include "backprop/lbfgs.h"
#include "backprop/online.h"
#include "backprop/sample.h"
#include "backprop/walk.h"
#include "base/memory.h"
#include "net/coding.h"
#include "tests/check.h"

/* Where a weight of 1 is after a step on each slope. */
static float after_steps(Step step, const float *slopes, int count)
{
    Learner learner = learner_new(1);
    float gradient[LANES] = {0};
    learner.weights[0] = 1;
    for (; step.taken < count; step.taken++) {
        gradient[0] = slopes[step.taken];
        learner_step(&learner, gradient, &step);
    }
    float weight = learner.weights[0];
    learner_free(&learner);
    return weight;
}

static void rules_follow_their_formulas(void)
{
    const float slopes[] = {4, 2, -6, -1};
    /* Velocities -0.2, then 0.5 (-0.2) - 0.1. */
    CHECK_NEAR(after_steps((Step){RULE_SGD, 0.1F, 0.5F, 0.5F, .taken = 0}, slopes, 2), 0.6, 1e-6);
    /* Down 0.1 and 0.12, no move when the sign turns, then up 0.06. */
    CHECK_NEAR(after_steps((Step){RULE_RPROP, 0.1F, 0, 1, .taken = 0}, slopes, 4), 0.84, 1e-6);
    double mean = (0.09 * 4 + 0.1 * 2) / 0.19, square = (0.0099 * 16 + 0.01 * 4) / 0.0199;
    CHECK_NEAR(after_steps((Step){RULE_ADAM, 0.1F, 0.9F, 1, .taken = 0}, slopes, 2),
               0.9 - 0.1 * mean / sqrt(square), 1e-5);
}

/* Each network has a bowl of its own, 4000 times as steep one way as another. */
static void descend_bowls(int nets)
{
    enum { WEIGHTS = LANES };
    float weights[WEIGHTS * LANES] = {0}, gradient[WEIGHTS * LANES];
    Lbfgs lbfgs = lbfgs_new(WEIGHTS * nets, nets);
    for (int step = 0; step < 80; step++) {
        Tally tallies[LANES] = {0};
        for (int at = 0; at < WEIGHTS * nets; at++) {
            float steepness = (float)(1 << at / nets % 4 * 4);
            float offset = weights[at] - (float)(1 + at % nets);
            gradient[at] = steepness * offset;
            tallies[at % nets].loss += steepness * offset * offset / 2;
        }
        lbfgs_step(&lbfgs, weights, gradient, tallies);
    }
    for (int at = 0; at < WEIGHTS * nets; at++)
        CHECK_NEAR(lbfgs.lowest[at], 1 + at % nets, 0.01);
    lbfgs_free(&lbfgs);
}

static void lbfgs_finds_the_bottom_of_a_narrow_bowl(void)
{
    descend_bowls(1);
    descend_bowls(LANES);
}

static void a_walk_meets_each_number_once(void)
{
    for (int count = 1; count < 1100; count += 1 + count / 32 * 31) {
        Walk walk = {count, (uint64_t)count * 0x9e3779b97f4a7c15U, 0};
        int32_t numbers[40];
        int *met = NEW(int, count), in_place = 0, place = 0;
        for (int taken; (taken = walk_take(&walk, numbers, 1 + place % 40)) > 0;)
            for (int i = 0; i < taken; i++) {
                met[numbers[i]]++;
                in_place += numbers[i] == place++;
            }
        for (int k = 0; k < count; k++)
            CHECK(met[k] == 1);
        CHECK(in_place < 8);
        free(met);
    }
}

static int32_t ones(int32_t k)
{
    return __builtin_popcount((unsigned)k);
}

static Tally tally_of(const Shape *shape, const Patterns *patterns, const float *weights)
{
    Pass pass = pass_new(shape, 1);
    Batch batch = batch_new(patterns, shape, patterns->count);
    Tally tally;
    batch_range(&batch, 0, patterns->count);
    pass_run(&pass, weights, &batch, NULL, &tally);
    pass_free(&pass);
    batch_free(&batch);
    return tally;
}

static void both_codings_compute_the_same(void)
{
    Shape plain = {5, 3, 2, HIDDEN_SIGMOID, HEAD_SIGMOID, 0}, centred = training_shape(&plain);
    for (InputKind input = INPUT_BITS; input <= INPUT_ONE_HOT; input++) {
        Patterns patterns = {input == INPUT_BITS ? 32 : 5, input, .code = ones};
        Net net = net_new(&plain), trained = net_new(&centred), again = net_new(&centred);
        Rng rng = rng_seeded(input);
        init_scattered(&centred, &patterns, &rng, trained.weights, 1);
        net_from_weights(&net, &centred, input, trained.weights, 1);
        CHECK_NEAR(tally_of(&plain, &patterns, net.weights).error,
                   tally_of(&centred, &patterns, trained.weights).error, 1e-4);
        net_to_weights(&net, &centred, input, again.weights, 1);
        for (int i = 0; i < shape_weights(&plain); i++)
            CHECK_NEAR(again.weights[i], trained.weights[i], 1e-5);
        net_free(&net);
        net_free(&trained);
        net_free(&again);
    }
}

static void compare_online(const Shape *shape, const Patterns *patterns, Loss loss)
{
    Learner fused = learner_new(shape_weights(shape)), plain = learner_new(shape_weights(shape));
    Learner slopes = learner_new(shape_weights(shape));
    Step step = {RULE_SGD, 0.01F, 0.9F, 1, .taken = 0};
    Rng rng = rng_seeded(1);
    Online online = online_new(shape);
    Pass pass = pass_new(shape, 1);
    Batch batch = batch_new(patterns, shape, patterns->count);
    pass.loss = loss;
    online.squared = loss == LOSS_SQUARED;
    init_scattered(shape, patterns, &rng, fused.weights, 1);
    COPY(plain.weights, fused.weights, plain.size);
    batch_range(&batch, 0, patterns->count);
    Tally all;
    CHECK(online_learn(&online, &pass, &fused, &batch, &step, &all));
    for (int k = 0; k < patterns->count; k++) {
        Tally tally;
        batch_range(&batch, k, 1);
        pass_run(&pass, plain.weights, &batch, slopes.weights, &tally);
        learner_step(&plain, slopes.weights, &step);
        all.error -= tally.error;
    }
    CHECK_NEAR(all.error, 0, 1e-2);
    for (int i = 0; i < shape_weights(shape); i++)
        CHECK_NEAR(fused.weights[i], plain.weights[i], 1e-4);
    learner_free(&fused);
    learner_free(&plain);
    learner_free(&slopes);
    online_free(&online);
    pass_free(&pass);
    batch_free(&batch);
}

static void the_online_kernel_takes_the_steps_that_passes_take(void)
{
    float rows[21 * 19];
    Rng rng = rng_seeded(2);
    for (int i = 0; i < LENGTH(rows); i++)
        rows[i] = rng_signed(&rng);
    for (int path = 0; path < CPU_PATHS && cpu_supports((CpuPath)path); path++) {
        cpu_path_set((CpuPath)path);
        compare_online(&(Shape){5, 3, 2, HIDDEN_SIGMOID, HEAD_SIGMOID, 0},
                       &(Patterns){32, INPUT_BITS, .code = ones}, LOSS_SQUARED);
        compare_online(&(Shape){5, 3, 1, HIDDEN_CENTRED, HEAD_SIGMOID, 0},
                       &(Patterns){32, INPUT_BITS, .code = ones}, LOSS_ENTROPY);
        compare_online(&(Shape){17, 16, 17, HIDDEN_CENTRED, HEAD_SIGMOID, 0},
                       &(Patterns){17, INPUT_ONE_HOT, .target = TARGET_CLASS, .code = ones},
                       LOSS_ENTROPY);
        for (Activation kind = HIDDEN_RELU; kind <= HIDDEN_COSINE; kind++)
            compare_online(&(Shape){19, 33, 3, kind, HEAD_LINEAR, 0},
                           &(Patterns){21, INPUT_ROWS, rows, TARGET_VALUES, .values = rows},
                           LOSS_ENTROPY);
    }
}

static void a_restart_forgets_the_momentum_of_online_learning(void)
{
    Problem problem = {.shape = {5, 3, 2, HIDDEN_SIGMOID, HEAD_SIGMOID, 0},
                       .patterns = {32, INPUT_BITS, .code = ones}};
    Choices choices = {{.shape = problem.shape, .loss = LOSS_SQUARED, .starts = STARTS_RANDOM},
                       .rule = RULE_SGD,
                       .rate = 0.5,
                       .momentum = 0.9,
                       .batch = 1};
    Task task = {.problem = &problem, .tolerance = 0.4};
    Pause never = {0};
    Attempt attempt = attempt_new(&choices, &task, &never);
    Epoch epoch = epoch_new(&problem.patterns, &attempt.pass, 1, RULE_SGD);
    attempt_begin(&attempt, 0);
    epoch_advance(&epoch, &attempt.pass, &attempt.learner, attempt.gradient, &attempt.step);
    CHECK(epoch.online.weights && attempt.learner.first[0] != 0);
    attempt_begin(&attempt, 1);
    CHECK(attempt.learner.first[0] == 0);
    epoch_free(&epoch);
    attempt_free(&attempt);
}

static void a_sample_grows_when_nothing_in_it_is_easy(void)
{
    Problem problem = {.shape = {.inputs = 8, .hidden = 1, .outputs = 1},
                       .patterns = {256, INPUT_BITS, .code = ones}};
    Sample sample = {.problem = &problem, .shape = &problem.shape};
    Rng rng = rng_seeded(1);
    sample_draw(&sample, LANES, &rng);
    for (int at = 0; at < LANES; at++)
        sample.misses[at] = at == 5 ? 0.001F : 0.3F;
    sample_admit(&sample, (int32_t[]){200}, 1, 0.4F, &rng);
    CHECK(sample.batch.count == LANES && sample.picks[5] == 200);
    sample_admit(&sample, (int32_t[]){201}, 1, 0.4F, &rng);
    CHECK(sample.batch.count == 2 * LANES);
    CHECK(sample.picks[5] == 200 && sample.picks[LANES] == 201);
    sample_free(&sample);
}

static void the_idlest_unit_is_drawn_anew(void)
{
    Shape shape = {1, 3, 1, HIDDEN_CENTRED, HEAD_SIGMOID, 0};
    const float before[] = {1, 2, 3, 4, 5, 6, 7, -9, 0.1F, 9};
    float after[LENGTH(before)];
    Rng rng = rng_seeded(1);
    COPY(after, before, LENGTH(before));
    escape_redraw_unit(&shape, &rng, after, 1);
    for (int i = 0; i < LENGTH(before); i++)
        CHECK((after[i] != before[i]) == (i == 2 || i == 3 || i == 8));
}

static int32_t parity_of_some(int32_t k)
{
    return ones(k & 0xb6db) & 1;
}

static void a_staircase_leaves_out_inputs_that_never_matter(void)
{
    Shape shape = {16, 14, 1, HIDDEN_CENTRED, HEAD_SIGMOID, 0};
    Patterns patterns = {1 << 16, INPUT_BITS, .code = parity_of_some};
    Batch batch = batch_new(&patterns, &shape, 128);
    Rng rng = rng_seeded(1);
    int32_t picks[128];
    float trend[16];
    batch_pick(&batch, picks, walk_take(&(Walk){patterns.count, 1, 0}, picks, LENGTH(picks)));
    CHECK(!init_survey(&shape, &batch, false, &rng, trend));
    CHECK(init_survey(&shape, &batch, true, &rng, trend));
    for (int i = 0; i < shape.inputs; i++)
        CHECK((fabsf(trend[i]) == 1) == (0xb6db >> i & 1));
    batch_free(&batch);
}

int main(void)
{
    RUN(rules_follow_their_formulas);
    RUN(lbfgs_finds_the_bottom_of_a_narrow_bowl);
    RUN(a_walk_meets_each_number_once);
    RUN(both_codings_compute_the_same);
    RUN(the_online_kernel_takes_the_steps_that_passes_take);
    RUN(a_restart_forgets_the_momentum_of_online_learning);
    RUN(a_sample_grows_when_nothing_in_it_is_easy);
    RUN(the_idlest_unit_is_drawn_anew);
    RUN(a_staircase_leaves_out_inputs_that_never_matter);
    return 0;
}
