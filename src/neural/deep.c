#include "neural/deep.h"

#include "backprop/noisy.h"
#include "base/memory.h"
#include "encode/holdout.h"
#include "run/rows.h"

#include <math.h>

enum { HIDDEN, LAYERS, WAVES, EFFORT };
enum { AUTO = -1, UNIT_LIMIT = 4096, WAVE_LIMIT = 64 };
enum { AMPLE_FEATURES = 48, MOST_COPIES = 3, LEAST_EPOCHS = 8, PROBE_ROWS = 8 * LANES };

typedef struct {
    DeepShape deep;
    float *weights;
} Deep;

/* Square roots are the same on every machine, which other powers are not. */
static double fourth_root(double value)
{
    return sqrt(sqrt(value));
}

/* Each input has a feature. Numeric ones have waves, and more features if there are few of them. */
static void choose_features(DeepShape *deep, const Problem *problem, const Encoding *encoding,
                            int waves)
{
    int inputs = problem->shape.inputs, numeric = 0;
    Range *ranges = input_ranges(problem);
    for (int i = 0; i < inputs; i++) {
        ranges[i].numeric &= waves > 0 && input_is_numeric(encoding, i);
        numeric += ranges[i].numeric;
    }
    int copies = CLAMP(AMPLE_FEATURES / MAX(numeric, 1), 1, MOST_COPIES);
    deep->features = NEW(Feature, inputs + numeric * copies);
    for (int i = 0; i < inputs; i++)
        for (int copy = 0; copy < (ranges[i].numeric ? copies : 1); copy++)
            deep->features[deep->feature_count++] = (Feature){i, ranges[i].numeric ? waves : 0};
    free(ranges);
}

/* More rows get more steps and less regularisation; more weights get fewer steps. */
static Configuration configuration_for(const DeepShape *deep, int rows, double effort)
{
    double size = rows / 1000.0, root = sqrt(size), weights = (double)deep_weights(deep);
    double length = 56000 * root / fourth_root(weights / 5000);
    return (Configuration){.shape = deep->shape,
                           .deep = deep,
                           .noise = {(float)MIN(0.13 / root, 0.5), (float)MIN(0.055 / root, 0.2)},
                           .length = effort * MAX(length, (double)LEAST_EPOCHS * rows),
                           .batch = LANES * (int)CLAMP(round(4 * fourth_root(size)), 2, 16),
                           .step = {RULE_ADAM, .rate = 0.16F, .momentum = 0.85F,
                                    .decay = (float)MIN(0.3 / root / fourth_root(size), 1.5)},
                           .hidden_rate = 0.08F,
                           .warm_up = 0.1F};
}

static void *fit_stopping(const Dataset *data, Stopping *stopping, const double *settings, Rng rng)
{
    int hidden = (int)settings[HIDDEN];
    if (hidden == AUTO)
        hidden =
            CLAMP(MAX((int)(24 * fourth_root(data->rows / 1000.0)), 4 * data->outputs), 20, 128);
    Problem problem = dataset_problem(data, hidden, HIDDEN_RELU, HEAD_SOFTMAX);
    Deep *body = NEW(Deep, 1);
    body->deep = (DeepShape){.shape = problem.shape, .layers = (int)settings[LAYERS]};
    choose_features(&body->deep, &problem, data->encoding, (int)settings[WAVES]);
    Configuration configuration = configuration_for(&body->deep, data->rows, settings[EFFORT]);
    body->weights = noisy_fit_stopping(&configuration, &problem, stopping, rng);
    return body;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    int held;
    Dataset all = holdout_apart(data, &held);
    Dataset train = dataset_range(&all, 0, all.rows - held);
    Dataset validation = held ? dataset_range(&all, train.rows, held) : train;
    Stopping stopping = {.rows = &validation};
    void *body = fit_stopping(&train, &stopping, settings, rng);
    free(stopping.answers);
    dataset_free(&all);
    return body;
}

static void predict(const void *body, const Dataset *rows, float *outputs)
{
    const Deep *network = body;
    Patterns patterns = {
        .count = rows->rows, .input = INPUT_ROWS, .rows = rows->x, .target = TARGET_CLASS};
    Batch batch = batch_new(&patterns, &network->deep.shape, MIN(rows->rows, TILE_PATTERNS));
    DeepPass pass = deep_pass_new(&network->deep);
    pass.head.outputs = outputs;
    batch_range(&batch, 0, rows->rows);
    deep_pass_run(&pass, network->weights, &batch, NULL);
    deep_pass_free(&pass);
    batch_free(&batch);
}

