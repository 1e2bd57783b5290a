/* What an exam found: the scores of each model on each split, and what follows from them. */
#ifndef BROOD_EXAM_RESULTS_H
#define BROOD_EXAM_RESULTS_H

#include "exam/splits.h"
#include "model/model.h"

/* Confusion matrices are kept for up to this many classes. */
enum { CONFUSION_LIMIT = 256 };

/* A gap with a p-value below this is more than noise. */
#define SIGNIFICANCE 0.05

/* In percent; all but train are of the test rows. A figure that is not known is NaN. */
typedef struct {
    double train, test, precision, recall;
} Marks;

/* Test rows that have a class, that were given it, and both. */
typedef struct {
    int64_t truths, answers, hits;
} ClassCount;

typedef enum { VERDICT_BEST, VERDICT_TIED, VERDICT_WORSE, VERDICT_UNKNOWN } Verdict;

extern const char *const verdict_names[];

/* A model's line in the report. */
typedef struct {
    char *name;
    Marks *marks; /* of each split */
    double
        *sizes; /* of the splits' models, in parameters and in any order; NaN for outside answers */
    double *timings; /* of each split's fit, likewise */

    int32_t *answers;   /* splits by rows, where -1 is none; NULL unless they are kept */
    ClassCount *counts; /* of each class, over all splits */
    int64_t *confusion; /* truths by answers, over all splits; NULL past CONFUSION_LIMIT */

    /* Set by results_conclude. */
    Marks mean;
    double sd, parameters, seconds;
    double p; /* of the gap to the best; NaN for the best, and with one split */
    Verdict verdict;

    /* With -o, the model of the first split; its kind is NULL otherwise, and for outside answers.
     */
    Model first;
} Entry;

typedef struct {
    const LabelledTable *labelled; /* with the classes' names, and the comments on the table */
    const Splits *splits;
    Entry *entries;
    int entry_count;
    int best;       /* the entry with the highest mean test score */
    Entry majority; /* the floor: always the commonest class of the training rows */

    /* Set for the HTML report. */
    const char *title;  /* the table's name */
    Bytes command;      /* that repeats the exam */
    Bytes comments;     /* the text report's opening comments after the command, each after "# " */
    Dataset first_test; /* the first split's test rows, coded for the first models */
} Results;

/* Results with no entry yet, but the floor. */
Results results_new(const LabelledTable *labelled, const Splits *splits);
void results_free(Results *results);
/* Add an entry and return its number. */
int results_add(Results *results, const char *name);
/* Where the entry keeps its answers for a split. They start as -1. */
int32_t *results_answers(const Results *results, Entry *entry, int split);
/* Score an answer for each row of the sample, where -1 is none. Once for each entry and split. */
void results_mark(const Results *results, Entry *entry, int split, const int32_t *answers);
/* Average over the splits, and compare each entry with the best. */
void results_conclude(Results *results);

/* In percent, 0/0 counting as 0. */
double class_precision(ClassCount count);
double class_recall(ClassCount count);

#endif
