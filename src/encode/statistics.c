#include "encode/statistics.h"

#include "base/memory.h"
#include "encode/code.h"

#include <math.h>

enum { FOLDS = 16, QUIETER = 8 };
/* The bounds of the smoothing: how many average rows are added to each category. */
#define LEAST_SMOOTHING 0.5
#define MOST_SMOOTHING 300.0

typedef struct {
    int rows, width;
    float *targets;  /* rows by width, less their mean */
    double variance; /* of one of them, on average */
    int32_t *fold_of_row;

    /* Of the column at hand. */
    int categories;
    int32_t *category_of_row; /* or -1 */
    double *counts, *sums;    /* of each category's rows, and of their targets */
} Tally;

int statistics_width(const Encoding *encoding)
{
    return encoding->classifies && encoding->outputs == 2 ? 1
                                                          : MIN(encoding->outputs, STATISTIC_LIMIT);
}

/* With too many classes for a statistic each, a class is known by 16 bits that no other has. */
static float target_part(const Dataset *train, int row, int part)
{
    if (train->values)
        return train->values[(ptrdiff_t)row * train->outputs + part];
    int label = train->labels[row];
    if (train->outputs > STATISTIC_LIMIT)
        return (float)((uint32_t)label * 0x9e37 >> part & 1);
    return label == part + (train->outputs == 2);
}

static Tally tally_new(const Dataset *train, int width)
{
    Tally tally = {.rows = train->rows,
                   .width = width,
                   .targets = NEW(float, (ptrdiff_t)train->rows *width),
                   .fold_of_row = NEW(int32_t, train->rows),
                   .category_of_row = NEW(int32_t, train->rows)};
    for (int k = 0; k < width; k++) {
        double mean = 0;
        for (int r = 0; r < train->rows; r++)
            mean += (double)target_part(train, r, k) / train->rows;
        for (int r = 0; r < train->rows; r++) {
            double target = target_part(train, r, k) - mean;
            tally.targets[(ptrdiff_t)r * width + k] = (float)target;
            tally.variance += target * target / train->rows / width;
        }
    }
    Rng rng = rng_seeded(0);
    dataset_folds(train, FOLDS, &rng, tally.fold_of_row);
    return tally;
}

/* Add the rows of the folds from first to last. */
static void add_folds(const Tally *tally, int first, int last)
{
    ptrdiff_t width = tally->width;
    for (int r = 0; r < tally->rows; r++) {
        int category = tally->category_of_row[r], fold = tally->fold_of_row[r];
        if (category < 0 || fold < first || fold > last)
            continue;
        tally->counts[category]++;
        for (int k = 0; k < width; k++)
            tally->sums[category * width + k] += tally->targets[r * width + k];
    }
}

/* Empirical Bayes: the variance within categories over that between them, as in ANOVA. */
static double choose_smoothing(const Tally *tally)
{
    double rows = 0, pairs = 0, explained = 0, categories = tally->categories;
    for (ptrdiff_t c = 0; c < tally->categories; c++) {
        rows += tally->counts[c];
        pairs += tally->counts[c] * tally->counts[c];
        for (const double *sum = tally->sums + c * tally->width;
             sum < tally->sums + (c + 1) * tally->width; sum++)
            explained += *sum * *sum / tally->counts[c] / tally->width;
    }
    double within = (rows * tally->variance - explained) / MAX(rows - categories, 1);
    double between = (explained - (categories - 1) * within) / (rows - pairs / rows);
    return between > 0 ? CLAMP(within / between, LEAST_SMOOTHING, MOST_SMOOTHING) : MOST_SMOOTHING;
}

static float smoothed(const Tally *tally, int category, int part, double smoothing)
{
    return category < 0 ? 0
                        : (float)(tally->sums[(ptrdiff_t)category * tally->width + part] /
                                  (tally->counts[category] + smoothing));
}

/*
 * Fill in the column's statistics, and each row's own in crossed, from the folds before its own.
 * If two rows were coded from each other, a model that validates one on the other would be misled.
 */
static void cross_fit(const Tally *tally, Source *source, float *crossed)
{
    ptrdiff_t width = tally->width;
    add_folds(tally, 0, FOLDS - 1);
    double smoothing = choose_smoothing(tally);
    for (int c = 0; c < tally->categories; c++)
        for (int k = 0; k < width; k++)
            source->statistics[c * width + k] = smoothed(tally, c, k, smoothing);
    CLEAR(tally->counts, tally->categories);
    CLEAR(tally->sums, tally->categories * width);
    for (int fold = 0; fold < FOLDS; fold++) {
        for (int r = 0; r < tally->rows; r++)
            for (int k = 0; tally->fold_of_row[r] == fold && k < width; k++)
                crossed[r * width + k] = smoothed(tally, tally->category_of_row[r], k, smoothing);
        add_folds(tally, fold, fold);
    }
}

