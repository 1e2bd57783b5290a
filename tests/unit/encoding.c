/* Encodings, folds and held-back rows, on small tables that can be worked by hand. */
#include "encode/encoding.h"
#include "base/memory.h"
#include "csv/quote.h"
#include "encode/holdout.h"
#include "tests/check.h"

#include <string.h>

static LabelledTable table_of(const char *table, TableOptions options)
{
    Bytes text = {0};
    bytes_puts(&text, table);
    return labelled_parse(text, "table", &options);
}

/* A table, and its first rows as they are coded for training. */
typedef struct {
    LabelledTable labelled;
    Encoding *encoding;
    Dataset train;
} Fitted;

static Fitted fit_text(const char *table, int rows, TableOptions options)
{
    Fitted fitted = {.labelled = table_of(table, options)};
    fitted.encoding = encoding_fit(&fitted.labelled, NULL, rows, VIEW_BOTH, &fitted.train);
    return fitted;
}

static void fitted_free(Fitted *fitted)
{
    dataset_free(&fitted->train);
    encoding_free(fitted->encoding);
    labelled_free(&fitted->labelled);
}

static bool input_is_named(const Encoding *encoding, int input, const char *expected)
{
    Bytes name = {0};
    encoding_input_name(encoding, input, &name);
    bool same = strcmp(name.data, expected) == 0;
    bytes_free(&name);
    return same;
}

#define TRAINING "x,k,c,y\n0,1,b,p\n4,1,a,q\n0,1,b,p\n4,1,a,q\n"

static void two_values_are_symmetric_and_trees_see_the_cells(void)
{
    Fitted fitted = fit_text(TRAINING "?,2,z,p\n8,3,b,r\n1e9,3,b,r\n", 4, (TableOptions){0});
    Dataset data = encoding_apply(fitted.encoding, &fitted.labelled, NULL, 7);
    CHECK(data.inputs == 2 && data.features == 2 && data.outputs == 3);
    CHECK(input_is_named(fitted.encoding, 0, "x") && input_is_named(fitted.encoding, 1, "c=b"));
    CHECK(!input_is_numeric(fitted.encoding, 0) && feature_column(fitted.encoding, 1) == 2);
    CHECK(data.x[0] == -1 && data.x[1] == 1 && data.x[2] == 1 && data.x[3] == -1);
    CHECK(isnan(data.x[8]) && isnan(data.x[9]) && data.x[10] == 3 && data.x[12] == INPUT_BOUND);
    CHECK(data.cells[2] == 4 && data.cells[3] == 0 && isnan(data.cells[8]) &&
          data.cells[12] == 1e9);
    CHECK(data.labels[0] == 0 && data.labels[1] == 1 && data.labels[5] == 2);
    dataset_free(&data);
    fitted_free(&fitted);
}

static void a_missing_value_is_flagged_and_an_unseen_category_is_not(void)
{
    Fitted fitted = fit_text("x,c,y\n1.5,a,p\n,b,q\n2.5,,p\n4.5,c,q\n3.5,z,p\n", 4,
                             (TableOptions){.categorical = "c"});
    const Encoding *encoding = fitted.encoding;
    Dataset data = encoding_apply(encoding, &fitted.labelled, NULL, 5);
    CHECK(data.inputs == 6 && data.features == 5 && input_is_numeric(encoding, 0));
    CHECK(input_is_named(encoding, 1, "x (missing)") && input_is_named(encoding, 5, "c (missing)"));
    for (int r = 0; r < 5; r++)
        CHECK(data.x[6 * r + 1] == (r == 1 ? 0.125 : -0.125) &&
              data.x[6 * r + 5] == (r == 2 ? 0.125 : -0.125));
    dataset_free(&data);
    fitted_free(&fitted);
}

static void only_flags_that_tell_of_the_target_have_their_full_size(void)
{
    Bytes text = {0};
    bytes_puts(&text, "telling,idle,y\n");
    for (int r = 0; r < 60; r++)
        bytes_printf(&text, "%s,%s,%s\n",
                     r % 2   ? ""
                     : r % 4 ? "2"
                             : "3",
                     r % 3 ? r % 5 ? "2" : "3" : "", r % 2 ? "p" : "q");
    Fitted fitted = fit_text(text.data, 60, (TableOptions){0});
    Dataset data = encoding_apply(fitted.encoding, &fitted.labelled, NULL, 60);
    CHECK(data.inputs == 4 && data.x[1] == -1 && data.x[3] == 0.125);
    CHECK(fitted.train.x[1] == -1 && fitted.train.x[3] == 0.125);
    dataset_free(&data);
    fitted_free(&fitted);
    bytes_free(&text);
}

