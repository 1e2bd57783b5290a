#ifndef BROOD_SORT_H
#define BROOD_SORT_H

/* Into ascending order. None may be NaN. */
void doubles_sort(double *values, int count);

#endif
