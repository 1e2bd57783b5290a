/* The definitions are those of sklearn.metrics. */
#include "exam/measures.h"

#include "base/doubles.h"
#include "base/memory.h"
#include "learn/permutation.h"

#include <math.h>
#include <stdio.h>

static double sum_of(const double *terms, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += terms[i];
    return sum;
}

static double accuracy(const Answers *answers, double *terms)
{
    int hits = 0;
    for (int r = 0; r < answers->rows; r++) {
        hits += answers->truths[r] == answers->predicted[r];
        terms[r] = 100.0 * (answers->truths[r] == answers->predicted[r]) / answers->rows;
    }
    return 100.0 * hits / answers->rows;
}

/* Precision and recall are means over the classes among the truths or the answers. */
static int classes_present(const ClassCount *counts, int classes)
{
    int present = 0;
    for (int c = 0; c < classes; c++)
        present += counts[c].truths || counts[c].answers;
    return present;
}

static double precision(const Answers *answers, double *terms)
{
    CLEAR(terms, answers->rows);
    ClassCount *counts = answers_count(answers);
    double sum = 0;
    for (int c = 0; c < answers->classes; c++)
        sum += counts[c].hits ? (double)counts[c].hits / (double)counts[c].answers : 0;
    double percent = 100 * sum / classes_present(counts, answers->classes);
    free(counts);
    return percent;
}

/* The recall of one class or, for -1, the mean of all. */
static double recall_of(const Answers *answers, int label, double *terms)
{
    ClassCount *counts = answers_count(answers);
    int classes = label < 0 ? classes_present(counts, answers->classes) : 1;
    for (int r = 0; r < answers->rows; r++) {
        int truth = (int)answers->truths[r];
        if (truth == answers->predicted[r] && (label < 0 || truth == label))
            terms[r] = 100 / ((double)counts[truth].truths * classes);
    }
    bool tested = label < 0 || counts[label].truths;
    free(counts);
    return tested ? sum_of(terms, answers->rows) : NAN;
}

static double recall(const Answers *answers, double *terms)
{
    return recall_of(answers, -1, terms);
}

static double sensitivity(const Answers *answers, double *terms)
{
    return answers->classes == 2 ? recall_of(answers, answers->rarer, terms) : NAN;
}

static double specificity(const Answers *answers, double *terms)
{
    return answers->classes == 2 ? recall_of(answers, !answers->rarer, terms) : NAN;
}

/*
 * The share of pairs of a row of the class and another row that are in the right order, a tie
 * counting half. A row's term is the share of all pairs that it is in and that are right (DeLong).
 */
static double class_auc(const Answers *answers, int label, double members, double weight,
                        double *terms)
{
    Ranked *ranked = answers_rank(answers, label);
    double pair = weight / (members * (answers->rows - members)), right = 0, below[2] = {0, 0};
    for (int first = 0, end = 0; first < answers->rows; first = end) {
        double tied[2] = {0, 0};
        do
            tied[answers->truths[ranked[end++].row] == label]++;
        while (end < answers->rows && ranked[end].probability == ranked[first].probability);
        double pairs[2] = {members - below[1] - tied[1] / 2, below[0] + tied[0] / 2};
        for (int i = first; i < end; i++)
            terms[ranked[i].row] += pair * pairs[answers->truths[ranked[i].row] == label];
        right += tied[1] * pairs[1];
        below[0] += tied[0];
        below[1] += tied[1];
    }
    free(ranked);
    return pair * right;
}

static double auc(const Answers *answers, double *terms)
{
    ClassCount *counts = answers_count(answers);
    int tested = 0;
    for (int c = 0; c < answers->classes; c++)
        tested += counts[c].truths > 0;
    double sum = answers->probabilities && tested > 1 ? 0 : NAN;
    for (int c = 0; c < answers->classes && !isnan(sum); c++)
        if (counts[c].truths)
            sum += class_auc(answers, c, (double)counts[c].truths, 1.0 / tested, terms);
    free(counts);
    return sum;
}

