#include "exam/trial.h"

#include "base/memory.h"
#include "learn/fit.h"
#include "learn/permutation.h"

#include <math.h>

/* The truths of a part's rows and, given a model, its answers. */
static Answers answers_for(const Protocol *protocol, const Model *model, int split, Part part,
                           bool with_probabilities)
{
    int count;
    int32_t *rows = split_rows(&protocol->splits, split, part, &count);
    with_probabilities &= part == PART_TEST || protocol->keep & KEEP_TRAIN;
    Answers answers = model
                          ? answers_of(model, &protocol->labelled, rows, count, with_probabilities)
                          : answers_blank(&protocol->labelled, rows, count, with_probabilities);
    answers.rarer = protocol->rarer;
    free(rows);
    return answers;
}

Trial trial_blank(const Protocol *protocol, int split, bool with_probabilities)
{
    return (Trial){.split = split,
                   .parameters = NAN,
                   .seconds = NAN,
                   .answers = {answers_for(protocol, NULL, split, PART_TRAIN, with_probabilities),
                               answers_for(protocol, NULL, split, PART_TEST, with_probabilities)}};
}

static double *importance_on(const Protocol *protocol, const Model *model, int split, Rng rng)
{
    int count;
    int32_t *rows = split_rows(&protocol->splits, split, PART_TEST, &count);
    Dataset test = encoding_apply(model->encoding, &protocol->labelled, rows, count);
    double *gains = NEW(double, model->encoding->columns);
    /* Every column's shuffle answers whole rows, so the work grows as the square of their width. */
    int columns = model->encoding->columns;
    int most_rows = (int)CLAMP(5e8 / columns / columns, 100, 10000);
    permutation_importance(model, &test, most_rows, columns, rng, gains);
    for (int column = 0; !test.labels && column < columns; column++)
        gains[column] *= model->encoding->output_scales->spread;
    dataset_free(&test);
    free(rows);
    return gains;
}

/* A split's streams do not depend on the other models, and are apart from those that drew it. */
static Rng stream_of(const Protocol *protocol, uint64_t purpose, int split)
{
    return rng_branch(rng_branch(rng_seeded(protocol->seed), UINT64_MAX - purpose),
                      (uint64_t)split);
}

Trial trial_run(const Protocol *protocol, const Spec *spec, int split)
{
    int count;
    int32_t *rows = split_rows(&protocol->splits, split, PART_TRAIN, &count);
    Fit fit = fit_rows(spec, &protocol->labelled, rows, count, protocol->balanced,
                       stream_of(protocol, 0, split), team_solo());
    free(rows);
    const Model *model = &fit.model;
    Trial trial = {.split = split,
                   .seconds = fit.seconds,
                   .parameters = (double)model->kind->parameters(model->body)};
    for (Part part = PART_TRAIN; part <= PART_TEST; part++)
        trial.answers[part] = answers_for(protocol, model, split, part, true);
    trial_score(protocol, &trial);
    if (protocol->keep & KEEP_IMPORTANCE)
        trial.importance = importance_on(protocol, model, split, stream_of(protocol, 1, split));
    if (protocol->keep & KEEP_MODEL && split == 0)
        trial.model = model_text(model);
    fit_free(&fit);
    return trial;
}

/* The test rows, and the groups among which they are independent. */
typedef struct {
    const Answers *answers;
    ClassCount *counts;
    int32_t *unit_of_row;
    int units, classes; /* that are tested */
    double worth;       /* see worth_of */
} Sample;

/* The parts of groups that have one class, counted as if they were of one size (Kish). */
static double worth_of(const Sample *sample)
{
    const Answers *answers = sample->answers;
    if (sample->units == answers->rows)
        return answers->rows;
    double *sizes = NEW(double, sample->units), squares = 0;
    for (int c = 0; c < MAX(answers->classes, 1); c++) {
        CLEAR(sizes, sample->units);
        for (int r = 0; r < answers->rows; r++)
            if (!answers->classes || answers->truths[r] == c)
                squares += 2 * sizes[sample->unit_of_row[r]]++ + 1;
    }
    free(sizes);
    return (double)answers->rows * answers->rows / squares;
}

/* Among several classes, one of a single row has no mean: its row is set against half marks. */
static bool is_lone(const Sample *sample, int label)
{
    return sample->classes > 2 && sample->counts[label].truths == 1;
}

/*
 * Each group's sum of terms, taken from their class's mean or from that of all. The sum of the
 * squares of these is the cluster-robust variance of the score.
 */
static double *deviations_of(const Sample *sample, Measure measure, const double *terms)
{
    bool by_class = measures[measure].by_class;
    const Answers *answers = sample->answers;
    double *sums = NEW(double, answers->classes + 1), *deviations = NEW(double, sample->units);
    for (int r = 0; r < answers->rows; r++)
        sums[by_class ? (int)answers->truths[r] : 0] += terms[r];
    for (int r = 0; r < answers->rows; r++) {
        int stratum = by_class ? (int)answers->truths[r] : 0;
        double size = by_class ? (double)sample->counts[stratum].truths : answers->rows;
        double independent = fmax(fmin(size, sample->units), 2);
        deviations[sample->unit_of_row[r]] +=
            by_class && is_lone(sample, stratum)
                ? terms[r] - measures[measure].perfect / (2 * sample->classes)
                : (terms[r] - sums[stratum] / size) * sqrt(independent / (independent - 1));
    }
    free(sums);
    return deviations;
}

