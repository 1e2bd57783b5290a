#include "run/report.h"

#include "base/doubles.h"
#include "base/rng.h"
#include "run/runreport.h"
#include "tests/check.h"

#include <string.h>

static void columns_are_aligned(void)
{
    static const ReportColumn columns[] = {{"model", 7, true}, {"n", 3, false}, {"note", 9, true}};
    Report report = {0};
    report_columns(&report, columns, LENGTH(columns));
    report_cell(&report, "%s", "som");
    report_cell(&report, "%d", 12);
    report_cell(&report, "%s", "ok");
    CHECK(strcmp(report.text.data, "model     n note\nsom      12 ok\n") == 0);
    report_free(&report);
}

static void text_cannot_break_a_row_or_a_comment(void)
{
    static const ReportColumn columns[] = {{"a", 0, true}};
    Report report = {0};
    note(&report.text, "%s", "two\nlines");
    report_columns(&report, columns, LENGTH(columns));
    report_cell(&report, "%s", "# a\tb\n");
    CHECK(strcmp(report.text.data, "# two lines\na\n__a_b_\n") == 0);
    report_free(&report);
}

/* The bounds are the rates p with (rate - p)^2 = 1.96^2 p (1 - p) / runs. */
static void success_interval_solves_the_score_equation(void)
{
    for (int solved = 0; solved <= 20; solved++) {
        Estimate rate = success_rate(solved, 20);
        CHECK(rate.low < rate.high);
        CHECK_NEAR(pow(solved / 20.0 - rate.low, 2), 3.8415 * rate.low * (1 - rate.low) / 20, 1e-5);
        CHECK_NEAR(pow(solved / 20.0 - rate.high, 2), 3.8415 * rate.high * (1 - rate.high) / 20,
                   1e-5);
    }
}

static void expected_time_counts_failed_runs(void)
{
    double seconds[] = {1, 6, 2, 3};
    CHECK_NEAR(expected_time(seconds, (bool[]){true, false, true, false}, 4).value, 6, 0);
    Estimate none = expected_time(seconds, (bool[4]){false}, 4);
    CHECK(isinf(none.value) && isinf(none.high));
    CHECK_NEAR(exp(-12 / none.low), 0.025, 1e-9);
    CHECK_NEAR(median_of(seconds, 4), 2.5, 0);
    CHECK_NEAR(median_of(seconds, 3), 2, 0);
}

/* One event in a time T: the mean time between events is from T / 5.572 to T / 0.0253. */
static void one_success_has_the_interval_of_poisson(void)
{
    double seconds[20];
    for (int i = 0; i < LENGTH(seconds); i++)
        seconds[i] = 1;
    Estimate time = expected_time(seconds, (bool[LENGTH(seconds)]){true}, LENGTH(seconds));
    CHECK_NEAR(time.low, 20 / 5.5716, 1e-3);
    CHECK_NEAR(time.high, 20 / 0.025318, 0.1);
}

/* With exponential times of mean 1, the expected time is 1 wherever the budget cuts them. */
static double coverage(int runs, double budget)
{
    enum { TRIALS = 2000, MOST_RUNS = 100 };
    Rng rng = rng_seeded((uint64_t)runs);
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double seconds[MOST_RUNS];
        bool solved[MOST_RUNS];
        for (int i = 0; i < runs; i++) {
            seconds[i] = fmin(-log(1.0 - rng_unit(&rng)), budget);
            solved[i] = seconds[i] < budget;
        }
        Estimate time = expected_time(seconds, solved, runs);
        covered += time.low <= 1 && 1 <= time.high;
    }
    return (double)covered / TRIALS;
}

static void expected_time_interval_covers_the_truth(void)
{
    CHECK_NEAR(coverage(100, 100), 0.95, 0.015);
    CHECK_NEAR(coverage(100, 0.5), 0.96, 0.015);
    CHECK_NEAR(coverage(20, 100), 0.95, 0.025);
    CHECK(coverage(20, 0.1) > 0.94);
    CHECK(coverage(5, 1) > 0.9);
}

int main(void)
{
    RUN(columns_are_aligned);
    RUN(text_cannot_break_a_row_or_a_comment);
    RUN(success_interval_solves_the_score_equation);
    RUN(expected_time_counts_failed_runs);
    RUN(one_success_has_the_interval_of_poisson);
    RUN(expected_time_interval_covers_the_truth);
}
