/* The exam's statistics, against closed forms and printed tables. */
#include "tests/check.h"

#include "exam/stats.h"

static void student_matches_closed_forms(void)
{
    CHECK_NEAR(student_tails(1, 1), 0.5, 1e-12);
    CHECK_NEAR(student_tails(-3, 2), 1 - 3 / sqrt(11), 1e-12);
    CHECK_NEAR(student_tails(0, 7), 1, 1e-12);
    CHECK_NEAR(student_tails(INFINITY, 9), 0, 1e-12);
}

static void student_matches_critical_values(void)
{
    CHECK_NEAR(student_tails(3.182446, 3), 0.05, 1e-6);
    CHECK_NEAR(student_tails(2.776445, 4), 0.05, 1e-6);
    CHECK_NEAR(student_tails(2.262157, 9), 0.05, 1e-6);
    CHECK_NEAR(student_tails(3.249836, 9), 0.01, 1e-6);
    CHECK_NEAR(student_tails(1.983972, 100), 0.05, 1e-6);
}

/* The mean is 2 and the variance 1, so t = 2 / sqrt(1/3 + 1/4), with 2 degrees of freedom. */
static void corrected_test_by_hand(void)
{
    double t = 2 / sqrt(7.0 / 12);
    CHECK_NEAR(corrected_t_test((double[]){1, 2, 3}, 3, 0.25), 1 - t / sqrt(2 + t * t), 1e-12);
    CHECK_NEAR(corrected_t_test((double[]){0, 0, 0}, 3, 0.25), 1, 0);
    CHECK_NEAR(corrected_t_test((double[]){5, 5, 5}, 3, 0.25), 0, 1e-12);
    CHECK(isnan(corrected_t_test((double[]){5}, 1, 0.25)));
}

int main(void)
{
    RUN(student_matches_closed_forms);
    RUN(student_matches_critical_values);
    RUN(corrected_test_by_hand);
    return 0;
}
