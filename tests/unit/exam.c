/* The exam's measures, statistics and splits, against closed forms and printed tables. */
#include "tests/check.h"

#include "base/memory.h"
#include "exam/measures.h"
#include "exam/splits.h"
#include "exam/stats.h"

#include <string.h>

static void student_matches_closed_forms(void)
{
    CHECK_NEAR(student_tails(1, 1), 0.5, 1e-12);
    CHECK_NEAR(student_tails(-3, 2), 1 - 3 / sqrt(11), 1e-12);
    CHECK_NEAR(student_tails(0, 7), 1, 1e-12);
    CHECK_NEAR(student_tails(INFINITY, 9), 0, 1e-12);
}

static void student_matches_critical_values(void)
{
    CHECK_NEAR(student_critical(0.05, 1), 12.706205, 1e-5);
    CHECK_NEAR(student_critical(0.05, 3), 3.182446, 1e-5);
    CHECK_NEAR(student_critical(0.05, 4), 2.776445, 1e-5);
    CHECK_NEAR(student_critical(0.01, 9), 3.249836, 1e-5);
    CHECK_NEAR(student_critical(0.05, 100), 1.983972, 1e-5);
    CHECK_NEAR(student_critical(0.05, 100000000), 1.96, 2e-3);
}

static double p_of(const double *gaps, double within, int units)
{
    Estimate estimate = estimate_of(gaps, (double[]){within, within, within}, 3);
    estimate.overlap = 0.25;
    estimate.units = units;
    estimate.support = INFINITY;
    return estimate_p(&estimate);
}

/* The mean is 2 and the variance 1, so t = 2 / sqrt(1/3 + 1/4), with 2 degrees of freedom. */
static void corrected_test_by_hand(void)
{
    double t = 2 / sqrt(7.0 / 12);
    CHECK_NEAR(p_of((double[]){1, 2, 3}, 0, 100), 1 - t / sqrt(2 + t * t), 1e-12);
    CHECK_NEAR(p_of((double[]){1, 2, 3}, 0.5, 100), student_tails(t, 8), 1e-12);
    CHECK_NEAR(p_of((double[]){1, 2, 3}, 4, 100), student_tails(t / 2, 99), 1e-12);
    CHECK_NEAR(p_of((double[]){0, 0, 0}, 0, 100), 1, 0);
    CHECK_NEAR(p_of((double[]){5, 5, 5}, 25 * 12.0 / 7, 2), 0.5, 1e-12);
    CHECK_NEAR(p_of((double[]){NAN, 5, NAN}, 25, 2), 0.5, 1e-12);
    CHECK(isnan(p_of((double[]){NAN, NAN, NAN}, 1, 100)));
}

/* Five rows that all favour one model would have p = 1/16 in a sign test. */
static void agreement_is_not_certainty(void)
{
    Estimate estimate = {.mean = 100, .splits = 1, .units = 5, .between = NAN, .support = 5};
    CHECK_NEAR(estimate_p(&estimate), 1.0 / 16, 0.01);
}

static void holm_and_wilson_by_hand(void)
{
    double p[] = {0.04, NAN, 0.01, 0.03, 0.7};
    holm_correct(p, LENGTH(p));
    CHECK(isnan(p[1]));
    CHECK_NEAR(p[2], 0.04, 1e-12);
    CHECK_NEAR(p[3], 0.09, 1e-12);
    CHECK_NEAR(p[0], 0.09, 1e-12);
    CHECK_NEAR(p[4], 0.7, 1e-12);
    Interval of_ten = share_interval(0.8, 1.96 * sqrt(0.8 * 0.2 / 10), 1);
    CHECK_NEAR(of_ten.low, 0.4902, 1e-4);
    CHECK_NEAR(of_ten.high, 0.9433, 1e-4);
    CHECK_NEAR(share_interval(1, 0, 10).low, 0.7225, 1e-4);
}

/* Of the six pairs of a 1 and a 0, four are in order and one is tied. */
static void measures_of_classes_by_hand(void)
{
    Answers answers = {5,
                       2,
                       (double[]){0, 0, 0, 1, 1},
                       (double[]){0, 0, 1, 0, 1},
                       (float[]){1, 0, 0.75F, 0.25F, 0.25F, 0.75F, 0.75F, 0.25F, 0, 1},
                       1};
    CHECK_NEAR(measure_score(MEASURE_ACCURACY, &answers, NULL), 60, 1e-12);
    CHECK_NEAR(measure_score(MEASURE_AUC, &answers, NULL), 4.5 / 6, 1e-12);
    CHECK_NEAR(measure_score(MEASURE_SENSITIVITY, &answers, NULL), 50, 1e-12);
    CHECK_NEAR(measure_score(MEASURE_SPECIFICITY, &answers, NULL), 200.0 / 3, 1e-12);
    CHECK_NEAR(measure_score(MEASURE_LOGLOSS, &answers, NULL), -log(0.75 / 16) / 5, 1e-12);
    CHECK(isnan(measure_score(MEASURE_RMSE, &answers, NULL)));
    answers.truths[4] = 0;
    CHECK_NEAR(measure_score(MEASURE_LOGLOSS, &answers, NULL), -log(0.75e-6 / 16) / 5, 1e-12);
    answers.rows = 3;
    CHECK(isnan(measure_score(MEASURE_AUC, &answers, NULL)));
}

