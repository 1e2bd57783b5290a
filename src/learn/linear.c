#include "learn/linear.h"

#include "base/memory.h"
#include "encode/crossval.h"
#include "learn/ridge.h"

#include <math.h>

enum { PENALTY };
enum { AUTOMATIC = -1, FOLD_LIMIT = 5, AMPLE_ROWS = 400, PATIENCE = 2 };

/* Penalties are tried from the inputs' summed squares down, by this factor, to the least. */
#define PENALTY_STEP 3.0
#define LEAST_PENALTY 1e-3

static Linear *linear_new(int inputs, int outputs, bool classifies)
{
    Linear *linear = NEW(Linear, 1);
    *linear = (Linear){classifies, dense_new(outputs, 1 + inputs)};
    return linear;
}

static void release(void *body)
{
    free(((Linear *)body)->weights.at);
    free(body);
}

static void keep_weights(Linear *linear, Dense weights)
{
    COPY(linear->weights.at, weights.at, weights.rows * weights.stride);
}

typedef struct {
    Ridge ridge;
    Design validation;
} Fold;

static Fold fold_new(const Dataset *train, const Dataset *validation)
{
    return (Fold){ridge_new(train, NULL), design_new(validation, train->outputs, train->labels)};
}

static void note_answers(Stopping *stopping, Dense answers)
{
    float *outputs = NEW(float, (ptrdiff_t)answers.rows *answers.columns);
    dense_to_columns(answers, outputs);
    stopping_note(stopping, outputs);
    free(outputs);
}

static double first_penalty(const Design *design)
{
    return SIMD_CHOOSE(algebra)->dot(design->x, design->x) / design->x.rows;
}

/* The penalty with the least loss on validation rows, and in `best` the first fold's fit. */
static double choose_penalty(Fold *folds, int count, Linear *best, Stopping *stopping)
{
    double least = INFINITY, chosen = 1, penalty = first_penalty(&folds->ridge.design);
    for (int worse = 0; worse < PATIENCE && penalty >= LEAST_PENALTY;) {
        double loss = 0;
        for (Fold *fold = folds; fold < folds + count; fold++) {
            ridge_solve(&fold->ridge, penalty);
            loss += design_answer(&fold->validation, fold->ridge.weights);
        }
        if (stopping)
            note_answers(stopping, folds->validation.answers);
        worse = loss < 0.9995 * least ? 0 : worse + 1;
        if (loss < least) {
            least = loss;
            chosen = penalty;
            keep_weights(best, folds->ridge.weights);
        }
        if (stopping && stopping->flawless)
            break;
        penalty /= PENALTY_STEP;
    }
    for (Fold *fold = folds; fold < folds + count; fold++) {
        ridge_free(&fold->ridge);
        design_free(&fold->validation);
    }
    return chosen;
}

static double cross_validate(const Dataset *data, Rng rng, Linear *linear)
{
    Fold folds[FOLD_LIMIT];
    int count = 0;
    CrossValidation cross = crossval_open(data, rng);
    while (count < FOLD_LIMIT && cross.answered < AMPLE_ROWS && crossval_next(&cross))
        folds[count++] = fold_new(&cross.kept, &cross.held);
    crossval_close(&cross);
    return count > 0 ? choose_penalty(folds, count, linear, NULL) : 1;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    Linear *linear = linear_new(data->inputs, data->outputs, data->labels);
    double penalty =
        settings[PENALTY] == AUTOMATIC ? cross_validate(data, rng, linear) : settings[PENALTY];
    Ridge ridge = ridge_new(data, &linear->weights);
    ridge_solve(&ridge, penalty);
    keep_weights(linear, ridge.weights);
    ridge_free(&ridge);
    return linear;
}

static void *fit_stopping(const Dataset *train, Stopping *stopping, const double *settings, Rng rng)
{
    if (settings[PENALTY] != AUTOMATIC)
        return fit(train, settings, rng);
    Linear *linear = linear_new(train->inputs, train->outputs, train->labels);
    Fold fold = fold_new(train, stopping->rows);
    choose_penalty(&fold, 1, linear, stopping);
    return linear;
}

static void predict(const void *body, const Dataset *rows, float *outputs)
{
    const Linear *linear = body;
    Dataset inputs = {.rows = rows->rows, .inputs = rows->inputs, .x = rows->x};
    Design design = design_new(&inputs, linear->weights.rows, linear->classifies);
    design_answer(&design, linear->weights);
    dense_to_columns(design.answers, outputs);
    design_free(&design);
}

static int64_t parameters(const void *body)
{
    const Linear *linear = body;
    int rows = linear->weights.rows;
    return (int64_t)(rows - (linear->classifies && rows == 2)) * linear->weights.columns;
}

static void *linear_archive(Archive *archive, void *body, const Encoding *encoding)
{
    archive_expect(archive, (1.0 + encoding->inputs) * encoding->outputs);
    Linear *linear = archive->reading
                         ? linear_new(encoding->inputs, encoding->outputs, encoding->classifies)
                         : body;
    dense_archive(archive, "coefficients", linear->weights, true);
    return linear;
}

static void write_c(const void *body, const char *name, const CSource *source)
{
    const Linear *linear = body;
    int outputs = linear->weights.rows;
    dense_write_c(linear->weights, name, "weights", source);
    source_function(source, name);
    fprintf(source->stream,
            "    const float *w = %s_weights;\n"
            "    for (int k = 0; k < %d; k++) {\n"
            "        y[k] = *w++;\n"
            "        for (int i = 0; i < %d; i++, w++)\n"
            "            y[k] += isnan(x[i]) ? 0 : *w * x[i];\n"
            "    }\n",
            name, outputs, linear->weights.columns - 1);
    if (linear->classifies)
        source_softmax(source, outputs);
    fputs("}\n\n", source->stream);
}

static void importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Linear *linear = body;
    for (int k = 0; k < linear->weights.rows; k++)
        for (int i = 0; i < encoding->inputs; i++)
            of_column[input_column(encoding, i)] += pow(linear_coefficient(linear, k, i), 2);
}

const Kind linear_kind = {
    .name = "linear",
    .settings = {[PENALTY] = {"penalty", AUTOMATIC, 1e-6, 1e12, false,
                              (const char *const[]){"auto", NULL}}},
    .views = VIEW_INPUTS,
    .picture = PICTURE_LINEAR,
    .fit = fit,
    .fit_stopping = fit_stopping,
    .predict = predict,
    .parameters = parameters,
    .archive = linear_archive,
    .write_c = write_c,
    .importance = importance,
    .release = release,
};
