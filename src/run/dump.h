#ifndef BROOD_DUMP_H
#define BROOD_DUMP_H

#include "run/problem.h"

/* Write the patterns as CSV, as the network sees them. NULL means standard output. */
void dump_patterns(const Problem *problem, const char *path);

#endif
