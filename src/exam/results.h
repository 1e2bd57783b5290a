/* What an exam found: the trials of each model, and what follows from them. */
#ifndef BROOD_EXAM_RESULTS_H
#define BROOD_EXAM_RESULTS_H

#include "exam/stats.h"
#include "exam/trial.h"

enum { MODEL_LIMIT = 1000 };

/* A gap with a p-value below this is more than noise. */
#define SIGNIFICANCE 0.05

typedef enum { VERDICT_BEST, VERDICT_TIED, VERDICT_WORSE, VERDICT_UNKNOWN } Verdict;

/* A model's line in the report. A figure that is not known is NaN. */
typedef struct {
    char *name;
    Trial *trials; /* of each split; once concluded, of those that all models finished */

    /* Set by results_conclude. */
    double means[MEASURE_COUNT];
    double train, sd, parameters, seconds;
    double p; /* of the gap to the best */
    Verdict verdict;
} Entry;

typedef struct {
    const Protocol *protocol;
    Entry *entries;
    int entry_count;

    /* Set by results_conclude. */
    int splits; /* that all models finished; with none, the rest is not set */
    const Entry *best;
    Entry floor; /* one answer for all rows; it is "worse" if the best model beats it */
} Results;

/* Add an entry with no trial done, and return its number. */
int results_add(Results *results, const char *name);
void results_free(Results *results);

/* Average over the splits, and compare each entry and the floor with the best. */
void results_conclude(Results *results);
/* How much better one score is than another. */
double measure_lead(Measure measure, double score, double other);
/* The 95% interval of an entry's mean score; NaN if there is too little to tell. */
Interval results_interval(const Results *results, const Entry *entry, Measure measure);

typedef struct {
    int column;
    double mean, sd; /* over the splits */
} Importance;

/* Of each input column, greatest first, for an entry that has kept it. The caller frees them. */
Importance *results_importance(const Results *results, const Entry *entry, int *count);

/* The measures that a report shows between sd and params, and their count. */
const Measure *results_measures(const Results *results, int *count);

#endif
