#include "exam/results.h"

#include "base/doubles.h"
#include "base/memory.h"

#include <math.h>

/* The test is an approximation, which cannot vouch for less. */
#define LEAST_P 1e-4

static Entry entry_new(const Results *results, const char *name)
{
    return (Entry){.name = text_copy(name), .trials = NEW(Trial, results->protocol->splits.count)};
}

static void entry_free(const Results *results, Entry *entry)
{
    for (int split = 0; entry->trials && split < results->protocol->splits.count; split++)
        trial_free(&entry->trials[split]);
    free(entry->trials);
    free(entry->name);
}

int results_add(Results *results, const char *name)
{
    RESIZE(results->entries, results->entry_count + 1);
    results->entries[results->entry_count] = entry_new(results, name);
    return results->entry_count++;
}

void results_free(Results *results)
{
    for (int i = 0; i < results->entry_count; i++)
        entry_free(results, &results->entries[i]);
    free(results->entries);
    entry_free(results, &results->floor);
}

/* Move the trials of the splits that all models finished to the front. */
static void gather_finished(Results *results)
{
    Entry *end = results->entries + results->entry_count;
    for (int split = 0; split < results->protocol->splits.count; split++) {
        bool finished = true;
        for (Entry *entry = results->entries; entry < end; entry++)
            finished &= entry->trials[split].done;
        for (Entry *entry = results->entries; finished && entry < end; entry++) {
            Trial trial = entry->trials[split];
            entry->trials[split] = entry->trials[results->splits];
            entry->trials[results->splits] = trial;
        }
        results->splits += finished;
    }
}

/* The truths of the rows that any finished split has tested. */
static Answers tested_truths(const Results *results)
{
    const Splits *splits = &results->protocol->splits;
    int32_t *rows = NEW(int32_t, splits->rows), count = 0;
    for (int i = 0; i < results->splits; i++) {
        const uint8_t *parts = split_parts(splits, results->entries->trials[i].split);
        for (int r = 0; r < splits->rows; r++)
            rows[r] |= parts[r] == PART_TEST;
    }
    for (int r = 0; r < splits->rows; r++)
        if (rows[r])
            rows[count++] = r;
    Answers truths = answers_blank(&results->protocol->labelled, rows, count, false);
    free(rows);
    return truths;
}

/*
 * The best single answer for the tested rows, and their classes' shares. One that was learned from
 * each split's training rows would be worse than chance: what they have more of, its test lacks.
 */
static double best_constant(const Results *results, float *shares)
{
    Answers tested = tested_truths(results);
    double answer = 0;
    if (tested.classes) {
        COPY(tested.predicted, tested.truths, tested.rows);
        ClassCount *counts = answers_count(&tested);
        for (int c = 0; c < tested.classes; c++) {
            shares[c] = (float)((double)counts[c].truths / tested.rows);
            answer = counts[c].truths > counts[(int)answer].truths ? c : answer;
        }
        free(counts);
    } else if (results->protocol->measure == MEASURE_MAE) {
        answer = median_of(tested.truths, tested.rows);
    } else {
        answer = mean_of(tested.truths, tested.rows);
    }
    answers_free(&tested);
    return answer;
}

static void add_floor(Results *results)
{
    Protocol protocol = *results->protocol;
    protocol.keep = 0;
    int classes = protocol.labelled.classes.count;
    results->floor = entry_new(results, classes                           ? "majority class"
                                        : protocol.measure == MEASURE_MAE ? "median"
                                                                          : "mean");
    float *shares = NEW(float, classes);
    double answer = best_constant(results, shares);
    for (int i = 0; i < results->splits; i++) {
        Trial *trial = &results->floor.trials[i];
        *trial = trial_blank(&protocol, results->entries->trials[i].split, true);
        for (Answers *part = trial->answers; part <= &trial->answers[PART_TEST]; part++)
            for (int r = 0; r < part->rows; r++) {
                part->predicted[r] = answer;
                if (part->probabilities)
                    COPY(row_probabilities(part, r), shares, classes);
            }
        trial_score(&protocol, trial);
    }
    free(shares);
}