static int64_t parameters(const void *body)
{
    const DeepShape *deep = body;
    int64_t count = 0;
    for (int f = 0; f < deep->feature_count; f++)
        count += 1 + WAVE_WEIGHTS * deep->features[f].waves;
    for (int l = 0; l <= deep->layers; l++) {
        DeepLayer layer = deep_layer(deep, l);
        count += (int64_t)layer.units * layer.fan_in;
    }
    return count;
}

static void shape_archive(Archive *archive, DeepShape *deep)
{
    archive_tag(archive, "deep");
    archive_int(archive, &deep->layers, 1, DEEP_LAYER_LIMIT);
    archive_int(archive, &deep->shape.hidden, 1, UNIT_LIMIT);
    archive_int(archive, &deep->feature_count, 1, 2 * INPUT_LIMIT);
    if (archive->reading) {
        archive_expect(archive, deep->feature_count);
        deep->features = NEW(Feature, deep->feature_count);
    }
    archive_tag(archive, "features");
    for (Feature *each = deep->features; each < deep->features + deep->feature_count; each++) {
        archive_int(archive, &each->input, 0, deep->shape.inputs - 1);
        archive_int(archive, &each->waves, 0, WAVE_LIMIT);
    }
}

static void *archive_body(Archive *archive, void *body, const Encoding *encoding)
{
    Deep *network = archive->reading ? NEW(Deep, 1) : body;
    DeepShape *deep = &network->deep;
    if (archive->reading)
        deep->shape = (Shape){encoding->inputs,
                              0,
                              encoding->outputs,
                              HIDDEN_RELU,
                              encoding->classifies ? HEAD_SOFTMAX : HEAD_LINEAR,
                              0};
    shape_archive(archive, deep);
    if (archive->reading) {
        archive_expect(archive, (double)parameters(network));
        network->weights = NEW(float, deep_weights(deep));
    }
    float *next = network->weights;
    for (int f = 0; f < deep->feature_count; f++) {
        size_t count = 1 + (size_t)WAVE_WEIGHTS * (size_t)deep->features[f].waves;
        archive_tag(archive, "curve");
        archive_floats(archive, next, count);
        next += count;
    }
    for (int l = 0; l <= deep->layers; l++) {
        DeepLayer layer = deep_layer(deep, l);
        for (ptrdiff_t unit = 0; unit < layer.units; unit++) {
            archive_tag(archive, l < deep->layers ? "hidden" : "output");
            archive_floats(archive, network->weights + layer.first + unit * layer.fan_in,
                           (size_t)layer.fan_in);
        }
    }
    return network;
}

static void write_features(const DeepShape *deep, const char *name, const CSource *source)
{
    source_print(
        source, name,
        "    const float *w = @_weights;\n"
        "    REAL values0[%d];\n"
        "    for (int f = 0; f < %d; f++) {\n"
        "        REAL input = isnan(x[@_features[2 * f]]) ? 0 : (REAL)x[@_features[2 * f]];\n"
        "        values0[f] = (REAL)*w++ * input;\n"
        "        for (int k = 0; k < @_features[2 * f + 1]; k++, w += 3)\n"
        "            values0[f] += (REAL)w[2] * cos$((REAL)w[0] * input + (REAL)w[1]);\n"
        "    }\n",
        deep->feature_count, deep->feature_count);
}

static void write_layer(const DeepShape *deep, int l, const char *name, const CSource *source)
{
    DeepLayer layer = deep_layer(deep, l);
    source_print(source, name,
                 "    REAL values%d[%d];\n"
                 "    w = @_weights + %td;\n"
                 "    for (int j = 0; j < %d; j++) {\n"
                 "        REAL sum = (REAL)*w++;\n"
                 "        for (int i = 0; i < %d; i++)\n"
                 "            sum += (REAL)*w++ * values%d[i];\n"
                 "        values%d[j] = sum;\n",
                 l + 1, layer.units, layer.first, layer.units, layer.fan_in - 1, l, l + 1);
    if (l < deep->layers)
        source_print(source, name, "        values%d[j] /= 1 + exp$(-sum);\n", l + 1);
    source_code(source, name, "    }\n");
}