static void measures_of_numbers_by_hand(void)
{
    for (int power = -200; power <= 200; power += 200) {
        double u = pow(10, power);
        Answers answers = {3, 0, (double[]){0, 3 * u, 6 * u}, (double[]){u, 3 * u, 4 * u}, NULL, 0};
        CHECK_NEAR(measure_score(MEASURE_RMSE, &answers, NULL) / u, sqrt(5.0 / 3), 1e-12);
        CHECK_NEAR(measure_score(MEASURE_MAE, &answers, NULL) / u, 1, 1e-12);
        CHECK_NEAR(measure_score(MEASURE_R2, &answers, NULL), 1 - 5.0 / 18, 1e-12);
    }
}

enum { MOST_ROWS = 150, CLASSES = 5 };

static void check_proportions(const LabelledTable *labelled, const uint8_t *parts, double share)
{
    double surplus[CLASSES] = {0}, all = 0;
    for (int r = 0; r < labelled->rows; r++) {
        surplus[labelled->labels[r]] += (parts[r] == PART_TEST) - share;
        all += (parts[r] == PART_TEST) - share;
    }
    for (int c = 0; c < CLASSES; c++)
        CHECK(fabs(surplus[c]) < 1 - 1e-6);
    CHECK(fabs(all) < 1 - 1e-6);
}

static void check_turns(const LabelledTable *labelled, const Splits *splits, double share)
{
    int tests[MOST_ROWS] = {0};
    for (int split = 0; split < splits->count; split++) {
        const uint8_t *parts = split_parts(splits, split);
        int least = INT32_MAX, most = 0;
        for (int r = 0; r < labelled->rows; r++) {
            tests[r] += parts[r] == PART_TEST;
            least = MIN(least, tests[r]);
            most = MAX(most, tests[r]);
            if (labelled->groups && r > 0 && labelled->groups[r] == labelled->groups[r - 1])
                CHECK(parts[r] == parts[r - 1]);
        }
        CHECK(most - least <= 1);
        CHECK(memchr(parts, PART_TEST, (size_t)labelled->rows));
        CHECK(memchr(parts, PART_TRAIN, (size_t)labelled->rows));
        if (!labelled->groups)
            check_proportions(labelled, parts, share);
    }
}

static void splits_take_turns_and_keep_proportions(void)
{
    static const double shares[] = {0.2, 0.1, 0.3, 0.37, 0.5, 0.8, 1, 7};
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 400; trial++) {
        int32_t labels[MOST_ROWS], groups[MOST_ROWS], group = 0;
        int rows = 10 + rng_below(&rng, MOST_ROWS - 10);
        for (int r = 0; r < rows; r++) {
            labels[r] = rng_below(&rng, 1 + rng_below(&rng, CLASSES));
            groups[r] = group += r == 5 || (r > 0 && rng_below(&rng, 1 + trial % 20) == 0);
        }
        LabelledTable labelled = {.rows = rows,
                                  .own_rows = rows,
                                  .classes.count = CLASSES,
                                  .labels = labels,
                                  .groups = trial % 3 ? NULL : groups,
                                  .own_groups = group + 1};
        double share = shares[trial % LENGTH(shares)];
        Splits splits = splits_draw(&labelled, (SplitOptions){23, share, (uint64_t)trial, false});
        check_turns(&labelled, &splits, share < 1 ? share : share / rows);
        splits_free(&splits);
    }
}

static void a_few_small_splits_mix_the_classes(void)
{
    int32_t labels[1000];
    for (int r = 0; r < LENGTH(labels); r++)
        labels[r] = r % CLASSES;
    LabelledTable labelled = {
        .rows = 1000, .own_rows = 1000, .classes.count = CLASSES, .labels = labels};
    Splits splits = splits_draw(&labelled, (SplitOptions){50, 1, 1, false});
    int tests[CLASSES] = {0};
    for (int i = 0; i < splits.count * splits.rows; i++)
        tests[i % CLASSES] += splits.parts[i] == PART_TEST;
    for (int c = 0; c < CLASSES; c++)
        CHECK_NEAR(tests[c], 10, 2);
    splits_free(&splits);
}

int main(void)
{
    RUN(student_matches_closed_forms);
    RUN(student_matches_critical_values);
    RUN(corrected_test_by_hand);
    RUN(agreement_is_not_certainty);
    RUN(holm_and_wilson_by_hand);
    RUN(measures_of_classes_by_hand);
    RUN(measures_of_numbers_by_hand);
    RUN(splits_take_turns_and_keep_proportions);
    RUN(a_few_small_splits_mix_the_classes);
    return 0;
}
