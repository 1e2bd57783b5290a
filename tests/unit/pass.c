/* The kernels against a plain double-precision network, and its finite differences. */
#include "net/pass.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "base/rng.h"
#include "net/apply.h"
#include "tests/check.h"

#include <string.h>

enum { MOST = 64, MARGIN = 2 };

typedef struct {
    Shape shape;
    Patterns patterns;
    Loss loss;
    int weights;
    int columns;  /* of a tile, which has fewer than usual in a huge network */
    float *lanes; /* LANES networks, a pack for each weight */
} Case;

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

static double reference_unit(Activation kind, double sum)
{
    if (kind == HIDDEN_RELU)
        return fmax(sum, 0);
    if (kind == HIDDEN_COSINE)
        return cos(sum);
    return kind == HIDDEN_SIGMOID ? logistic(sum) : tanh(sum / 2);
}

static void reference_sums(const Case *c, const double *w, int k, double *sums)
{
    const Shape *shape = &c->shape;
    float x[MOST];
    double hidden[MOST];
    bool centred = shape->activation == HIDDEN_CENTRED && c->patterns.input == INPUT_BITS;
    pattern_input(&c->patterns, k, shape->inputs, x);
    for (int j = 0; j < shape->hidden; j++) {
        double sum = *w++;
        for (int i = 0; i < shape->inputs; i++)
            sum += *w++ * (centred ? 2 * x[i] - 1 : isnan(x[i]) ? 0 : x[i]);
        hidden[j] = reference_unit(shape->activation, sum);
    }
    for (int u = 0; u < shape_width(shape); u++) {
        sums[u] = shape->head == HEAD_ATTRACTOR ? 0 : *w++;
        for (int j = 0; j < shape->hidden; j++)
            sums[u] += *w++ * hidden[j];
    }
}

static void reference_outputs(const Shape *shape, const double *w, const double *sums, double *y)
{
    const double *attractor = w + shape_attractors(shape);
    double total = 0;
    for (int u = 0; u < shape->outputs; u++) {
        double spread = 1;
        for (int d = 0; shape->head == HEAD_ATTRACTOR && d < shape->dimensions; d++)
            spread += pow(sums[d] - *attractor++, 2);
        y[u] = shape->head == HEAD_SIGMOID   ? logistic(sums[u])
               : shape->head == HEAD_LINEAR  ? sums[u]
               : shape->head == HEAD_SOFTMAX ? exp(sums[u])
                                             : pow(spread, -2);
        total += y[u];
    }
    for (int u = 0; shape->head >= HEAD_SOFTMAX && u < shape->outputs; u++)
        y[u] /= total;
}

static double reference_loss(const Case *c, double sum, double y, double t)
{
    if (c->shape.head >= HEAD_SOFTMAX)
        return -t * log(y);
    if (c->shape.head == HEAD_LINEAR || c->loss == LOSS_SQUARED)
        return pow(y - t, 2) / 2;
    if (c->loss == LOSS_MARGIN)
        return pow(fmax(0, MARGIN - (2 * t - 1) * sum), 2) / 2;
    return -t * log(y) - (1 - t) * log(1 - y);
}

static Tally reference_tally(const Case *c, const double *w, double tolerance)
{
    Tally tally = {0};
    for (int k = 0; k < c->patterns.count; k++) {
        double sums[MOST] = {0}, y[MOST], miss = 0;
        float t[MOST];
        reference_sums(c, w, k, sums);
        reference_outputs(&c->shape, w, sums, y);
        pattern_target(&c->patterns, k, c->shape.outputs, t);
        for (int u = 0; u < c->shape.outputs; u++) {
            tally.loss += reference_loss(c, sums[u], y[u], t[u]);
            tally.error += pow(y[u] - t[u], 2);
            miss = fmax(miss, fabs(y[u] - t[u]));
        }
        tally.wrong += miss >= tolerance;
    }
    return tally;
}

static float *random_floats(Rng *rng, int count, float scale)
{
    float *values = NEW_ALIGNED(float, count);
    for (int i = 0; i < count; i++)
        values[i] = scale * rng_signed(rng);
    return values;
}