static void write_c(const void *body, const char *name, const CSource *source)
{
    const Deep *network = body;
    const DeepShape *deep = &network->deep;
    source_int_array(source, name, "features", &deep->features->input,
                     2 * (size_t)deep->feature_count);
    source_float_array(source, name, "weights", network->weights, (size_t)deep_weights(deep));
    source_function(source, name);
    write_features(deep, name, source);
    for (int l = 0; l <= deep->layers; l++)
        write_layer(deep, l, name, source);
    source_print(source, name,
                 "    for (int k = 0; k < %d; k++)\n        y[k] = (float)values%d[k];\n",
                 deep->shape.outputs, deep->layers + 1);
    if (deep->shape.head == HEAD_SOFTMAX)
        source_softmax(source, deep->shape.outputs);
    source_code(source, name, "}\n\n");
}

/* A rough standard deviation. */
static float spread_of(const Encoding *encoding, int input)
{
    return input_is_numeric(encoding, input) ? 1 : 0.5F;
}

/* The squared slope of the loss along each feature, over rows and classes made up at random. */
static float *sensitivities(const Deep *network, const Encoding *encoding)
{
    const Shape *shape = &network->deep.shape;
    float *rows = NEW(float, (ptrdiff_t)PROBE_ROWS * shape->inputs);
    float *sums = NEW(float, network->deep.feature_count),
          *gradient = NEW(float, deep_weights(&network->deep));
    int32_t classes[PROBE_ROWS];
    Rng rng = rng_seeded(0);
    for (ptrdiff_t r = 0; r < PROBE_ROWS; r++) {
        classes[r] = rng_below(&rng, shape->outputs);
        for (int i = 0; i < shape->inputs; i++)
            rows[r * shape->inputs + i] = spread_of(encoding, i) * rng_normal(&rng);
    }
    Patterns patterns = {.count = PROBE_ROWS,
                         .input = INPUT_ROWS,
                         .rows = rows,
                         .target = TARGET_CLASS,
                         .codes = classes};
    Batch batch = batch_new(&patterns, shape, LANES);
    DeepPass pass = deep_pass_new(&network->deep);
    for (int first = 0; first < PROBE_ROWS; first += LANES) {
        batch_range(&batch, first, LANES);
        deep_pass_run(&pass, network->weights, &batch, gradient);
        for (ptrdiff_t i = 0; i < (ptrdiff_t)network->deep.feature_count * LANES; i++)
            sums[i / LANES] += pass.blame[LANES + i] * pass.blame[LANES + i];
    }
    deep_pass_free(&pass);
    batch_free(&batch);
    free(gradient);
    free(rows);
    return sums;
}

/* Each feature's sensitivity, times its rough variance. */
static void importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Deep *network = body;
    const float *w = network->weights;
    float *sensitivity = sensitivities(network, encoding);
    for (int f = 0; f < network->deep.feature_count; f++) {
        Feature feature = network->deep.features[f];
        double straight = *w++ * spread_of(encoding, feature.input), variance = straight * straight;
        for (int k = 0; k < feature.waves; k++, w += WAVE_WEIGHTS)
            variance += w[2] * w[2] / 2;
        of_column[input_column(encoding, feature.input)] += variance * sensitivity[f];
    }
    free(sensitivity);
}

static void release(void *body)
{
    Deep *network = body;
    FREE_ALL(network->deep.features, network->weights, network);
}

const Kind deep_kind = {
    .name = "deep",
    .settings = {[HIDDEN] = {"hidden", AUTO, 1, UNIT_LIMIT, true,
                             (const char *const[]){"auto", NULL}},
                 [LAYERS] = {"layers", 2, 1, DEEP_LAYER_LIMIT, true, NULL},
                 [WAVES] = {"waves", 3, 0, WAVE_LIMIT, true, NULL},
                 [EFFORT] = {"effort", 1, 0.01, 1000, false, NULL}},
    .views = VIEW_INPUTS,
    .fit = fit,
    .fit_stopping = fit_stopping,
    .predict = predict,
    .parameters = parameters,
    .archive = archive_body,
    .write_c = write_c,
    .importance = importance,
    .importance_meaning = "Shares of how strongly the answers react to a change in a column.",
    .release = release,
};
