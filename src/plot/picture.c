#include "plot/picture.h"

#include "base/fail.h"
#include "base/memory.h"
#include "learn/linear.h"
#include "plot/chart.h"
#include "plot/subject.h"

#include <math.h>

/* More classes than this would hide each other's coefficients. */
enum { DOTTED_CLASS_LIMIT = 20 };

static const Net *network_of(const Model *model)
{
    return model->kind->picture == PICTURE_NETWORK ? model->body : NULL;
}

bool picture_is_map(const Model *model)
{
    const Net *net = network_of(model);
    return model->encoding->classifies &&
           (model->kind->picture == PICTURE_SOM || (net && net->shape.head == HEAD_ATTRACTOR));
}

double *picture_answers(const Model *model, const Dataset *rows)
{
    enum { BATCH = 256 };
    const Encoding *encoding = model->encoding;
    const Scale *scale = encoding->output_scales;
    double *answers = NEW(double, rows->rows);
    float *outputs = NEW(float, (ptrdiff_t)BATCH * encoding->outputs);
    for (int first = 0; first < rows->rows; first += BATCH) {
        Dataset batch = dataset_range(rows, first, MIN(BATCH, rows->rows - first));
        model_predict(model, &batch, outputs);
        for (int i = 0; i < batch.rows; i++) {
            const float *row = outputs + (ptrdiff_t)i * encoding->outputs;
            answers[first + i] = encoding->classifies ? likeliest_class(row, encoding->outputs)
                                                      : scale->centre + scale->spread * *row;
        }
    }
    free(outputs);
    return answers;
}

static const char *target_name(const Encoding *encoding)
{
    const char *name = NULL;
    int targets = 0;
    for (int column = 0; column < encoding->columns; column++)
        if (encoding->sources[column].role == ROLE_TARGET) {
            name = encoding->names.texts[column];
            targets++;
        }
    return targets == 1 && encoding->headed ? name : "class";
}

static bool is_scaled(const Encoding *encoding)
{
    for (int i = 0; i < encoding->inputs; i++)
        if (encoding->input_scales[i].centre != 0 || encoding->input_scales[i].spread != 1)
            return true;
    return false;
}

static char **input_names(const Encoding *encoding)
{
    char **names = NEW(char *, encoding->inputs);
    for (int i = 0; i < encoding->inputs; i++) {
        Bytes name = {0};
        encoding_input_name(encoding, i, &name);
        names[i] = name.data;
    }
    return names;
}

static void draw_importance(Svg *svg, const Model *model)
{
    const Encoding *encoding = model->encoding;
    double *shares = NEW(double, encoding->columns), total = 0;
    Bar *bars = NEW(Bar, encoding->columns);
    int count = 0;
    model->kind->importance(model->body, encoding, shares);
    /* In a model of format 1, even auto's importance is from training. */
    bytes_printf(&svg->caption, "%s ",
                 encoding->scaled_features ? "Use in training: each column's share."
                                           : model->kind->importance_meaning);
    for (int column = 0; column < encoding->columns; column++)
        if (encoding->sources[column].role == ROLE_INPUT) {
            bars[count] = (Bar){encoding->names.texts[column], .value = fmax(shares[column], 0)};
            total += bars[count++].value;
        }
    for (int i = 0; total > 0 && i < count; i++)
        bars[i].value *= 100 / total;
    bars_sort(bars, count);
    bytes_printf(&svg->title, "Importance of the columns: %s", model->kind->name);
    bars_draw(svg, bars, count, "importance (%)", 1);
    free(shares);
    free(bars);
}

/* An indicator's two values are 2 apart. */
static double coefficient(const Linear *linear, const Encoding *encoding, int output, int input)
{
    double step = input_is_numeric(encoding, input) ? 1 : 2;
    return step * linear_coefficient(linear, output, input) *
           (encoding->classifies ? 1 : encoding->output_scales[output].spread);
}

