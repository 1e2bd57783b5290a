/* Statistics of the scores over the splits. */
#ifndef BROOD_STATS_H
#define BROOD_STATS_H

/* With count - 1 below; NaN for one value. */
double variance_of(const double *values, int count);

/* The chance that Student's t is further than this from 0. */
double student_tails(double t, int freedom);
/*
 * The corrected resampled t-test of Nadeau and Bengio: the two-sided p-value of two models' gaps
 * on splits that overlap. The ratio is of test rows to training rows. NaN for one split.
 */
double corrected_t_test(const double *gaps, int count, double ratio);

#endif
