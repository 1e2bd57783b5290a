/* What several runs say together. The formulas are in brood-report(5). */
#ifndef BROOD_SUMMARY_H
#define BROOD_SUMMARY_H

#include "base/common.h"

/* With a 95% confidence interval. */
typedef struct {
    double value, low, high;
} Estimate;

/* The share of runs that succeed, with Wilson's interval. */
Estimate success_rate(int solved, int runs);
/* All runs' seconds over the number solved. If none is, only the lower bound is finite. */
Estimate expected_time(const double *seconds, const bool *solved, int runs);

#endif