/* Between the statistics' spread and the target's, so a column that says little stays small. */
static Scale choose_scale(const Tally *tally, const float *crossed)
{
    ptrdiff_t count = (ptrdiff_t)tally->rows * tally->width;
    double variance = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        variance += (double)crossed[i] * crossed[i] / (double)count;
    double spread = sqrt(sqrt(variance * tally->variance));
    return (Scale){0, isnormal(spread) ? spread : 1};
}

static void give_to_rows(Encoding *encoding, int column, const float *crossed, Scale scale,
                         Dataset *train)
{
    ptrdiff_t width = encoding->sources[column].width;
    for (int i = 0; i < encoding->inputs; i++) {
        Term term = encoding->input_terms[i];
        if (term.column != column || term.type != TERM_STATISTIC)
            continue;
        encoding->input_scales[i] = scale;
        for (ptrdiff_t r = 0; r < train->rows; r++)
            train->x[r * train->inputs + i] =
                code_scaled(crossed[r * width + term.key], scale, encoding->bound);
    }
    for (int i = 0; i < encoding->features; i++) {
        Term term = encoding->feature_terms[i];
        if (term.column != column || term.type != TERM_STATISTIC)
            continue;
        for (ptrdiff_t r = 0; r < train->rows; r++)
            train->cells[r * train->features + i] = crossed[r * width + term.key];
    }
}

static void fit_column(Encoding *encoding, int column, Tally *tally, Dataset *train)
{
    Source *source = &encoding->sources[column];
    float *crossed = NEW(float, (ptrdiff_t)tally->rows * tally->width);
    tally->categories = source->categories.count;
    tally->counts = NEW(double, tally->categories);
    tally->sums = NEW(double, (ptrdiff_t)tally->categories * tally->width);
    cross_fit(tally, source, crossed);
    give_to_rows(encoding, column, crossed, choose_scale(tally, crossed), train);
    FREE_ALL(tally->counts, tally->sums, crossed);
}

/* Whether the rows with an input above 0 differ in their targets by far more than chance. */
static bool tells_of_target(const Tally *tally, const Dataset *train, int input)
{
    double sums[STATISTIC_LIMIT] = {0}, marked = 0, squares = 0;
    for (ptrdiff_t r = 0; r < train->rows; r++) {
        if (train->x[r * train->inputs + input] <= 0)
            continue;
        marked++;
        for (int k = 0; k < tally->width; k++)
            sums[k] += tally->targets[r * tally->width + k];
    }
    for (int k = 0; k < tally->width; k++)
        squares += sums[k] * sums[k] / tally->width;
    double by_chance = tally->variance * marked * (1 - marked / train->rows);
    return squares > by_chance * (1 + 4 * sqrt(2.0 / tally->width));
}

/* Flags of values that are missing at random would swamp the distances between rows. */
static void quieten_flag(Encoding *encoding, int input, const Tally *tally, Dataset *train)
{
    if (tells_of_target(tally, train, input))
        return;
    encoding->input_scales[input].spread *= QUIETER;
    for (ptrdiff_t r = 0; r < train->rows; r++)
        train->x[r * train->inputs + input] /= QUIETER;
}

void statistics_fit(Encoding *encoding, const Table *table, const int32_t *rows, Dataset *train)
{
    bool needed = false;
    for (const Source *source = encoding->sources; source < encoding->sources + encoding->columns;
         source++)
        needed |= source->width > 0 || (source->missing > 0 && encoding->inputs > 0);
    if (!needed)
        return;
    Tally tally = tally_new(train, statistics_width(encoding));
    for (int i = 0; i < encoding->inputs; i++)
        if (encoding->input_terms[i].type == TERM_MISSING)
            quieten_flag(encoding, i, &tally, train);
    for (int c = 0; c < encoding->columns; c++) {
        if (encoding->sources[c].width == 0)
            continue;
        Lookup lookup = lookup_new(&table->categories[c], &encoding->sources[c].categories);
        for (int r = 0; r < train->rows; r++) {
            double category = lookup_cell(&lookup, chosen_row(table, rows, r)[c]);
            tally.category_of_row[r] = category >= 0 ? (int32_t)category : -1;
        }
        free(lookup.found);
        fit_column(encoding, c, &tally, train);
    }
    FREE_ALL(tally.targets, tally.fold_of_row, tally.category_of_row);
}
