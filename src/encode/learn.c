/* Choosing the terms of each column, from the training rows. See brood-encoding(7). */
#include "base/doubles.h"
#include "base/fail.h"
#include "base/memory.h"
#include "encode/code.h"
#include "encode/statistics.h"

#include <math.h>
#include <string.h>

/* The rows whose numbers are sorted: for the inputs, and for no more than the usual range. */
enum { SAMPLE = 1024, RANGE_SAMPLE = 128 };
/* No difference of two values within this size overflows. */
#define VALUE_LIMIT 1e300

/* Up to FEW categories get indicators alone. So do up to MANY as inputs, if they have the rows. */
enum { FEW = 16, MANY = 128, ROWS_EACH = 20 };
/* Beside statistics, the features have indicators for the commonest categories with these rows. */
enum { COMMONEST = 32, COMMON_ROWS = 10 };
#define COMMON_SHARE 0.005

typedef struct {
    double low, high; /* of the finite values */
    int missing, infinite;
} Extent;

typedef struct {
    Encoding *encoding;
    Views views;
    const Table *table;
    const int32_t *rows;
    int count;
    Extent *extents; /* of each column */
} Learner;

typedef struct {
    const char *text;
    int32_t rows, number;
} Category;

static Extent *measure_extents(const Table *table, const int32_t *rows, int count)
{
    Extent *extents = NEW(Extent, table->columns);
    for (int c = 0; c < table->columns; c++)
        extents[c] = (Extent){.low = INFINITY, .high = -INFINITY};
    for (int i = 0; i < count; i++) {
        const double *cells = chosen_row(table, rows, i);
        for (int c = 0; c < table->columns; c++) {
            if (isfinite(cells[c])) {
                extents[c].low = MIN(extents[c].low, cells[c]);
                extents[c].high = MAX(extents[c].high, cells[c]);
            } else {
                ++*(isnan(cells[c]) ? &extents[c].missing : &extents[c].infinite);
            }
        }
    }
    return extents;
}

static void push_term(Term **terms, int *count, Term term)
{
    if (*count == INPUT_LIMIT)
        fail("the columns and their categories are past the limit of %d inputs", INPUT_LIMIT);
    if ((*count & (*count - 1)) == 0)
        RESIZE(*terms, 2 * *count + 1);
    (*terms)[(*count)++] = term;
}

/* Add a term to those of these views that are being learned. */
static void add_term(const Learner *learner, Views views, Term term, Scale scale)
{
    Encoding *encoding = learner->encoding;
    encoding->sources[term.column].needed = true;
    if (views & learner->views & VIEW_FEATURES)
        push_term(&encoding->feature_terms, &encoding->features, term);
    if (!(views & learner->views & VIEW_INPUTS))
        return;
    int input = encoding->inputs;
    if ((input & (input - 1)) == 0)
        RESIZE(encoding->input_scales, 2 * input + 1);
    encoding->input_scales[input] = scale;
    push_term(&encoding->input_terms, &encoding->inputs, term);
}

/* Two values are 2 apart: at -1 and 1, unless one is so rare that their mean is far from 0. */
static Scale binary_scale(double low, double high, double share_of_high)
{
    double centre = fabs(share_of_high - 0.5) <= 0.25 ? 0.5 : share_of_high;
    return (Scale){low + (high - low) * centre, isnormal((high - low) / 2) ? (high - low) / 2 : 1};
}

static void add_missing_flag(const Learner *learner, Views views, int column)
{
    add_term(learner, views, (Term){column, 0, TERM_MISSING},
             binary_scale(0, 1, learner->encoding->sources[column].missing));
}

