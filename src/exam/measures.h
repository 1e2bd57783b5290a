/* How well a model answered some rows, for classes and for a numeric target. */
#ifndef BROOD_EXAM_MEASURES_H
#define BROOD_EXAM_MEASURES_H

#include "exam/answers.h"

/* The first six are those that models can be ranked by. */
typedef enum {
    MEASURE_ACCURACY,
    MEASURE_RECALL,
    MEASURE_AUC,
    MEASURE_LOGLOSS,
    MEASURE_RMSE,
    MEASURE_MAE,
    MEASURE_R2,
    MEASURE_PRECISION,
    MEASURE_SENSITIVITY,
    MEASURE_SPECIFICITY,
    MEASURE_COUNT
} Measure;

typedef struct {
    const char *name;  /* of its column, and for -m */
    const char *title; /* in a sentence */
    bool numeric;      /* it is for a numeric target */
    bool by_class;     /* it does not depend on how common the classes are */
    double perfect;    /* 100 for a percentage, 1, or 0 for a loss */
    int decimals;      /* to show; none are fixed for a value in the target's units */
    double (*score)(const Answers *answers, double *terms);
} MeasureInfo;

extern const MeasureInfo measures[MEASURE_COUNT];

/* The measure of a report's train and test. */
static inline Measure plain_measure(int classes)
{
    return classes ? MEASURE_ACCURACY : MEASURE_RMSE;
}

/*
 * The score, or NaN if these answers have none. Terms, unless NULL, get each row's part in it: the
 * score varies from sample to sample as their sum does. Precision and R2 leave them 0.
 */
double measure_score(Measure measure, const Answers *answers, double *terms);

typedef struct {
    char text[32];
} Figure;

/* A score as reports show it; NaN is "NA". */
Figure measure_figure(Measure measure, double score);
/* The same for reading, with about four digits of a value in the target's units. */
Figure measure_rounded(Measure measure, double score);

#endif