static Patterns random_patterns(Rng *rng, const Shape *shape, InputKind input, TargetKind target,
                                int count)
{
    float *rows = random_floats(rng, count * shape->inputs, 1);
    int32_t *codes = NEW(int32_t, count);
    rows[rng_below(rng, count * shape->inputs)] = NAN;
    for (int k = 0; k < count; k++)
        codes[k] = rng_below(rng, target == TARGET_BITS ? 1 << shape->outputs : shape->outputs);
    return (Patterns){count,          input,
                      rows,           target,
                      .codes = codes, .values = random_floats(rng, count * shape->outputs, 1)};
}

/* Every mix of activation, head, loss and input in turn, at sizes that fit no block or tile. */
enum { CASES = 4 * 6 * 3 };

static Case case_new(int number)
{
    static const Head heads[] = {HEAD_SIGMOID, HEAD_SIGMOID, HEAD_SIGMOID,
                                 HEAD_LINEAR,  HEAD_SOFTMAX, HEAD_ATTRACTOR};
    Rng rng = rng_seeded((uint64_t)number);
    InputKind input = (InputKind)(number / 24);
    Case c = {.shape = {.activation = (Activation)(number % 4), .head = heads[number / 4 % 6]},
              .loss = (Loss)(number / 4 % 3)};
    c.shape.inputs = 1 + rng_below(&rng, input == INPUT_BITS ? 9 : 37);
    c.shape.hidden = 1 + rng_below(&rng, 11);
    c.shape.outputs = 1 + rng_below(&rng, 5) + (number % 5 ? 0 : 24);
    c.shape.dimensions = 1 + rng_below(&rng, 5);
    int count = input == INPUT_BITS      ? 1 << c.shape.inputs
                : input == INPUT_ONE_HOT ? c.shape.inputs
                                         : 1 + rng_below(&rng, 300);
    TargetKind target = c.shape.head == HEAD_LINEAR    ? TARGET_VALUES
                        : c.shape.head == HEAD_SIGMOID ? (TargetKind)rng_below(&rng, 2)
                                                       : TARGET_CLASS;
    c.patterns = random_patterns(&rng, &c.shape, input, target, count);
    c.weights = shape_weights(&c.shape);
    c.lanes = random_floats(&rng, c.weights * LANES, 0.7F);
    c.columns = rng_below(&rng, 2) ? 1 + rng_below(&rng, LANES - 1) : TILE_PATTERNS / LANES;
    return c;
}

static void case_free(Case *c)
{
    FREE_ALL((void *)c->patterns.rows, (void *)c->patterns.codes, (void *)c->patterns.values,
             c->lanes);
}

/* With one network, the weights are the first floats of the case's. */
static float *run_case(const Case *c, int nets, int room, Tally tallies[LANES])
{
    Pass pass = pass_new(&c->shape, nets);
    Batch batch = batch_new(&c->patterns, &c->shape, room);
    float *gradient = NEW_ALIGNED(float, c->weights *nets);
    pass.columns = c->columns;
    pass.loss = c->loss;
    pass.weighs_loss = true;
    pass.tolerance = 0.6F;
    pass.margin = MARGIN;
    batch_range(&batch, 0, c->patterns.count);
    for (int again = 0; again < 2; again++) /* nothing may be left over from the first time */
        pass_run(&pass, c->lanes, &batch, gradient, tallies);
    pass_free(&pass);
    batch_free(&batch);
    return gradient;
}

static void check_network(const Case *c, int nets, int net, const float *gradient, Tally tally)
{
    double *w = NEW(double, c->weights), step = 1e-7;
    for (int i = 0; i < c->weights; i++)
        w[i] = c->lanes[i * nets + net];
    Tally expected = reference_tally(c, w, 0.6);
    CHECK_NEAR(tally.loss, expected.loss, 1e-5 * (1 + expected.loss));
    CHECK(tally.wrong == expected.wrong);
    if (c->loss != LOSS_MARGIN)
        CHECK_NEAR(tally.error, expected.error, 1e-5 * (1 + expected.error));
    for (int i = c->weights - 1; i >= 0; i -= 1 + c->weights / 24) {
        w[i] += step;
        double slope = (reference_tally(c, w, 0).loss - expected.loss) / step;
        w[i] -= step;
        CHECK_NEAR(gradient[i * nets + net], slope, 1e-3 * (1 + fabs(slope)));
    }
    free(w);
}

