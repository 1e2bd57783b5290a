/* Arrays of doubles. */
#ifndef BROOD_DOUBLES_H
#define BROOD_DOUBLES_H

/* Into ascending order. None may be NaN. */
void doubles_sort(double *values, int count);
double mean_of(const double *values, int count);
/* This sorts the values. */
double median_of(double *values, int count);

#endif
