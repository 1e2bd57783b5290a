#include "exam/results.h"

#include "base/doubles.h"
#include "base/memory.h"
#include "exam/stats.h"

#include <math.h>
#include <string.h>

const char *const verdict_names[] = {"best", "tied", "worse", "NA"};

static Entry entry_new(const Results *results, const char *name)
{
    int splits = results->splits->count, classes = results->labelled->classes.count;
    Entry entry = {.name = text_copy(name),
                   .marks = NEW(Marks, splits),
                   .sizes = NEW(double, splits),
                   .timings = NEW(double, splits),
                   .counts = NEW(ClassCount, classes)};
    if (classes <= CONFUSION_LIMIT)
        entry.confusion = NEW(int64_t, classes * classes);
    for (int split = 0; split < splits; split++)
        entry.sizes[split] = entry.timings[split] = NAN;
    return entry;
}

static void entry_free(Entry *entry)
{
    if (entry->first.kind)
        model_free(&entry->first);
    void *arrays[] = {entry->name,    entry->marks,  entry->sizes,    entry->timings,
                      entry->answers, entry->counts, entry->confusion};
    for (int i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

static int commonest_training_class(const Results *results, int split)
{
    const LabelledTable *labelled = results->labelled;
    const uint8_t *parts = split_parts(results->splits, split);
    int32_t *sizes = NEW(int32_t, labelled->classes.count);
    for (int r = 0; r < labelled->rows; r++)
        sizes[labelled->labels[r]] += parts[r] == PART_TRAIN;
    int commonest = 0;
    for (int c = 1; c < labelled->classes.count; c++)
        commonest = sizes[c] > sizes[commonest] ? c : commonest;
    free(sizes);
    return commonest;
}

Results results_new(const LabelledTable *labelled, const Splits *splits)
{
    Results results = {.labelled = labelled, .splits = splits};
    results.majority = entry_new(&results, "majority");
    int32_t *answers = NEW(int32_t, labelled->rows);
    for (int split = 0; split < splits->count; split++) {
        int commonest = commonest_training_class(&results, split);
        for (int r = 0; r < labelled->rows; r++)
            answers[r] = commonest;
        results_mark(&results, &results.majority, split, answers);
    }
    free(answers);
    return results;
}

void results_free(Results *results)
{
    for (int i = 0; i < results->entry_count; i++)
        entry_free(&results->entries[i]);
    free(results->entries);
    entry_free(&results->majority);
    bytes_free(&results->command);
    bytes_free(&results->comments);
    dataset_free(&results->first_test);
}

int results_add(Results *results, const char *name)
{
    RESIZE(results->entries, results->entry_count + 1);
    results->entries[results->entry_count] = entry_new(results, name);
    return results->entry_count++;
}

int32_t *results_answers(const Results *results, Entry *entry, int split)
{
    size_t rows = (size_t)results->splits->rows, all = rows * (size_t)results->splits->count;
    if (!entry->answers) {
        memory_require((double)all * sizeof(int32_t), "the answers");
        entry->answers = memset(NEW(int32_t, all), -1, all * sizeof(int32_t));
    }
    return entry->answers + (size_t)split * rows;
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

double class_precision(ClassCount count)
{
    return percent(count.hits, count.answers);
}

double class_recall(ClassCount count)
{
    return percent(count.hits, count.truths);
}

/* The macro averages are over the classes among the truths or the answers. */
static Marks test_marks(const ClassCount *counts, int classes)
{
    Marks sums = {0};
    int64_t hits = 0, rows = 0;
    int present = 0;
    for (int c = 0; c < classes; c++) {
        hits += counts[c].hits;
        rows += counts[c].truths;
        present += counts[c].truths || counts[c].answers;
        sums.precision += class_precision(counts[c]);
        sums.recall += class_recall(counts[c]);
    }
    return (Marks){NAN, percent(hits, rows), sums.precision / present, sums.recall / present};
}

static void count_answer(ClassCount *counts, int truth, int answer)
{
    counts[truth].truths++;
    counts[answer].answers++;
    counts[truth].hits += answer == truth;
}

void results_mark(const Results *results, Entry *entry, int split, const int32_t *answers)
{
    const LabelledTable *labelled = results->labelled;
    const uint8_t *parts = split_parts(results->splits, split);
    int classes = labelled->classes.count, trained = 0, learned = 0;
    ClassCount *counts = NEW(ClassCount, classes);
    for (int r = 0; r < labelled->rows; r++) {
        int truth = labelled->labels[r], answer = answers[r];
        if (parts[r] == PART_TRAIN && answer >= 0) {
            trained++;
            learned += answer == truth;
        } else if (parts[r] == PART_TEST) {
            count_answer(counts, truth, answer);
            count_answer(entry->counts, truth, answer);
            if (entry->confusion)
                entry->confusion[truth * classes + answer]++;
        }
    }
    entry->marks[split] = test_marks(counts, classes);
    if (trained)
        entry->marks[split].train = percent(learned, trained);
    free(counts);
}

static void average(Entry *entry, int splits)
{
    double *tests = NEW(double, splits);
    Marks sums = {0};
    for (int split = 0; split < splits; split++) {
        tests[split] = entry->marks[split].test;
        sums.train += entry->marks[split].train;
        sums.precision += entry->marks[split].precision;
        sums.recall += entry->marks[split].recall;
    }
    entry->mean = (Marks){sums.train / splits, mean_of(tests, splits), sums.precision / splits,
                          sums.recall / splits};
    entry->sd = sqrt(variance_of(tests, splits));
    entry->seconds = mean_of(entry->timings, splits);
    entry->parameters = isnan(entry->seconds) ? NAN : median_of(entry->sizes, splits);
    free(tests);
}

/* Added rows are the same in every split, so they are not counted among the training rows. */
static void compare(const Results *results, Entry *entry, const Entry *best)
{
    const Splits *splits = results->splits;
    double *gaps = NEW(double, splits->count);
    for (int split = 0; split < splits->count; split++)
        gaps[split] = best->marks[split].test - entry->marks[split].test;
    double ratio = splits->test_rows / (results->labelled->own_rows - splits->test_rows);
    entry->p = entry == best ? NAN : corrected_t_test(gaps, splits->count, ratio);
    entry->verdict = entry == best             ? VERDICT_BEST
                     : isnan(entry->p)         ? VERDICT_UNKNOWN
                     : entry->p < SIGNIFICANCE ? VERDICT_WORSE
                                               : VERDICT_TIED;
    free(gaps);
}

void results_conclude(Results *results)
{
    Entry *entries = results->entries;
    average(&results->majority, results->splits->count);
    for (int i = 0; i < results->entry_count; i++) {
        average(&entries[i], results->splits->count);
        /* Of equals the first is the best, however their sums were rounded. */
        if (entries[i].mean.test > entries[results->best].mean.test + 1e-9)
            results->best = i;
    }
    for (int i = 0; i < results->entry_count; i++)
        compare(results, &entries[i], &entries[results->best]);
    compare(results, &results->majority, &entries[results->best]);
}