/* Finite values from rows throughout the table, sorted, with both extremes. Returns how many. */
static int sample_column(const Learner *learner, int column, double values[SAMPLE + 2])
{
    const Extent *extent = &learner->extents[column];
    int present = learner->count - extent->missing - extent->infinite, count = 0;
    int most = learner->views & VIEW_INPUTS ? SAMPLE : RANGE_SAMPLE;
    double stride = MAX((double)present / most, 1);
    Rng rng = rng_seeded(0);
    for (int i = 0; i * stride < learner->count && count < most; i++) {
        /* A stride alone could keep step with a pattern in the rows. */
        int row = (int)(stride > 1 ? (i + (double)rng_unit(&rng)) * stride : i);
        double value =
            chosen_row(learner->table, learner->rows, MIN(row, learner->count - 1))[column];
        if (isfinite(value))
            values[count++] = value;
    }
    if (stride > 1 || count == 0) {
        values[count++] = present > 0 ? extent->low : 0;
        values[count++] = present > 0 ? extent->high : 0;
    }
    for (int i = 0; i < count; i++)
        values[i] = CLAMP(values[i], -VALUE_LIMIT, VALUE_LIMIT);
    doubles_sort(values, count);
    return count;
}

static void learn_numbers(const Learner *learner, int column)
{
    Source *source = &learner->encoding->sources[column];
    double values[SAMPLE + 2];
    int count = sample_column(learner, column, values), lows = 1;
    source->low = values[count / 100];
    source->high = values[count - 1 - count / 100];
    while (lows < count && values[lows] == values[0])
        lows++;
    if (lows < count && values[lows] == values[count - 1]) {
        add_term(learner, VIEW_BOTH, (Term){column, 0, TERM_BINARY},
                 binary_scale(values[0], values[lows], 1 - (double)lows / count));
        return;
    }
    /* The straight term stays beside a ramp: it keeps linear effects, and marks what is far out. */
    add_term(learner, VIEW_BOTH, (Term){column, 0, TERM_NUMBER}, scale_learn(values, count));
    if (learner->views & VIEW_INPUTS)
        source->ramp = ramp_learn(values, count);
    if (source->ramp.count == 0)
        return;
    for (int i = 0; i < count; i++)
        values[i] = ramp_code(&source->ramp, values[i]);
    add_term(learner, VIEW_INPUTS, (Term){column, 0, TERM_RAMP}, scale_learn(values, count));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Category *)a)->text, ((const Category *)b)->text);
}

static int by_rows(const void *a, const void *b)
{
    const Category *first = a, *second = b;
    return first->rows != second->rows ? second->rows - first->rows
                                       : first->number - second->number;
}

/* Number the training rows' categories, in an order that other rows cannot change. */
static Category *find_categories(const Learner *learner, int column)
{
    const Words *all = &learner->table->categories[column];
    Words *kept = &learner->encoding->sources[column].categories;
    Category *found = NEW(Category, all->count);
    for (int i = 0; i < learner->count; i++) {
        double cell = chosen_row(learner->table, learner->rows, i)[column];
        if (!isnan(cell))
            found[(int)cell].rows++;
    }
    int count = 0;
    for (int k = 0; k < all->count; k++)
        if (found[k].rows > 0)
            found[count++] = (Category){.text = all->texts[k], .rows = found[k].rows};
    qsort(found, (size_t)count, sizeof *found, by_text);
    for (int k = 0; k < count; k++)
        found[k].number = words_add(kept, found[k].text, strlen(found[k].text));
    return found;
}

static void add_statistics(const Learner *learner, Views views, int column)
{
    Source *source = &learner->encoding->sources[column];
    source->width = statistics_width(learner->encoding);
    source->statistics = NEW(float, (ptrdiff_t)source->categories.count * source->width);
    for (int k = 0; k < source->width; k++)
        add_term(learner, views, (Term){column, k, TERM_STATISTIC}, (Scale){0, 1});
}

static void learn_categories(const Learner *learner, int column)
{
    Category *found = find_categories(learner, column);
    int count = learner->encoding->sources[column].categories.count;
    double rows = learner->count - learner->extents[column].missing;
    if (count == 2)
        add_term(learner, VIEW_BOTH, (Term){column, 1, TERM_INDICATOR},
                 binary_scale(0, 1, found[1].rows / rows));
    bool marks_inputs = count <= FEW || (count <= MANY && rows >= ROWS_EACH * count);
    Views summarised = count <= FEW ? 0 : marks_inputs ? VIEW_FEATURES : VIEW_BOTH;
    if (summarised & learner->views)
        add_statistics(learner, summarised, column);
    qsort(found, (size_t)count, sizeof *found, by_rows);
    for (int k = 0; count > 2 && k < MIN(count, MANY); k++) {
        bool marks_features =
            count <= FEW ||
            (k < COMMONEST && found[k].rows >= MAX(COMMON_ROWS, COMMON_SHARE * rows));
        add_term(learner, (marks_inputs ? VIEW_INPUTS : 0) | (marks_features ? VIEW_FEATURES : 0),
                 (Term){column, found[k].number, TERM_INDICATOR}, (Scale){found[k].rows / rows, 1});
    }
    free(found);
}

