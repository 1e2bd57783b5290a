/* Properties that every table must have, on seeded tables with awkward columns. */
#include "base/memory.h"
#include "learn/kinds.h"
#include "tests/check.h"

enum { TRAIN = 200, TEST = 400, ROWS = TRAIN + TEST, COLUMNS = 3 };

static const char *const kinds[] = {"linear",    "forest",  "boost", "mlp", "deep",
                                    "replicant", "evolved", "som",   "auto"};

/* The target follows the sum of the first two columns, with some noise. */
static LabelledTable made_up(uint64_t seed, bool regression)
{
    Rng rng = rng_seeded(seed);
    Bytes text = {0};
    bytes_puts(&text, "a,b,c,y\n");
    for (int r = 0; r < ROWS; r++) {
        double a = rng_normal(&rng), b = rng_normal(&rng), c = rng_normal(&rng);
        double y = a + b + 0.3 * rng_normal(&rng);
        bytes_printf(&text, "%.3f,%.3f,%.3f,", a, b, c);
        if (regression)
            bytes_printf(&text, "%.3f\n", y);
        else
            bytes_puts(&text, y > 0 ? "high\n" : "low\n");
    }
    return labelled_parse(text, "table", &(TableOptions){0});
}

/* Train on the first rows. The caller frees the outputs for all rows, and the data. */
static float *answers(const char *kind, const LabelledTable *labelled, Dataset *data)
{
    Spec spec = spec_parse(kind);
    Dataset train;
    Model model = {spec.kind,
                   .encoding = encoding_fit(labelled, NULL, TRAIN, spec.kind->views, &train)};
    model.body = spec_fit(&spec, &train, rng_seeded(1));
    *data = encoding_apply(model.encoding, labelled, NULL, ROWS);
    float *outputs = NEW(float, ROWS * data->outputs);
    model_predict(&model, data, outputs);
    dataset_free(&train);
    model_free(&model);
    return outputs;
}

/* The share of test rows that are right, or about their R2. */
static double test_score(const char *kind, const LabelledTable *labelled)
{
    Dataset data;
    float *outputs = answers(kind, labelled, &data);
    double loss = 0;
    for (ptrdiff_t r = TRAIN; r < ROWS; r++)
        loss += data.labels ? likeliest_class(outputs + 2 * r, 2) != data.labels[r]
                            : pow(outputs[r] - data.values[r], 2);
    dataset_free(&data);
    free(outputs);
    return 1 - loss / TEST;
}

static double increasing(int transform, double value)
{
    const double values[] = {exp(8 * value),
                             value * value * value,
                             1e12 + value,
                             1e-200 * value,
                             value > 2 ? 1e10 * value : value,
                             atan(value)};
    return values[transform];
}

static void no_increasing_transform_changes_a_forest_on_its_training_rows(void)
{
    for (int round = 0; round < 12; round++) {
        LabelledTable labelled = made_up((uint64_t)round, round % 2);
        Dataset data[2];
        float *before = answers("forest", &labelled, &data[0]);
        for (int r = 0; r < ROWS; r++) {
            double *cell = &table_row(&labelled.table, r)[round % COLUMNS];
            *cell = increasing(round / 2, *cell);
        }
        float *after = answers("forest", &labelled, &data[1]);
        for (int i = 0; i < TRAIN * data[0].outputs; i++)
            CHECK(before[i] == after[i]);
        dataset_free(&data[0]);
        dataset_free(&data[1]);
        free(before);
        free(after);
        labelled_free(&labelled);
    }
}

/* Noise is twice the standard error of a difference of two scores near 0.9 on 400 rows. */
static void one_wild_cell_moves_no_score_by_more_than_noise(void)
{
    static const double wild[] = {1e10, -9999, 100, -1e300};
    for (int round = 0; round < 2 * LENGTH(kinds); round++) {
        LabelledTable labelled = made_up((uint64_t)round, round % 2);
        double before = test_score(kinds[round / 2], &labelled);
        table_row(&labelled.table, round)[round / 2 % 2] = wild[round % 3 + round % 2];
        double after = test_score(kinds[round / 2], &labelled);
        CHECK(before > 0.7);
        CHECK_NEAR(after, before, 0.04);
        labelled_free(&labelled);
    }
}

int main(void)
{
    RUN(no_increasing_transform_changes_a_forest_on_its_training_rows);
    RUN(one_wild_cell_moves_no_score_by_more_than_noise);
    return 0;
}
