#ifndef BROOD_CLOCK_H
#define BROOD_CLOCK_H

#include <time.h>

/* Wall time from an arbitrary start; it never runs backwards. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* For less than a second. A signal cuts it short. */
static inline void clock_sleep(double seconds)
{
    struct timespec span = {0, (long)(1e9 * seconds)};
    nanosleep(&span, NULL);
}

#endif