static void each_path_matches_the_reference_and_its_finite_differences(void)
{
    for (int path = 0; path < CPU_PATHS; path++) {
        if (!cpu_supports((CpuPath)path))
            continue;
        cpu_path_set((CpuPath)path);
        for (int number = 0; number < 2 * CASES; number++) {
            Case c = case_new(number / 2);
            int nets = number % 2 ? LANES : 1, net = number / 2 % nets;
            Tally tallies[LANES];
            float *gradient = run_case(&c, nets, number % 3 ? c.patterns.count : 40, tallies);
            check_network(&c, nets, net, gradient, tallies[net]);
            free(gradient);
            case_free(&c);
        }
    }
}

static void fused_paths_agree_to_the_bit(void)
{
    for (int number = 0; number < 2 * CASES; number++) {
        Case c = case_new(number / 2);
        int nets = number % 2 ? LANES : 1;
        Tally narrow[LANES], wide[LANES];
        cpu_path_set(CPU_AVX2);
        float *first = run_case(&c, nets, c.patterns.count, narrow);
        cpu_path_set(CPU_AVX512);
        float *second = run_case(&c, nets, c.patterns.count, wide);
        CHECK(memcmp((char *)first, (char *)second, sizeof(float) * (size_t)(c.weights * nets)) ==
              0);
        CHECK(narrow[nets - 1].loss == wide[nets - 1].loss);
        free(first);
        free(second);
        case_free(&c);
    }
}

static void check_applied(const Case *c)
{
    const Shape *shape = &c->shape;
    Net net = {*shape, c->lanes};
    int count = c->patterns.count, width = shape_width(shape);
    double *w = NEW(double, c->weights), sums[MOST] = {0}, y[MOST];
    float *outputs = NEW(float, count * shape->outputs), *states = NEW(float, count *width);
    for (int i = 0; i < c->weights; i++)
        w[i] = c->lanes[i];
    net_apply(&net, c->patterns.rows, count, outputs);
    net_apply_state(&net, c->patterns.rows, count, states);
    for (int k = 0; k < count; k++) {
        reference_sums(c, w, k, sums);
        reference_outputs(shape, w, sums, y);
        for (int u = 0; u < shape->outputs; u++)
            CHECK_NEAR(outputs[k * shape->outputs + u], y[u], 1e-5);
        for (int u = 0; u < width; u++)
            CHECK_NEAR(states[k * width + u], sums[u], 1e-5);
    }
    CHECK(net_score(&net, &c->patterns, 0.6).wrong == reference_tally(c, w, 0.6).wrong);
    FREE_ALL(w, outputs, states);
}

static void applied_networks_match_the_reference(void)
{
    for (int number = 24 * INPUT_ROWS; number < CASES; number++) {
        Case c = case_new(number);
        check_applied(&c);
        case_free(&c);
    }
}

static void an_output_that_is_not_finite_is_wrong(void)
{
    float rows[] = {1e30F, 0.5F}, weights[] = {0, 1e30F, 0, -1e30F, 0, 0, 0, 0, 0, 0};
    int32_t codes[] = {0, 0};
    Net net = {{1, 2, 2, HIDDEN_RELU, HEAD_SIGMOID, 0}, weights};
    Patterns patterns = {2, INPUT_ROWS, rows, TARGET_BITS, .codes = codes};
    CHECK(net_score(&net, &patterns, 0.9).wrong == 1);
}

int main(void)
{
    RUN(applied_networks_match_the_reference);
    RUN(an_output_that_is_not_finite_is_wrong);
    RUN(each_path_matches_the_reference_and_its_finite_differences);
    if (cpu_supports(CPU_AVX512))
        RUN(fused_paths_agree_to_the_bit);
    else
        puts("# no AVX-512 here: each path was compared with the reference, but none with another");
    return 0;
}