static void only_the_views_asked_for_are_built(void)
{
    LabelledTable labelled = table_of(TRAINING, (TableOptions){0});
    for (Views view = VIEW_INPUTS; view <= VIEW_FEATURES; view++) {
        Dataset train;
        Encoding *encoding = encoding_fit(&labelled, NULL, 4, view, &train);
        CHECK(!train.x == (view == VIEW_FEATURES) && !train.cells == (view == VIEW_INPUTS));
        CHECK(train.inputs + train.features == 2);
        dataset_free(&train);
        encoding_free(encoding);
    }
    labelled_free(&labelled);
}

static Bytes learned_text(const char *table, int rows)
{
    Fitted fitted = fit_text(table, rows, (TableOptions){0});
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    encoding_archive(&archive, fitted.encoding);
    fitted_free(&fitted);
    return text;
}

static void other_rows_do_not_change_an_encoding(void)
{
    Bytes one = learned_text(TRAINING "9,9,c,p\n", 4),
          other = learned_text(TRAINING "-5,9,a,q\n", 4);
    Bytes all = learned_text(TRAINING "9,9,c,p\n", 5);
    CHECK(strcmp(one.data, other.data) == 0 && strcmp(one.data, all.data) != 0);
    bytes_free(&one);
    bytes_free(&other);
    bytes_free(&all);
}

typedef enum {
    PLAIN,
    WILD_CELL,
    SENTINELS,
    LONG_TAIL,
    MOSTLY_ZERO,
    VAST,
    TINY,
    SHAPES
} ColumnShape;

static double shaped(ColumnShape shape, double z, int row)
{
    const double values[] = {
        [PLAIN] = z,
        [WILD_CELL] = row == 7 ? 1e10 : z,
        [SENTINELS] = row % 10 < 3 ? -999 : z,
        [LONG_TAIL] = exp(4 * z),
        [MOSTLY_ZERO] = row % 10 < 8 ? 0 : exp(3 * z),
        [VAST] = 1e299 * z,
        [TINY] = 1e-299 * z,
    };
    return values[shape];
}

/* The column's last input must tell its low ordinary values from its high ones. */
static void check_shape(ColumnShape shape, int rows)
{
    Rng rng = rng_seeded((uint64_t)rows);
    Bytes text = {0};
    bytes_puts(&text, "x,y\n");
    for (int r = 0; r < rows; r++) {
        double z = rng_normal(&rng);
        bytes_printf(&text, "%.9e,%s\n", shaped(shape, z, r), z < 0 ? "a" : "b");
    }
    Fitted fitted = fit_text(text.data, rows, (TableOptions){0});
    const Dataset *train = &fitted.train;
    double sums[2] = {0}, counts[2] = {0};
    CHECK(train->inputs == (shape == PLAIN || shape >= VAST ? 1 : 2));
    for (int r = 0; r < rows; r++) {
        float x = train->x[(r + 1) * train->inputs - 1];
        CHECK(fabsf(x) <= INPUT_BOUND);
        sums[train->labels[r]] += r % 10 >= 8 ? x : 0;
        counts[train->labels[r]] += r % 10 >= 8;
    }
    CHECK(sums[1] / counts[1] - sums[0] / counts[0] > 0.7);
    fitted_free(&fitted);
    bytes_free(&text);
}

static void no_shape_of_a_column_squeezes_its_ordinary_values(void)
{
    for (ColumnShape shape = PLAIN; shape < SHAPES; shape++) {
        check_shape(shape, 100);
        check_shape(shape, 5000);
    }
}