static void learn_column(const Learner *learner, int column)
{
    const Extent *extent = &learner->extents[column];
    bool has_categories = format_has_categories(&learner->table->formats[column]);
    bool varies = extent->high > extent->low || extent->infinite > 0;
    learner->encoding->sources[column].missing = (double)extent->missing / learner->count;
    if (extent->missing == learner->count || (extent->missing == 0 && !varies))
        return;
    if (has_categories)
        learn_categories(learner, column);
    else if (varies)
        learn_numbers(learner, column);
    /* Trees see for themselves that a number is missing. */
    if (extent->missing > 0)
        add_missing_flag(learner, has_categories || !varies ? VIEW_BOTH : VIEW_INPUTS, column);
}

/* A model needs a term even if no column varies in its training rows. */
static void add_idle_term(const Learner *learner)
{
    int column = 0;
    while (learner->encoding->sources[column].role != ROLE_INPUT)
        column++;
    add_term(learner, VIEW_BOTH, (Term){column, 0, TERM_MISSING}, (Scale){0, VALUE_LIMIT});
}

/* The mean and the deviation: least squares are then the same in either unit. */
static void learn_target(const Learner *learner, int column)
{
    const char *name = learner->table->names.texts[column];
    double mean = 0, squares = 0;
    for (int i = 0; i < learner->count; i++)
        mean += chosen_row(learner->table, learner->rows, i)[column];
    mean /= learner->count;
    for (int i = 0; i < learner->count; i++) {
        double off = chosen_row(learner->table, learner->rows, i)[column] - mean;
        squares += off * off;
    }
    const Extent *extent = &learner->extents[column];
    Scale scale = {mean, extent->high > extent->low ? sqrt(squares / learner->count) : 1};
    if (!isfinite(scale.centre) || !isnormal(scale.spread))
        fail("%s: the numbers of column %d (%s) are too large or too small to scale: keep them "
             "between 1e-150 and 1e150",
             learner->table->name, column + 1, name);
    Encoding *encoding = learner->encoding;
    encoding->output_scales[words_add(&encoding->labels, name, strlen(name))] = scale;
}

static Encoding *start_encoding(const LabelledTable *labelled)
{
    const Table *table = &labelled->table;
    int targets = 0;
    for (int c = 0; c < table->columns; c++)
        targets += labelled->roles[c] == ROLE_TARGET;
    Words trained = labelled->classes;
    trained.count -= labelled->untrained;
    Encoding *encoding =
        encoding_new(table->columns, 0, 0, labelled->labels ? trained.count : targets);
    encoding->headed = table->headed;
    encoding->bound = INPUT_BOUND;
    encoding->classifies = labelled->labels != NULL;
    encoding->names = words_copy(&table->names);
    encoding->labels = words_copy(&trained);
    for (int c = 0; c < table->columns; c++)
        encoding->sources[c] = (Source){.role = labelled->roles[c], .format = table->formats[c]};
    return encoding;
}

Encoding *encoding_fit(const LabelledTable *labelled, const int32_t *rows, int count, Views views,
                       Dataset *train)
{
    const Table *table = &labelled->table;
    Encoding *encoding = start_encoding(labelled);
    Learner learner = {encoding, views, table, rows, count, measure_extents(table, rows, count)};
    for (int c = 0; c < table->columns; c++) {
        if (labelled->roles[c] == ROLE_INPUT)
            learn_column(&learner, c);
        else if (labelled->roles[c] == ROLE_TARGET && !encoding->classifies)
            learn_target(&learner, c);
    }
    if (encoding->inputs + encoding->features == 0)
        add_idle_term(&learner);
    free(learner.extents);
    *train = encoding_apply(encoding, labelled, rows, count);
    statistics_fit(encoding, table, rows, train);
    return encoding;
}
