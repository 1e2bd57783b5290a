#include "exam/figures.h"

#include "base/memory.h"
#include "learn/permutation.h"
#include "plot/chart.h"

#include <math.h>

enum { CURVE_LIMIT = 12, DOT_LIMIT = 200, BIN_LIMIT = 10, BIN_ROWS = 30 };
enum { LEVEL_LIMIT = 20, CATEGORY_LIMIT = 12, EFFECT_ROWS = 400, EFFECT_CLASSES = 4 };

Answers pooled_answers(const Results *results, const Entry *entry)
{
    const Answers *first = &entry->trials->answers[PART_TEST];
    int64_t rows = 0;
    for (int i = 0; i < results->splits; i++)
        rows += entry->trials[i].answers[PART_TEST].rows;
    Answers all = answers_new((int)MIN(rows, INT32_MAX), first->classes, first->probabilities);
    for (int i = 0, at = 0; at < all.rows; i++) {
        const Answers *part = &entry->trials[i].answers[PART_TEST];
        int count = MIN(part->rows, all.rows - at);
        COPY(all.truths + at, part->truths, count);
        COPY(all.predicted + at, part->predicted, count);
        if (all.probabilities)
            COPY(row_probabilities(&all, at), part->probabilities, (ptrdiff_t)count * all.classes);
        at += count;
    }
    return all;
}

static void finish_chart(Bytes *page, Svg *svg, Chart chart, Series *series, int count)
{
    chart_draw(svg, chart, series, count);
    svg_finish(svg, page);
    for (int s = 0; s < count; s++)
        free((void *)series[s].points);
}

void figure_splits(Bytes *page, const Results *results)
{
    Measure measure = results->protocol->measure;
    int models = results->entry_count, shown = MIN(results->splits, DOT_LIMIT);
    char **names = NEW(char *, models);
    Point *dots = NEW(Point, models * shown), *means = NEW(Point, models);
    Series series[] = {{.style = SERIES_DOTS, .points = dots},
                       {.style = SERIES_TICKS, .points = means}};
    for (int m = 0; m < models; m++) {
        const Entry *entry = &results->entries[m];
        names[m] = entry->name;
        for (int i = 0; i < shown; i++) {
            double score = entry->trials[i].scores[measure].value;
            if (!isnan(score))
                dots[series[0].count++] = (Point){score, m + 0.6 * ((i + 0.5) / shown - 0.5)};
        }
        if (!isnan(entry->means[measure]))
            means[series[1].count++] = (Point){entry->means[measure], m};
    }
    Svg svg = {0};
    bytes_printf(&svg.title, "Test %s on each split", measures[measure].title);
    bytes_puts(&svg.caption, "A dot is a split, and the bar is the mean. ");
    if (shown < results->splits)
        bytes_printf(&svg.caption, "The first %d of the %d splits have dots.", shown,
                     results->splits);
    Chart chart = {{.title = measures[measure].title}, .names = names, .name_count = models};
    finish_chart(page, &svg, chart, series, LENGTH(series));
    free(names);
}

/* It has no points unless some rows are of the class and some are not. */
static Series roc_curve(const Answers *answers, int label, const char *name, int colour)
{
    Ranked *ranked = answers_rank(answers, label);
    Point *points = NEW(Point, answers->rows + 1), found = {0, 0};
    int count = 1;
    for (int i = answers->rows - 1; i >= 0; i--) {
        *(answers->truths[ranked[i].row] == label ? &found.y : &found.x) += 1;
        if (i == 0 || ranked[i - 1].probability != ranked[i].probability)
            points[count++] = found;
    }
    free(ranked);
    count = found.x > 0 && found.y > 0 ? count : 0;
    for (int i = 0; i < count; i++)
        points[i] = (Point){points[i].x / found.x, points[i].y / found.y};
    return (Series){name, colour, SERIES_LINE, points, count};
}