static void a_ramp_keeps_all_but_an_outlier_straight(void)
{
    double values[50];
    for (int i = 0; i < 50; i++)
        values[i] = i < 49 ? i : 1e6;
    Ramp ramp = ramp_learn(values, 50);
    double step = ramp_code(&ramp, 1) - ramp_code(&ramp, 0);
    CHECK(ramp.count == 3 && step > 0 && isnan(ramp_code(&ramp, NAN)));
    CHECK_NEAR(ramp_code(&ramp, 48) - ramp_code(&ramp, -10), 58 * step, 1e-12);
    CHECK(ramp_code(&ramp, 1e6) > ramp_code(&ramp, 48) && ramp_code(&ramp, 1e6) < 80 * step);
    free(ramp.knots);
}

/* 1000 rows of 200 shops. The class is the shop's, or else noise that a group's 2 rows share. */
static Fitted shops(int classes, bool noise)
{
    Rng rng = rng_seeded(3);
    Bytes text = {0};
    bytes_puts(&text, "pair,shop,y\n");
    for (int r = 0, label = 0; r < 1000; r++) {
        int shop = noise ? r / 10 : r % 200;
        label = !noise ? shop % classes : r % 2 ? label : rng_below(&rng, classes);
        bytes_printf(&text, "g%d,s%d,c%03d\n", r / 2, shop, label);
    }
    Fitted fitted = fit_text(text.data, 1000, (TableOptions){.group = "pair"});
    bytes_free(&text);
    return fitted;
}

static void many_categories_keep_their_signal_in_few_terms(void)
{
    Fitted two = shops(2, false), many = shops(100, false);
    CHECK(two.train.inputs == 1 && two.train.features == 1);
    Dataset later = encoding_apply(two.encoding, &two.labelled, NULL, 1000);
    for (int r = 0; r < 1000; r++) {
        float sign = two.train.labels[r] ? 1 : -1;
        CHECK(sign * two.train.x[r] >= 0 && sign * later.x[r] > 0.5);
    }
    dataset_free(&later);
    CHECK(many.train.inputs == STATISTIC_LIMIT && many.train.features == STATISTIC_LIMIT);
    /* Shops 0 and 100 share a class, and shop 1 has another. */
    const float *statistics = many.encoding->sources[1].statistics;
    const Words *names = &many.encoding->sources[1].categories;
    int twin = words_find(names, "s100", 4), other = words_find(names, "s1", 2), differences = 0;
    for (int k = 0; k < STATISTIC_LIMIT; k++) {
        CHECK(statistics[k] == statistics[twin * STATISTIC_LIMIT + k]);
        differences += statistics[k] != statistics[other * STATISTIC_LIMIT + k];
    }
    CHECK(differences > 0);
    fitted_free(&two);
    fitted_free(&many);
}

/* The share of rows whose class is the sign of their first feature. */
static double agreement(const Dataset *data)
{
    int agreeing = 0;
    for (ptrdiff_t r = 0; r < data->rows; r++)
        agreeing += (data->cells[r * data->features] > 0) == data->labels[r];
    return (double)agreeing / data->rows;
}

static void no_row_or_group_adds_to_its_own_statistic(void)
{
    Fitted fitted = shops(2, true);
    Dataset leaky = encoding_apply(fitted.encoding, &fitted.labelled, NULL, 1000);
    CHECK(fitted.encoding->feature_terms[0].type == TERM_STATISTIC);
    CHECK(agreement(&leaky) > 0.65);
    CHECK_NEAR(agreement(&fitted.train), 0.5, 0.06);
    dataset_free(&leaky);
    fitted_free(&fitted);
}

static void no_two_rows_are_coded_from_each_other(void)
{
    Bytes text = {0};
    bytes_puts(&text, "shop,y\n");
    for (int r = 0; r < 400; r++)
        bytes_printf(&text, "s%d,%s\n", r / 2, r % 3 ? "p" : "q");
    Fitted fitted = fit_text(text.data, 400, (TableOptions){.categorical = "shop", .group = "0"});
    int coded = 0;
    for (const float *x = fitted.train.x; x < fitted.train.x + 400; x += 2) {
        CHECK(x[0] == 0 || x[1] == 0);
        coded += x[0] != x[1];
    }
    CHECK(fitted.train.inputs == 1 && coded > 150);
    fitted_free(&fitted);
    bytes_free(&text);
}