/* A row for each of the leading inputs, with a marker for each class. */
static void draw_class_coefficients(Svg *svg, const Linear *linear, const Subject *subject,
                                    const Bar *bars, const Encoding *encoding)
{
    int shown = MIN(encoding->inputs, BAR_LIMIT),
        classes = MIN(encoding->outputs, DOTTED_CLASS_LIMIT);
    char *names[BAR_LIMIT];
    Point points[DOTTED_CLASS_LIMIT][BAR_LIMIT];
    Series series[DOTTED_CLASS_LIMIT];
    for (int i = 0; i < shown; i++) {
        int input = 0;
        while (subject->inputs[input] != bars[i].name)
            input++;
        names[i] = subject->inputs[input];
        for (int c = 0; c < classes; c++)
            points[c][i] = (Point){coefficient(linear, encoding, c, input), i};
    }
    for (int c = 0; c < classes; c++)
        series[c] = (Series){subject->outputs[c], c, SERIES_DOTS, points[c], shown};
    chart_draw(svg, (Chart){{.title = "log odds"}, .names = names, .name_count = shown}, series,
               classes);
    if (shown < encoding->inputs || classes < encoding->outputs)
        bytes_printf(&svg->caption, "Shown: %d of %d inputs, and %d of %d classes. ", shown,
                     encoding->inputs, classes, encoding->outputs);
}

/* Of several numeric targets, the first. */
static void draw_coefficients(Svg *svg, const Linear *linear, const Subject *subject,
                              const Encoding *encoding)
{
    int first = encoding->classifies && encoding->outputs == 2;
    int end = encoding->classifies ? encoding->outputs : 1;
    Bar *bars = NEW(Bar, encoding->inputs);
    for (int i = 0; i < encoding->inputs; i++) {
        bars[i].name = subject->inputs[i];
        for (int output = first; output < end; output++) {
            double value = coefficient(linear, encoding, output, i);
            bars[i].value = fabs(value) > fabs(bars[i].value) ? value : bars[i].value;
        }
    }
    bars_sort(bars, encoding->inputs);
    bytes_puts(&svg->title, "Coefficients of the linear model");
    bytes_puts(&svg->caption,
               "A coefficient is what a category adds, or about a standard deviation of a number, "
               "the other inputs staying as they are. The penalty draws it towards 0. ");
    Bytes title = {0};
    bytes_printf(&title, subject->scale ? "change in %s" : "log odds of %s",
                 subject->outputs[first]);
    if (end - first > 1)
        draw_class_coefficients(svg, linear, subject, bars, encoding);
    else
        bars_draw(svg, bars, encoding->inputs, title.data, 0);
    bytes_free(&title);
    free(bars);
}

void picture_draw(Svg *svg, const Model *model, const Dataset *rows, const char *rows_name)
{
    const Encoding *encoding = model->encoding;
    const Net *net = network_of(model);
    bool is_map = picture_is_map(model);
    char **names = input_names(encoding);
    double *answers = is_map ? picture_answers(model, rows) : NULL;
    Subject subject = {names,
                       encoding->labels.texts,
                       target_name(encoding),
                       rows,
                       answers,
                       encoding->classifies ? NULL : encoding->output_scales,
                       rows_name};
    if (model->kind->picture == PICTURE_SOM)
        cells_draw(svg, model->body, &subject);
    else if (model->kind->picture == PICTURE_LINEAR)
        draw_coefficients(svg, model->body, &subject, encoding);
    else if (is_map)
        states_draw(svg, net, &subject);
    else if (net && net->shape.head != HEAD_ATTRACTOR)
        network_draw(svg, net, &subject);
    else if (model->kind->importance_meaning)
        draw_importance(svg, model);
    else
        fail("this model of the kind %s has no picture", model->kind->name);
    if (net && !is_map && is_scaled(encoding))
        bytes_puts(&svg->caption, "The weights apply to the inputs after scaling.");
    if (is_map && model->balance)
        bytes_puts(&svg->caption, "The shading is of the answers before -b balances them.");
    texts_free(names, encoding->inputs);
    free(answers);
}