/* A mean over the classes leans on its rarest, but the less, the more classes there are. */
static double support_of(const Sample *sample, Measure measure)
{
    double rarest = HUGE_VAL;
    for (int c = 0; measures[measure].by_class && c < sample->answers->classes; c++) {
        bool counted = measure != MEASURE_SPECIFICITY || c != sample->answers->rarer;
        if (counted && sample->counts[c].truths && !is_lone(sample, c))
            rarest = fmin(rarest, (double)sample->counts[c].truths);
    }
    return fmin(sample->worth, rarest * MAX(sample->classes - 1, 1));
}

/* Imported answers may lack the added rows, which come last, or all. */
static double training_score(Answers train)
{
    int answered = 0;
    while (answered < train.rows && !isnan(train.predicted[answered]))
        answered++;
    train.rows = answered;
    return measure_score(plain_measure(train.classes), &train, NULL);
}

void trial_score(const Protocol *protocol, Trial *trial)
{
    const Answers *test = &trial->answers[PART_TEST];
    int rows;
    Sample sample = {test, answers_count(test),
                     .unit_of_row = split_rows(&protocol->splits, trial->split, PART_TEST, &rows)};
    trial->units = sample.units = rows_to_units(&protocol->labelled, sample.unit_of_row, rows);
    for (int c = 0; c < test->classes; c++)
        sample.classes += sample.counts[c].truths > 0;
    sample.worth = worth_of(&sample);
    double *terms = NEW(double, rows);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        Score *score = &trial->scores[measure];
        score->value = measure_score(measure, test, terms);
        if (isnan(score->value) && measure != protocol->measure)
            continue;
        double *deviations = deviations_of(&sample, measure, terms);
        for (int u = 0; u < sample.units; u++)
            score->variance += deviations[u] * deviations[u];
        score->support = support_of(&sample, measure);
        if (measure == protocol->measure)
            trial->deviations = deviations;
        else
            free(deviations);
    }
    trial->train = training_score(trial->answers[PART_TRAIN]);
    trial->done = true;
    for (Part part = PART_TRAIN; part <= PART_TEST; part++)
        if (!(protocol->keep & 1 << part))
            answers_free(&trial->answers[part]);
    FREE_ALL(terms, sample.counts, sample.unit_of_row);
}

static void doubles_archive(Archive *archive, void *values, size_t count)
{
    archive_words(archive, values, count * sizeof(double) / sizeof(uint32_t));
}

static void answers_archive(Archive *archive, Answers *answers)
{
    doubles_archive(archive, answers->predicted, (size_t)answers->rows);
    for (int r = 0; answers->classes && r < answers->rows; r++)
        if (!(answers->predicted[r] >= 0 && answers->predicted[r] < answers->classes))
            archive_fail(archive, "an answer is no class");
    if (answers->probabilities)
        archive_words(archive, answers->probabilities,
                      (size_t)answers->rows * (size_t)answers->classes);
}

/* Make room for all that a trial of this protocol holds. */
static void trial_allocate(const Protocol *protocol, Trial *trial)
{
    int count;
    int32_t *rows = split_rows(&protocol->splits, trial->split, PART_TEST, &count);
    trial->units = rows_to_units(&protocol->labelled, rows, count);
    free(rows);
    trial->deviations = NEW(double, trial->units);
    for (Part part = PART_TRAIN; part <= PART_TEST; part++)
        if (protocol->keep & 1 << part)
            trial->answers[part] = answers_for(protocol, NULL, trial->split, part, true);
    if (protocol->keep & KEEP_IMPORTANCE)
        trial->importance = NEW(double, protocol->labelled.table.columns);
    trial->done = true;
}

void trial_archive(Archive *archive, const Protocol *protocol, Trial *trial)
{
    if (archive->reading)
        trial_allocate(protocol, trial);
    archive_tag(archive, "scores");
    doubles_archive(archive, &trial->train, 1);
    doubles_archive(archive, &trial->parameters, 1);
    doubles_archive(archive, &trial->seconds, 1);
    doubles_archive(archive, trial->scores, MEASURE_COUNT * sizeof(Score) / sizeof(double));
    doubles_archive(archive, trial->deviations, (size_t)trial->units);
    for (Part part = PART_TRAIN; part <= PART_TEST; part++)
        if (protocol->keep & 1 << part) {
            archive_tag(archive, part_names[part]);
            answers_archive(archive, &trial->answers[part]);
        }
    if (trial->importance) {
        archive_tag(archive, "importance");
        doubles_archive(archive, trial->importance, (size_t)protocol->labelled.table.columns);
    }
    if (protocol->keep & KEEP_MODEL && trial->split == 0) {
        archive_tag(archive, "model");
        archive_bytes(archive, &trial->model);
    }
}

void trial_free(Trial *trial)
{
    free(trial->deviations);
    answers_free(&trial->answers[PART_TRAIN]);
    answers_free(&trial->answers[PART_TEST]);
    bytes_free(&trial->model);
    free(trial->importance);
    *trial = (Trial){0};
}