/*
 * Rows in bins by their probability: its mean, and the share that have the class. The bins are of
 * one size, but wide ones are cut again.
 */
static Series calibration_curve(const Answers *answers, int label, const char *name, int colour)
{
    int64_t bins = CLAMP(answers->rows / BIN_ROWS, 2, BIN_LIMIT), rows = answers->rows;
    Ranked *ranked = answers_rank(answers, label);
    Point *points = NEW(Point, bins + BIN_LIMIT), sum = {0, 0};
    int count = 0;
    for (int64_t i = 0, first = 0; i < rows; i++) {
        sum.x += ranked[i].probability;
        sum.y += answers->truths[ranked[i].row] == label;
        bool wide = i + 1 - first >= BIN_ROWS && rows - i > BIN_ROWS &&
                    ranked[i].probability - ranked[first].probability > 1.0 / BIN_LIMIT;
        bool full = wide || (i + 1) * bins / rows > first * bins / rows;
        if (i + 1 < rows && (!full || ranked[i + 1].probability == ranked[i].probability))
            continue;
        points[count++] = (Point){sum.x / (double)(i + 1 - first), sum.y / (double)(i + 1 - first)};
        sum = (Point){0, 0};
        first = i + 1;
    }
    free(ranked);
    return (Series){name, colour, SERIES_MARKED_LINE, points, count};
}

typedef Series CurveOf(const Answers *answers, int label, const char *name, int colour);

static void draw_curves(Bytes *page, Svg *svg, Chart chart, const Results *results, CurveOf *curve)
{
    const Words *classes = &results->protocol->labelled.classes;
    int rarer = results->protocol->rarer, count = 0;
    Series series[CURVE_LIMIT];
    for (int m = 0; m < results->entry_count && count < CURVE_LIMIT; m++) {
        const Entry *entry = &results->entries[m];
        if (!entry->trials->answers[PART_TEST].probabilities ||
            (classes->count != 2 && entry != results->best))
            continue;
        Answers all = pooled_answers(results, entry);
        if (classes->count == 2)
            series[count++] = curve(&all, rarer, entry->name, m);
        for (; classes->count != 2 && count < MIN(classes->count, CURVE_LIMIT); count++)
            series[count] = curve(&all, count, classes->texts[count], count);
        answers_free(&all);
    }
    if (classes->count == 2)
        bytes_printf(&svg->caption, "The class is %s. ", classes->texts[rarer]);
    else
        bytes_printf(&svg->caption, "Each class against the rest, by %s. ", results->best->name);
    bytes_puts(&svg->caption, "The test rows of all splits are pooled. ");
    if (count < (classes->count == 2 ? results->entry_count : classes->count) &&
        count == CURVE_LIMIT)
        bytes_printf(&svg->caption, "Only the first %d curves are drawn.", CURVE_LIMIT);
    finish_chart(page, svg, chart, series, count);
}

void figure_roc(Bytes *page, const Results *results)
{
    Svg svg = {0};
    bytes_puts(&svg.title, "ROC curves");
    bytes_puts(&svg.caption, "What each threshold on the probability would find. Higher is better, "
                             "and the dashed line is chance. ");
    Chart chart = {
        {"1 \u2212 specificity", .high = 1}, {"sensitivity", .high = 1}, .diagonal = true};
    draw_curves(page, &svg, chart, results, roc_curve);
}

void figure_calibration(Bytes *page, const Results *results)
{
    Svg svg = {0};
    bytes_puts(&svg.title, "Calibration");
    bytes_puts(&svg.caption, "A marker is a bin of rows with like probabilities. On the dashed "
                             "line, these can be taken at face value. ");
    if (results->protocol->balanced)
        bytes_puts(&svg.caption, "Under -b they are meant not to be. ");
    Chart chart = {{"predicted probability", .high = 0.01},
                   {"observed share", .high = 0.01},
                   .diagonal = true};
    draw_curves(page, &svg, chart, results, calibration_curve);
}

