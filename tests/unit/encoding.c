/* Encodings, folds and held-back rows, on small tables that can be worked by hand. */
#include "encode/encoding.h"
#include "base/memory.h"
#include "csv/quote.h"
#include "encode/holdout.h"
#include "tests/check.h"

#include <string.h>

static LabelledTable sample_of(const char *table, TableOptions options)
{
    Bytes text = {0};
    bytes_puts(&text, table);
    return labelled_parse(text, "table", &options);
}

static Bytes learned_text(const char *table, int rows)
{
    LabelledTable labelled = sample_of(table, (TableOptions){0});
    Encoding *encoding = encoding_learn(&labelled, NULL, rows);
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    encoding_archive(&archive, encoding);
    encoding_free(encoding);
    labelled_free(&labelled);
    return text;
}

#define TRAINING "x,k,c,y\n0,1,b,p\n4,1,a,q\n0,1,b,p\n4,1,a,q\n"

static void cells_are_coded_by_the_formula(void)
{
    LabelledTable labelled = sample_of(TRAINING "?,2,z,p\n8,3,b,r\n", (TableOptions){0});
    Encoding *encoding = encoding_learn(&labelled, NULL, 4);
    Dataset data = encoding_apply(encoding, &labelled, NULL, 6);
    CHECK(data.inputs == 2 && data.outputs == 3 && encoding->column_of[1] == 2);
    CHECK(strcmp(encoding_category(encoding, 1), "b") == 0 && !encoding_category(encoding, 0));
    CHECK(data.x[0] == -1 && data.x[1] == 1 && data.x[2] == 1 && data.x[3] == -1);
    CHECK(isnan(data.x[8]) && isnan(data.x[9]) && data.x[10] == 3);
    CHECK(data.labels[0] == 0 && data.labels[1] == 1 && data.labels[5] == 2);
    dataset_free(&data);
    encoding_free(encoding);
    labelled_free(&labelled);
}

static void other_rows_do_not_change_an_encoding(void)
{
    Bytes one = learned_text(TRAINING "9,9,c,p\n", 4),
          other = learned_text(TRAINING "-5,?,a,q\n", 4);
    Bytes all = learned_text(TRAINING "9,9,c,p\n", 5);
    CHECK(strcmp(one.data, other.data) == 0 && strcmp(one.data, all.data) != 0);
    bytes_free(&one);
    bytes_free(&other);
    bytes_free(&all);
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

static void rare_values_and_many_categories_stay_small(void)
{
    LabelledTable labelled = subjects((TableOptions){0});
    Encoding *encoding = encoding_learn(&labelled, NULL, labelled.rows);
    Dataset data = encoding_apply(encoding, &labelled, NULL, labelled.rows);
    CHECK(data.inputs == 1 + 256);
    CHECK_NEAR(data.x[3 * data.inputs], 0.999 / sqrt(sqrt(0.001 * 0.999) / 2), 1e-5);
    dataset_free(&data);
    encoding_free(encoding);
    labelled_free(&labelled);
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
    Holdout holdout = holdout_choose(&labelled);
    CHECK(holdout.count >= 60 && holdout.count <= 80 && holdout.count % 10 == 0);
    for (int i = 0; i < holdout.count; i++) {
        int row = holdout.order[labelled.rows - holdout.count + i];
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
    Holdout holdout = holdout_choose(&labelled);
    free(holdout.order);
    labelled_free(&labelled);
    return holdout.count;
}

static void truth_tables_and_small_ones_spare_no_row(void)
{
    CHECK(held_of_parity(128) == 0 && held_of_parity(40) == 0 && held_of_parity(126) == 18);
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
    RUN(cells_are_coded_by_the_formula);
    RUN(other_rows_do_not_change_an_encoding);
    RUN(rare_values_and_many_categories_stay_small);
    RUN(folds_keep_groups_whole_and_classes_even);
    RUN(held_back_rows_are_whole_groups_of_own_rows);
    RUN(truth_tables_and_small_ones_spare_no_row);
    RUN(fields_are_quoted_and_never_formulas);
    return 0;
}