/* Added rows are the same in every split, so they are not counted among the training rows. */
static Estimate estimate_over(const Results *results, Measure measure, const double *values,
                              const double *variances)
{
    const Protocol *protocol = results->protocol;
    Estimate estimate = estimate_of(values, variances, results->splits);
    double units = 0, test_rows = protocol->splits.test_rows;
    for (int i = 0; i < results->splits; i++)
        if (!isnan(values[i])) {
            units += results->floor.trials[i].units;
            estimate.support += results->floor.trials[i].scores[measure].support / estimate.splits;
        }
    estimate.units = (int)fmin(units, protocol->splits.units);
    if (results->splits > 1)
        estimate.overlap = test_rows / (protocol->labelled.own_rows - test_rows);
    return estimate;
}

static Estimate estimate_score(const Results *results, const Entry *entry, Measure measure)
{
    double *values = NEW(double, results->splits), *variances = NEW(double, results->splits);
    for (int i = 0; i < results->splits; i++) {
        values[i] = entry->trials[i].scores[measure].value;
        variances[i] = entry->trials[i].scores[measure].variance;
    }
    Estimate estimate = estimate_over(results, measure, values, variances);
    free(values);
    free(variances);
    return estimate;
}

static void average(const Results *results, Entry *entry)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        entry->means[measure] = estimate_score(results, entry, measure).mean;
    Measure plain = plain_measure(results->protocol->labelled.classes.count);
    entry->sd = sqrt(estimate_score(results, entry, plain).between);
    double *sizes = NEW(double, results->splits);
    for (int i = 0; i < results->splits; i++) {
        entry->train += entry->trials[i].train / results->splits;
        entry->seconds += entry->trials[i].seconds / results->splits;
        sizes[i] = entry->trials[i].parameters;
    }
    entry->parameters = isnan(sizes[0]) ? NAN : median_of(sizes, results->splits);
    free(sizes);
}

double measure_lead(Measure measure, double score, double other)
{
    return measures[measure].perfect > 0 ? score - other : other - score;
}

static double gap_p(const Results *results, const Entry *entry)
{
    Measure measure = results->protocol->measure;
    double *gaps = NEW(double, results->splits), *variances = NEW(double, results->splits);
    for (int i = 0; i < results->splits; i++) {
        const Trial *a = &results->best->trials[i], *b = &entry->trials[i];
        gaps[i] = a->scores[measure].value - b->scores[measure].value;
        for (int u = 0; u < a->units; u++)
            variances[i] +=
                (a->deviations[u] - b->deviations[u]) * (a->deviations[u] - b->deviations[u]);
        /* Given the tested rows' classes, the floor is fixed: both variances are upper bounds. */
        if (entry == &results->floor && !measures[measure].numeric)
            variances[i] = fmin(variances[i], a->scores[measure].variance);
    }
    Estimate estimate = estimate_over(results, measure, gaps, variances);
    free(gaps);
    free(variances);
    return estimate_p(&estimate);
}

/* How much likelier one loss makes a row than another does, in nats; at least 0. */
static double nats_gained(Measure measure, double loss, double other)
{
    return fmax(measures[measure].numeric ? log(other / loss) : other - loss, 0);
}

/*
 * On noise a loss is seldom below the floor's, and never far: a likelihood ratio bounds its lead,
 * where the t-test would miss real effects. The median keeps one lucky split from deciding.
 */
static double likelihood_p(const Results *results)
{
    Measure measure = results->protocol->measure;
    const Entry *best = results->best, *floor = &results->floor;
    double *gains = NEW(double, results->splits);
    for (int i = 0; i < results->splits; i++)
        gains[i] = nats_gained(measure, best->trials[i].scores[measure].value,
                               floor->trials[i].scores[measure].value);
    double gain = fmin(nats_gained(measure, best->means[measure], floor->means[measure]),
                       median_of(gains, results->splits));
    free(gains);
    Estimate estimate = estimate_score(results, best, measure);
    return student_tails(sqrt(2 * gain * estimate_cases(&estimate)), estimate.units - 1);
}