void figure_predictions(Bytes *page, const Results *results, const Entry *entry)
{
    Answers all = pooled_answers(results, entry);
    Point *points = NEW(Point, all.rows);
    for (int r = 0; r < all.rows; r++)
        points[r] = (Point){all.truths[r], all.predicted[r]};
    Svg svg = {0};
    bytes_printf(&svg.title, "Predicted against true: %s", entry->name);
    bytes_puts(&svg.caption, "The test rows of all splits. ");
    predictions_draw(&svg, points, all.rows, target_title(&results->protocol->labelled));
    svg_finish(&svg, page);
    free(points);
    answers_free(&all);
}

void figure_importance(Bytes *page, const Results *results, const Entry *entry)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    int count;
    Importance *columns = results_importance(results, entry, &count);
    Bar *bars = NEW(Bar, count);
    for (int i = 0; i < count; i++)
        bars[i] =
            (Bar){labelled->table.names.texts[columns[i].column], columns[i].mean, columns[i].sd};
    Svg svg = {0};
    bytes_printf(&svg.title, "Permutation importance: %s", entry->name);
    bytes_puts(&svg.caption,
               "What the loss on test rows gains when a column is shuffled. A whisker "
               "is the standard deviation over the splits. ");
    bars_draw(&svg, bars, count, labelled->labels ? "gain in log loss" : "gain in RMSE",
              labelled->labels ? 4 : 0);
    svg_finish(&svg, page);
    free(bars);
    free(columns);
}

/* A value of a column, and a row that has it. */
typedef struct {
    double value;
    int32_t row, count;
} Level;

static int by_value(const void *first, const void *second)
{
    const Level *a = first, *b = second;
    return a->value == b->value ? a->row - b->row : a->value > b->value ? 1 : -1;
}

static int by_count(const void *first, const void *second)
{
    const Level *a = first, *b = second;
    return a->count == b->count ? by_value(a, b) : b->count - a->count;
}

/* The commonest categories, or quantiles from 2.5% to 97.5%, among the table's own rows. */
static int choose_levels(const LabelledTable *labelled, int column, Level levels[LEVEL_LIMIT])
{
    Level *all = NEW(Level, labelled->own_rows);
    int known = 0, count = 0;
    for (int r = 0; r < labelled->own_rows; r++)
        if (isfinite(table_row(&labelled->table, r)[column]))
            all[known++] = (Level){table_row(&labelled->table, r)[column], r, 1};
    qsort(all, (size_t)known, sizeof *all, by_value);
    for (int64_t q = 0; known > 0 && q < LEVEL_LIMIT; q++) {
        levels[count] = all[(2 * q + 1) * known / (2 * (int64_t)LEVEL_LIMIT)];
        count += count == 0 || levels[count].value != levels[count - 1].value;
    }
    bool categorical = labelled->table.categories[column].count > 0;
    if (categorical || count < 2) {
        count = 0;
        for (int i = 0; i < known; i++)
            if (count > 0 && all[i].value == all[count - 1].value)
                all[count - 1].count++;
            else
                all[count++] = all[i];
        qsort(all, (size_t)count, sizeof *all, by_count);
        COPY(levels, all, count = MIN(count, CATEGORY_LIMIT));
        qsort(levels, categorical ? 0 : (size_t)count, sizeof *levels, by_value);
    }
    free(all);
    return count;
}

/* Returns false if the levels are numbers. */
static bool name_levels(const Table *table, int column, const Level *levels, int count,
                        char **names)
{
    static char *const flags[] = {"no", "yes"};
    CellType type = table->formats[column].type;
    char *const *texts = type == CELLS_BOOLEANS || type == CELLS_TICKS ? flags
                         : table->categories[column].count ? table->categories[column].texts
                                                           : NULL;
    for (int l = 0; texts && l < count; l++)
        names[l] = texts[(int)levels[l].value];
    return texts;
}

