/* What the scores of overlapping splits say about new rows. */
#ifndef BROOD_EXAM_STATS_H
#define BROOD_EXAM_STATS_H

/* With count - 1 below; NaN for one value. */
double variance_of(const double *values, int count);

/* The chance that Student's t is further than this from 0. */
double student_tails(double t, int freedom);
/* The t that is exceeded with this chance, on either side. */
double student_critical(double tails, int freedom);

/*
 * A mean over splits, of a score or of the gap between two. The variance of one split's value is
 * estimated twice, and the greater counts: from the splits, which may agree by chance, and
 * from the test rows, which do not show how the models vary with their training rows.
 */
typedef struct {
    double mean;
    int splits;
    int units; /* the different rows or groups that the splits tested */
    double between, within;
    double overlap; /* test rows over training rows */
    double support; /* the independent rows or groups that one split's value rests on */
} Estimate;

/* Of the values, those that are NaN are passed over. Variances are from each split's test rows. */
Estimate estimate_of(const double *values, const double *variances, int count);
/* The independent cases that the mean is worth. */
double estimate_cases(const Estimate *estimate);
/* The two-sided p-value of a mean of 0, or NaN if there is too little to tell. */
double estimate_p(const Estimate *estimate);
/* Half of the width of a 95% interval, or NaN. */
double estimate_margin(const Estimate *estimate);

typedef struct {
    double low, high;
} Interval;

/* Wilson's 95% interval for a share, with this margin or, if that is 0, from so many cases. */
Interval share_interval(double share, double margin, double cases);

/* Correct p-values for their number by Holm's method. Those that are NaN do not count. */
void holm_correct(double *p, int count);

#endif