/* Each model has had its chance to beat the floor by luck, on one side. */
static double floor_p(const Results *results)
{
    Measure measure = results->protocol->measure;
    if (measure_lead(measure, results->best->means[measure], results->floor.means[measure]) <= 0)
        return 1;
    double p = gap_p(results, &results->floor);
    if (measures[measure].perfect == 0 && !isnan(p))
        p = fmin(p, likelihood_p(results));
    return p / 2 * results->entry_count;
}

static void judge(Entry *entry, double p)
{
    entry->p = p < LEAST_P ? LEAST_P : p > 1 ? 1 : p;
    entry->verdict = isnan(p) ? VERDICT_UNKNOWN : p < SIGNIFICANCE ? VERDICT_WORSE : VERDICT_TIED;
}

static void compare(Results *results)
{
    Measure measure = results->protocol->measure;
    Entry *entries = results->entries;
    double *p = NEW(double, results->entry_count);
    for (int i = 0; i < results->entry_count; i++)
        p[i] = &entries[i] == results->best ? NAN : gap_p(results, &entries[i]);
    holm_correct(p, results->entry_count);
    for (int i = 0; i < results->entry_count; i++)
        judge(&entries[i], p[i]);
    free(p);
    if (!isnan(results->best->means[measure]))
        entries[results->best - entries].verdict = VERDICT_BEST;
    judge(&results->floor, floor_p(results));
}

void results_conclude(Results *results)
{
    gather_finished(results);
    if (results->splits == 0)
        return;
    add_floor(results);
    average(results, &results->floor);
    Measure measure = results->protocol->measure;
    results->best = results->entries;
    for (Entry *entry = results->entries; entry < results->entries + results->entry_count;
         entry++) {
        average(results, entry);
        double own = entry->means[measure], best = results->best->means[measure];
        /* Of equals the first is the best, however their sums were rounded. */
        if (measure_lead(measure, own, best) > 1e-12 * best || (isnan(best) && !isnan(own)))
            results->best = entry;
    }
    compare(results);
}

/* A loss is symmetric on a logarithmic scale, and a share has its ends. */
Interval results_interval(const Results *results, const Entry *entry, Measure measure)
{
    Estimate estimate = estimate_score(results, entry, measure);
    double margin = estimate_margin(&estimate), perfect = measures[measure].perfect;
    if (isnan(margin))
        return (Interval){NAN, NAN};
    if (perfect == 0) {
        double factor = estimate.mean > 0 ? exp(margin / estimate.mean) : 1;
        return (Interval){estimate.mean / factor, estimate.mean * factor};
    }
    Interval share =
        share_interval(estimate.mean / perfect, margin / perfect, estimate_cases(&estimate));
    return (Interval){perfect * share.low, perfect * share.high};
}

static int by_importance(const void *first, const void *second)
{
    const Importance *a = first, *b = second;
    return a->mean == b->mean ? a->column - b->column : a->mean < b->mean ? 1 : -1;
}

Importance *results_importance(const Results *results, const Entry *entry, int *count)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    int32_t *inputs = role_columns(labelled->roles, labelled->table.columns, ROLE_INPUT, count);
    Importance *columns = NEW(Importance, *count);
    double *gains = NEW(double, results->splits);
    for (int k = 0; k < *count; k++) {
        for (int i = 0; i < results->splits; i++)
            gains[i] = entry->trials[i].importance[inputs[k]];
        columns[k] = (Importance){inputs[k], mean_of(gains, results->splits),
                                  sqrt(variance_of(gains, results->splits))};
    }
    qsort(columns, (size_t)*count, sizeof *columns, by_importance);
    free(gains);
    free(inputs);
    return columns;
}

const Measure *results_measures(const Results *results, int *count)
{
    static const Measure of_classes[] = {MEASURE_PRECISION, MEASURE_RECALL, MEASURE_AUC,
                                         MEASURE_LOGLOSS};
    static const Measure of_numbers[] = {MEASURE_MAE, MEASURE_R2};
    bool classes = results->protocol->labelled.classes.count;
    *count = classes ? LENGTH(of_classes) : LENGTH(of_numbers);
    return classes ? of_classes : of_numbers;
}