/* Levels by outputs: the mean over some of the rows, each given that level. */
static double *mean_outputs(const Model *model, const LabelledTable *labelled, const int32_t *rows,
                            int count, int column, const Level *levels, int level_count)
{
    int32_t chosen[EFFECT_ROWS], donors[EFFECT_ROWS] = {0};
    int used = MIN(count, EFFECT_ROWS), width = model->encoding->outputs;
    for (int64_t i = 0; i < used; i++)
        chosen[i] = rows[i * count / used];
    Dataset data = encoding_apply(model->encoding, labelled, chosen, used);
    double *means = NEW(double, level_count *width);
    float *outputs = NEW(float, used *width);
    for (int l = 0; l < level_count; l++) {
        Dataset donor = encoding_apply(model->encoding, labelled, &levels[l].row, 1);
        column_transplant(&data, &donor, donors, column);
        model_predict(model, &data, outputs);
        for (int i = 0; i < used * width; i++)
            means[l * width + i % width] += (double)outputs[i] / used;
        dataset_free(&donor);
    }
    const Scale *scale = model->encoding->output_scales;
    for (int l = 0; !labelled->labels && l < level_count; l++)
        means[l] = scale->centre + scale->spread * means[l];
    free(outputs);
    dataset_free(&data);
    return means;
}

/* Of the outputs that are not taken yet, the one that the levels move most. */
static int most_moved(const double *means, int levels, int width, const Series *taken, int count)
{
    int best = 0;
    double most = -1;
    for (int output = 0; output < width; output++) {
        Axis range = {.low = HUGE_VAL, .high = -HUGE_VAL};
        for (int l = 0; l < levels; l++)
            axis_include(&range, means[l * width + output]);
        bool is_new = true;
        for (int s = 0; s < count; s++)
            is_new &= taken[s].colour != output;
        if (is_new && range.high - range.low > most) {
            most = range.high - range.low;
            best = output;
        }
    }
    return best;
}

void figure_effect(Bytes *page, const Results *results, const Model *model, const int32_t *rows,
                   int count, int column)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    const Table *table = &labelled->table;
    Level levels[LEVEL_LIMIT];
    int level_count = choose_levels(labelled, column, levels), width = model->encoding->outputs;
    if (level_count < 2)
        return;
    double *means = mean_outputs(model, labelled, rows, count, column, levels, level_count);
    char *names[LEVEL_LIMIT];
    bool named = name_levels(table, column, levels, level_count, names);
    Series series[EFFECT_CLASSES];
    int curves = width > 2 ? MIN(width, EFFECT_CLASSES) : 1;
    for (int s = 0; s < curves; s++) {
        int output = width == 2 ? results->protocol->rarer
                                : most_moved(means, level_count, width, series, s);
        Point *points = NEW(Point, level_count);
        for (int l = 0; l < level_count; l++)
            points[l] = named ? (Point){means[l * width + output], l}
                              : (Point){levels[l].value, means[l * width + output]};
        series[s] =
            (Series){width > 2 ? labelled->classes.texts[output] : NULL, width > 2 ? output : 0,
                     named ? SERIES_DOTS : SERIES_MARKED_LINE, points, level_count};
    }
    Bytes answer = {0};
    if (width == 2)
        bytes_printf(&answer, "probability of %s",
                     labelled->classes.texts[results->protocol->rarer]);
    else
        bytes_puts(&answer, labelled->labels ? "probability" : target_title(labelled));
    Axis across = {table->names.texts[column], .whole = table_is_whole(table, column),
                   .dated = table->formats[column].type == CELLS_DATES};
    Chart chart = {across, {.title = answer.data}, .names = NULL};
    if (named)
        chart = (Chart){{.title = answer.data}, .names = names, .name_count = level_count};
    Svg svg = {0};
    bytes_printf(&svg.title, "Effect of %s", table->names.texts[column]);
    finish_chart(page, &svg, chart, series, curves);
    bytes_free(&answer);
    free(means);
}
