/* One model on one split: its fit, its scores, and what the exam's files need of it. */
#ifndef BROOD_EXAM_TRIAL_H
#define BROOD_EXAM_TRIAL_H

#include "exam/measures.h"
#include "exam/splits.h"
#include "model/spec.h"

/* What a trial keeps beside its scores. */
enum {
    KEEP_TRAIN = 1 << PART_TRAIN,
    KEEP_TEST = 1 << PART_TEST,
    KEEP_MODEL = 4, /* of the first split */
    KEEP_IMPORTANCE = 8,
    KEEP_ALL = 15
};

/* What all trials of an exam share. */
typedef struct {
    LabelledTable labelled;
    Splits splits;
    Measure measure; /* that ranks the models */
    int rarer;       /* of two classes */
    uint64_t seed;
    bool balanced;
    int keep;
} Protocol;

typedef struct {
    double value;    /* NaN if there is none */
    double variance; /* of the value, were the test rows drawn anew */
    double support;  /* the independent rows or groups that it rests on */
} Score;

/* It starts as {0}. */
typedef struct {
    bool done;
    int split;
    Score scores[MEASURE_COUNT];
    double train, parameters, seconds; /* NaN if they are not known */
    double *deviations; /* what each tested group adds to the score that ranks, beyond the mean */
    int units;          /* the number of those groups */

    /* These are empty unless they are kept. */
    Answers answers[2]; /* for each part */
    Bytes model;        /* the text of its file */
    double *importance; /* of each column: log loss, or RMSE in the target's units */
} Trial;

/* Fit a model to the split's training rows, and score it. */
Trial trial_run(const Protocol *protocol, const Spec *spec, int split);
/* A trial with the truths of both parts, and no answer yet. */
Trial trial_blank(const Protocol *protocol, int split, bool with_probabilities);
/* Score the answers, and drop those that are not kept. The training rows may have none. */
void trial_score(const Protocol *protocol, Trial *trial);
/* Write a trial of trial_run, or read one into a trial that has only its split. */
void trial_archive(Archive *archive, const Protocol *protocol, Trial *trial);
void trial_free(Trial *trial);

#endif