/* 100 subjects with 10 rows each; rare is 1 in one row, and town has 500 values. */
static LabelledTable subjects(TableOptions options)
{
    Bytes text = {0};
    bytes_puts(&text, "id,rare,town,class\n");
    for (int r = 0; r < 1000; r++)
        bytes_printf(&text, "s%d_%d,%d,t%d,%d\n", r / 10, r % 10, r == 3, r % 500, r / 10 % 4);
    return labelled_parse(text, "table", &options);
}

static void folds_keep_groups_whole_and_classes_even(void)
{
    LabelledTable labelled = subjects((TableOptions){.group = "id:_"});
    Dataset data = {labelled.rows, .outputs = 4, .labels = labelled.labels,
                    .groups = labelled.groups};
    int32_t folds[1000], counts[5][4] = {{0}};
    Rng rng = rng_seeded(1);
    dataset_folds(&data, 5, &rng, folds);
    for (int r = 0; r < 1000; r++) {
        CHECK(folds[r] == folds[r - r % 10]);
        counts[folds[r]][labelled.labels[r]]++;
    }
    for (int i = 0; i < 20; i++)
        CHECK(counts[i / 4][i % 4] == 50);
    labelled_free(&labelled);
}

static void held_back_rows_are_whole_groups_of_own_rows(void)
{
    LabelledTable labelled = subjects((TableOptions){.group = "id:_"});
    labelled.own_rows = 505; /* as if the rest came from -A, with group 50 in both */
    Holdout holdout = holdout_choose(&labelled, 0, true);
    CHECK(holdout.held >= 60 && holdout.held <= 80 && holdout.held % 10 == 0);
    for (int i = 0; i < holdout.held; i++) {
        int row = holdout.order[labelled.rows - holdout.held + i];
        CHECK(row < 500 && row % 10 == i % 10);
    }
    free(holdout.order);
    labelled_free(&labelled);
}

static int held_of_parity(int rows)
{
    Bytes text = {0};
    for (int k = 0; k < rows; k++) {
        for (int bit = 0; bit < 7; bit++)
            bytes_printf(&text, "%d,", k >> bit & 1);
        bytes_printf(&text, "%d\n", __builtin_parity((unsigned)k));
    }
    LabelledTable labelled = labelled_parse(text, "table", &(TableOptions){0});
    Holdout holdout = holdout_choose(&labelled, 0, true);
    free(holdout.order);
    labelled_free(&labelled);
    return holdout.held;
}

static void small_tables_spare_no_row(void)
{
    CHECK(held_of_parity(128) == 19 && held_of_parity(40) == 0 && held_of_parity(126) == 18);
}

static bool is_written(const char *text, const char *field)
{
    Bytes line = {0};
    csv_append(&line, text);
    bool same = strcmp(line.data, field) == 0;
    bytes_free(&line);
    return same;
}

static void fields_are_quoted_and_never_formulas(void)
{
    CHECK(is_written("plain text", "plain text") && is_written("a,\"b\"", "\"a,\"\"b\"\"\""));
    CHECK(is_written("-1", "-1") && is_written("+2.5e-3", "+2.5e-3") && is_written("-", "-"));
    CHECK(is_written("=1+1", "'=1+1") && is_written("@x", "'@x") && is_written("-1+A1", "'-1+A1"));
    CHECK(strcmp(csv_unguarded("'=1"), "=1") == 0 && strcmp(csv_unguarded("'a"), "'a") == 0);
}

int main(void)
{
    RUN(two_values_are_symmetric_and_trees_see_the_cells);
    RUN(a_missing_value_is_flagged_and_an_unseen_category_is_not);
    RUN(only_flags_that_tell_of_the_target_have_their_full_size);
    RUN(only_the_views_asked_for_are_built);
    RUN(other_rows_do_not_change_an_encoding);
    RUN(no_shape_of_a_column_squeezes_its_ordinary_values);
    RUN(a_ramp_keeps_all_but_an_outlier_straight);
    RUN(many_categories_keep_their_signal_in_few_terms);
    RUN(no_row_or_group_adds_to_its_own_statistic);
    RUN(no_two_rows_are_coded_from_each_other);
    RUN(folds_keep_groups_whole_and_classes_even);
    RUN(held_back_rows_are_whole_groups_of_own_rows);
    RUN(small_tables_spare_no_row);
    RUN(fields_are_quoted_and_never_formulas);
    return 0;
}