static double logloss(const Answers *answers, double *terms)
{
    if (!answers->probabilities)
        return NAN;
    for (int r = 0; r < answers->rows; r++) {
        double probability = row_probabilities(answers, r)[(int)answers->truths[r]];
        terms[r] = -log(fmax(probability, LEAST_PROBABILITY)) / answers->rows;
    }
    return sum_of(terms, answers->rows);
}

static double mae(const Answers *answers, double *terms)
{
    for (int r = 0; r < answers->rows; r++)
        terms[r] = fabs(answers->predicted[r] - answers->truths[r]) / answers->rows;
    return sum_of(terms, answers->rows);
}

/* Errors are squared in units of their mean size, so that none overflows or vanishes. */
static double rmse(const Answers *answers, double *terms)
{
    double unit = mae(answers, terms);
    if (unit == 0)
        return 0;
    for (int r = 0; r < answers->rows; r++)
        terms[r] = terms[r] / unit * (terms[r] / unit) * answers->rows;
    double root = sqrt(sum_of(terms, answers->rows));
    for (int r = 0; r < answers->rows; r++)
        terms[r] *= unit / (2 * root);
    return unit * root;
}

static double r2(const Answers *answers, double *terms)
{
    Answers by_mean = *answers;
    by_mean.predicted = NEW(double, answers->rows);
    double mean = mean_of(answers->truths, answers->rows);
    bool varied = false;
    for (int r = 0; r < answers->rows; r++) {
        by_mean.predicted[r] = mean;
        varied |= answers->truths[r] != answers->truths[0];
    }
    double ratio = rmse(answers, terms) / rmse(&by_mean, terms);
    free(by_mean.predicted);
    CLEAR(terms, answers->rows);
    return varied ? 1 - ratio * ratio : NAN;
}

const MeasureInfo measures[MEASURE_COUNT] = {
    [MEASURE_ACCURACY] = {"accuracy", "accuracy", .perfect = 100, .decimals = 2, .score = accuracy},
    [MEASURE_RECALL] = {"recall", "recall", .by_class = true, .perfect = 100, .decimals = 2,
                        .score = recall},
    [MEASURE_AUC] = {"auc", "AUC", .by_class = true, .perfect = 1, .decimals = 4, .score = auc},
    [MEASURE_LOGLOSS] = {"logloss", "log loss", .decimals = 4, .score = logloss},
    [MEASURE_RMSE] = {"rmse", "RMSE", .numeric = true, .score = rmse},
    [MEASURE_MAE] = {"mae", "MAE", .numeric = true, .score = mae},
    [MEASURE_R2] = {"r2", "R2", .numeric = true, .perfect = 1, .decimals = 4, .score = r2},
    [MEASURE_PRECISION] = {"precision", "precision", .perfect = 100, .decimals = 2,
                           .score = precision},
    [MEASURE_SENSITIVITY] = {"sensitivity", "sensitivity", .by_class = true, .perfect = 100,
                             .decimals = 2, .score = sensitivity},
    [MEASURE_SPECIFICITY] = {"specificity", "specificity", .by_class = true, .perfect = 100,
                             .decimals = 2, .score = specificity},
};

double measure_score(Measure measure, const Answers *answers, double *terms)
{
    double *own = NEW(double, answers->rows);
    bool suits = answers->rows > 0 && measures[measure].numeric == !answers->classes;
    double score = suits ? measures[measure].score(answers, own) : NAN;
    if (terms)
        COPY(terms, own, answers->rows);
    free(own);
    return score;
}

Figure measure_figure(Measure measure, double score)
{
    Figure figure = {"NA"};
    int decimals = measures[measure].decimals;
    if (decimals && fabs(score) < 1e9)
        snprintf(figure.text, sizeof figure.text, "%.*f", decimals, score);
    else if (!isnan(score))
        snprintf(figure.text, sizeof figure.text, "%.6g", score);
    return figure;
}

Figure measure_rounded(Measure measure, double score)
{
    Figure figure = measure_figure(measure, score);
    if (!measures[measure].decimals && score > 0 && score < 1e9)
        snprintf(figure.text, sizeof figure.text, score < 999 ? "%#.4g" : "%.0f", score);
    return figure;
}
