#include "base/doubles.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void doubles_sort(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
}

double mean_of(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

double median_of(double *values, int count)
{
    doubles_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
