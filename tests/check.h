/* The unit tests' harness: main calls RUN for each test, which prints a line for tests/run.sh. */
#ifndef BROOD_CHECK_H
#define BROOD_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#define RUN(test) check_run(test, #test)
#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define CHECK_NEAR(value, expected, margin)                                                        \
    check_near((double)(value), (double)(expected), (double)(margin), #value, __FILE__, __LINE__)

enum { CHECK_REPORT_LIMIT = 5 };

static int check_failures;

static inline void check_that(bool held, const char *text, const char *file, int line)
{
    if (!held && check_failures++ < CHECK_REPORT_LIMIT)
        printf("# %s:%d: not true: %s\n", file, line, text);
}

static inline void check_near(double value, double expected, double margin, const char *text,
                              const char *file, int line)
{
    if (!(fabs(value - expected) <= margin) && check_failures++ < CHECK_REPORT_LIMIT)
        printf("# %s:%d: %s is %.9g, not %.9g\n", file, line, text, value, expected);
}

static inline void check_run(void (*test)(void), const char *name)
{
    check_failures = 0;
    test();
    printf("%s %s\n", check_failures ? "FAIL" : "ok", name);
    fflush(stdout);
}

#endif
