/* What a model answered for some rows, beside the truth. */
#ifndef BROOD_EXAM_ANSWERS_H
#define BROOD_EXAM_ANSWERS_H

#include "model/model.h"

typedef struct {
    int rows, classes;    /* no classes for a numeric target */
    double *truths;       /* of each row: a class's number, or a value in the target's units */
    double *predicted;    /* likewise */
    float *probabilities; /* rows by classes, or NULL */
    int rarer;            /* of two classes, the one whose recall is the sensitivity */
} Answers;

/* The name of the target's column; of several, the first. */
const char *target_title(const LabelledTable *labelled);

/* Room for this many rows. */
Answers answers_new(int rows, int classes, bool with_probabilities);
/* The truths of these rows, and no answer: what is predicted is NaN. */
Answers answers_blank(const LabelledTable *labelled, const int32_t *rows, int count,
                      bool with_probabilities);
/* The same, answered by a model that was fitted to this table. */
Answers answers_of(const Model *model, const LabelledTable *labelled, const int32_t *rows,
                   int count, bool with_probabilities);
/* Answer so many rows, from the first on, with a model's outputs. */
void answers_take(Answers *answers, int first, int count, const Encoding *encoding,
                  const float *outputs);
void answers_free(Answers *answers);

static inline float *row_probabilities(const Answers *answers, int row)
{
    return answers->probabilities + (ptrdiff_t)row * answers->classes;
}

/* Rows that have a class, that were given it, and both. */
typedef struct {
    int64_t truths, answers, hits;
} ClassCount;

/* A count for each class. The caller frees them. */
ClassCount *answers_count(const Answers *answers);

typedef struct {
    float probability;
    int32_t row;
} Ranked;

/* The rows by their probability of a class, the least first. The caller frees them. */
Ranked *answers_rank(const Answers *answers, int label);

#endif
