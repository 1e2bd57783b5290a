/* When a chore such as a checkpoint is due: soon at first, then rarely, and never at much cost. */
#ifndef BROOD_PACE_H
#define BROOD_PACE_H

#include "base/common.h"

/* Seconds until the next time, given the process's age and how long the chore last took. */
static inline double pace_interval(double age, double cost)
{
    return MAX(CLAMP(age / 8, 0.25, 60), 50 * cost);
}

#endif
