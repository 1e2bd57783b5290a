/* Learning an encoding from the training rows of a sample. */
#include "encode/encoding.h"

#include "base/fail.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Table *table;
    const int32_t *rows;
    int count;
} Training;

/* Of each column's values in the training rows, gaps apart. */
typedef struct {
    double *count, *mean, *squares, *low, *high;
} Moments;

typedef struct {
    const char *text;
    int rows;
} Category;

static const double *training_row(const Training *training, int i)
{
    return table_row(training->table, training->rows ? training->rows[i] : i);
}

static void add_values(const Moments *moments, const double *cells, int columns)
{
    for (int c = 0; c < columns; c++) {
        double value = cells[c];
        if (isnan(value))
            continue;
        moments->count[c]++;
        moments->mean[c] += value;
        moments->low[c] = MIN(moments->low[c], value);
        moments->high[c] = MAX(moments->high[c], value);
    }
}

static void add_squares(const Moments *moments, const double *cells, int columns)
{
    for (int c = 0; c < columns; c++) {
        double gap = cells[c] - moments->mean[c];
        moments->squares[c] += isnan(gap) ? 0 : gap * gap;
    }
}

/* One allocation, which starts at count. */
static Moments measure(const Training *training)
{
    int columns = training->table->columns;
    Moments moments = {.count = NEW(double, 5 * (size_t)columns)};
    moments.mean = moments.count + columns;
    moments.squares = moments.mean + columns;
    moments.low = moments.squares + columns;
    moments.high = moments.low + columns;
    for (int c = 0; c < columns; c++) {
        moments.low[c] = INFINITY;
        moments.high[c] = -INFINITY;
    }
    for (int i = 0; i < training->count; i++)
        add_values(&moments, training_row(training, i), columns);
    for (int c = 0; c < columns; c++)
        moments.mean[c] /= MAX(moments.count[c], 1);
    for (int i = 0; i < training->count; i++)
        add_squares(&moments, training_row(training, i), columns);
    return moments;
}

static double deviation(const Moments *moments, int column)
{
    return sqrt(moments->squares[column] / MAX(moments->count[column], 1));
}

/* Between dividing by the deviation, which blows up a rare value, and by half the range. */
static Scale input_scale(double mean, double deviation, double range)
{
    return (Scale){mean, sqrt(deviation * range / 2)};
}

static Scale checked(Scale scale, const Table *table, int column)
{
    if (!isfinite(scale.centre) || !isnormal(scale.spread))
        fail("%s: the numbers of column %d (%s) are too large or too small to scale: keep them "
             "between 1e-150 and 1e150",
             table->name, column + 1, table->names.texts[column]);
    return scale;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Category *)a)->text, ((const Category *)b)->text);
}

static int by_rows(const void *a, const void *b)
{
    int more = ((const Category *)b)->rows - ((const Category *)a)->rows;
    return more ? more : by_text(a, b);
}

/* The categories that get inputs, in an order that other rows cannot change. Returns how many. */
static int common_categories(const Training *training, int column, Category *found)
{
    const Words *all = &training->table->categories[column];
    for (int i = 0; i < training->count; i++)
        if (!isnan(training_row(training, i)[column]))
            found[(int)training_row(training, i)[column]].rows++;
    int count = 0, limit = category_limit(training->count);
    for (int k = 0; k < all->count; k++)
        if (found[k].rows > 0)
            found[count++] = (Category){all->texts[k], found[k].rows};
    if (count > limit) {
        qsort(found, (size_t)count, sizeof *found, by_rows);
        for (count = limit; count > 2 && found[count - 1].rows == 1;)
            count--;
    }
    qsort(found, (size_t)count, sizeof *found, by_text);
    return count;
}

static void add_input(Encoding *encoding, int column, Scale scale)
{
    int input = encoding->inputs++;
    if (input == INPUT_LIMIT)
        fail("the columns and their categories are past the limit of %d inputs", INPUT_LIMIT);
    if ((input & (input - 1)) == 0) {
        RESIZE(encoding->column_of, 2 * input + 1);
        RESIZE(encoding->input_scales, 2 * input + 1);
    }
    if (encoding->sources[column].width++ == 0)
        encoding->sources[column].first = input;
    encoding->column_of[input] = column;
    encoding->input_scales[input] = scale;
}

static void learn_categories(Encoding *encoding, const Training *training, int column)
{
    Source *source = &encoding->sources[column];
    Category *found = NEW(Category, training->table->categories[column].count);
    int count = common_categories(training, column, found);
    double rows = 0;
    for (int k = 0; k < count; k++) {
        words_add(&source->categories, found[k].text, strlen(found[k].text));
        rows += found[k].rows;
    }
    for (int k = source_unmarked(source); k < count; k++) {
        double share = found[k].rows / rows;
        add_input(encoding, column, input_scale(share, sqrt(share * (1 - share)), 1));
    }
    free(found);
}

/* A model needs an input even if none varies in its training rows. */
static void add_idle_input(Encoding *encoding, const Table *table)
{
    int column = 0;
    while (encoding->sources[column].role != ROLE_INPUT)
        column++;
    if (table->categories[column].count > 0)
        words_add(&encoding->sources[column].categories, "", 0);
    add_input(encoding, column, (Scale){0, 1e300});
}

static void learn_inputs(Encoding *encoding, const Training *training, const Moments *moments)
{
    const Table *table = training->table;
    for (int c = 0; c < table->columns; c++) {
        double range = moments->high[c] - moments->low[c];
        if (encoding->sources[c].role != ROLE_INPUT || !(range > 0))
            continue;
        if (table->categories[c].count > 0)
            learn_categories(encoding, training, c);
        else
            add_input(
                encoding, c,
                checked(input_scale(moments->mean[c], deviation(moments, c), range), table, c));
    }
    if (encoding->inputs == 0)
        add_idle_input(encoding, table);
}

static void learn_quantities(Encoding *encoding, const Table *table, const Moments *moments)
{
    for (int c = 0; c < table->columns; c++) {
        if (encoding->sources[c].role != ROLE_TARGET)
            continue;
        const char *name = table->names.texts[c];
        Scale scale = {moments->mean[c],
                       moments->high[c] > moments->low[c] ? deviation(moments, c) : 1};
        encoding->output_scales[words_add(&encoding->labels, name, strlen(name))] =
            checked(scale, table, c);
    }
}

Encoding *encoding_learn(const LabelledTable *labelled, const int32_t *rows, int count)
{
    const Table *table = &labelled->table;
    int targets = 0;
    for (int c = 0; c < table->columns; c++)
        targets += labelled->roles[c] == ROLE_TARGET;
    Encoding *encoding =
        encoding_new(table->columns, 0, labelled->labels ? labelled->classes.count : targets);
    encoding->headed = table->headed;
    encoding->classifies = labelled->labels != NULL;
    encoding->names = words_copy(&table->names);
    encoding->labels = words_copy(&labelled->classes);
    for (int c = 0; c < table->columns; c++)
        encoding->sources[c].role = labelled->roles[c];
    Training training = {table, rows, count};
    Moments moments = measure(&training);
    learn_inputs(encoding, &training, &moments);
    if (!encoding->classifies)
        learn_quantities(encoding, table, &moments);
    free(moments.count);
    return encoding;
}

Encoding *encoding_fit(const LabelledTable *labelled, const int32_t *rows, int count, Views views,
                       Dataset *train)
{
    (void)views;
    Encoding *encoding = encoding_learn(labelled, rows, count);
    *train = encoding_apply(encoding, labelled, rows, count);
    return encoding;
}
