/* The exam's report as text. */
#ifndef BROOD_SCOREBOARD_H
#define BROOD_SCOREBOARD_H

#include "exam/results.h"
#include "run/report.h"

/* Append a row for each entry, and closing comments on the floor and the verdicts. */
void scoreboard_write(Report *report, const Results *results);

#endif
