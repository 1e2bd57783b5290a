/* The exam's findings as text. All need concluded results. */
#ifndef BROOD_EXAM_SCOREBOARD_H
#define BROOD_EXAM_SCOREBOARD_H

#include "exam/results.h"
#include "run/report.h"

/* Append a row for each entry. */
void scoreboard_write(Report *report, const Results *results);
/* Append comments on the best model, the floor and the verdicts. */
void scoreboard_remarks(Bytes *comments, const Results *results);
/* Append a row for each fitted entry and input column. */
void importance_write(Report *report, const Results *results);

/* Append a mean score, such as "AUC 0.7812 (95% interval 0.7260 to 0.8301)". */
void score_spell(Bytes *text, const Results *results, const Entry *entry, Measure measure);

#endif
