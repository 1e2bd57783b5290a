#include "exam/scoreboard.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { FEW_GROUPS = 10 };

static void figure_cell(Report *report, double value, int decimals)
{
    if (isnan(value))
        report_cell(report, "NA");
    else
        report_cell(report, "%.*f", decimals, value);
}

static ReportColumn model_column(const Results *results)
{
    int width = 0;
    for (int i = 0; i < results->entry_count; i++)
        width = MAX(width, (int)strlen(results->entries[i].name));
    return (ReportColumn){"model", width, true};
}

static void write_columns(Report *report, const Results *results)
{
    int shown, count = 0, width = results->protocol->labelled.classes.count ? 6 : 10;
    const Measure *list = results_measures(results, &shown);
    ReportColumn columns[REPORT_COLUMN_LIMIT];
    columns[count++] = model_column(results);
    columns[count++] = (ReportColumn){"train", width, false};
    columns[count++] = (ReportColumn){"test", width, false};
    columns[count++] = (ReportColumn){"sd", width, false};
    for (int i = 0; i < shown; i++)
        columns[count++] = (ReportColumn){measures[list[i]].name, width, false};
    columns[count++] = (ReportColumn){"params", 7, false};
    columns[count++] = (ReportColumn){"seconds", 9, false};
    columns[count++] = (ReportColumn){"p", 6, false};
    columns[count++] = (ReportColumn){"verdict", 7, false};
    report_columns(report, columns, count);
}

static void write_row(Report *report, const Results *results, const Entry *entry)
{
    static const char *const verdict_names[] = {"best", "tied", "worse", "NA"};
    Measure plain = plain_measure(results->protocol->labelled.classes.count);
    const double plain_scores[] = {entry->train, entry->means[plain], entry->sd};
    int shown;
    const Measure *list = results_measures(results, &shown);
    report_cell(report, "%s", entry->name);
    for (int i = 0; i < LENGTH(plain_scores); i++)
        report_cell(report, "%s", measure_figure(plain, plain_scores[i]).text);
    for (int i = 0; i < shown; i++)
        report_cell(report, "%s", measure_figure(list[i], entry->means[list[i]]).text);
    figure_cell(report, entry->parameters, 0);
    figure_cell(report, entry->seconds, 6);
    figure_cell(report, entry->p, 4);
    report_cell(report, "%s", verdict_names[entry->verdict]);
}

void scoreboard_write(Report *report, const Results *results)
{
    write_columns(report, results);
    for (int i = 0; results->splits > 0 && i < results->entry_count; i++)
        write_row(report, results, &results->entries[i]);
}

void score_spell(Bytes *text, const Results *results, const Entry *entry, Measure measure)
{
    Interval interval = results_interval(results, entry, measure);
    bytes_printf(text, "%s %s", measures[measure].title,
                 measure_rounded(measure, entry->means[measure]).text);
    if (!isnan(interval.low))
        bytes_printf(text, " (95%% interval %s to %s)", measure_rounded(measure, interval.low).text,
                     measure_rounded(measure, interval.high).text);
}

/* A comment with the best model's scores by one measure, or by two that differ. */
static void note_scores(Bytes *comments, const Results *results, Bytes *line, Measure first,
                        Measure second)
{
    score_spell(line, results, results->best, first);
    if (second != first) {
        bytes_puts(line, " and ");
        score_spell(line, results, results->best, second);
    }
    note(comments, "%s", line->data);
    bytes_resize(line, 0);
}

static void remark_on_best(Bytes *comments, const Results *results)
{
    const Protocol *protocol = results->protocol;
    const Words *classes = &protocol->labelled.classes;
    const double *means = results->best->means;
    Bytes line = {0};
    bytes_printf(&line, "best: %s, with ", results->best->name);
    note_scores(comments, results, &line, protocol->measure, plain_measure(classes->count));
    if (classes->count == 2) {
        bytes_printf(&line, "for the rarer class, %s: ", classes->texts[protocol->rarer]);
        note_scores(comments, results, &line, MEASURE_SENSITIVITY, MEASURE_SPECIFICITY);
        if (!protocol->balanced && results->floor.verdict == VERDICT_WORSE &&
            means[MEASURE_SENSITIVITY] < 50 && !isnan(results->best->seconds))
            note(comments,
                 "most rows of that class are missed: -b gives up specificity to find more");
    }
    bytes_free(&line);
}

static void remark_on_floor(Bytes *comments, const Results *results)
{
    const Entry *floor = &results->floor;
    Measure measure = results->protocol->measure;
    Measure plain = plain_measure(results->protocol->labelled.classes.count);
    Bytes line = {0};
    bytes_printf(&line, "floor: always answering the %s scores %s", floor->name,
                 measure_figure(plain, floor->means[plain]).text);
    if (measure != plain)
        bytes_printf(&line, " (%s %s)", measures[measure].title,
                     measure_figure(measure, floor->means[measure]).text);
    if (measure_lead(measure, results->best->means[measure], floor->means[measure]) <= 0)
        bytes_puts(&line, "; no model does better");
    else if (floor->verdict == VERDICT_TIED)
        bytes_puts(&line, "; no model beats it by more than noise");
    else if (floor->verdict == VERDICT_WORSE)
        bytes_printf(&line, "; the best model beats it (p %.4f)%s%s", floor->p,
                     measure == plain ? "" : " in ",
                     measure == plain ? "" : measures[measure].title);
    note(comments, "%s", line.data);
    bytes_free(&line);
}

/* Where a rare class is not tested, a model that never finds it has a perfect recall. */
static void remark_on_classes(Bytes *comments, const Results *results)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    int32_t *tests = NEW(int32_t, labelled->classes.count), least = 0;
    int32_t *latest = NEW(int32_t, labelled->classes.count);
    for (int i = 0; i < results->splits; i++) {
        const uint8_t *parts =
            split_parts(&results->protocol->splits, results->best->trials[i].split);
        for (int r = 0; r < results->protocol->splits.rows; r++)
            if (parts[r] == PART_TEST && latest[labelled->labels[r]] <= i) {
                latest[labelled->labels[r]] = i + 1;
                tests[labelled->labels[r]]++;
            }
    }
    for (int c = 0; c < labelled->classes.count; c++)
        least = tests[c] < tests[least] ? c : least;
    if (tests[least] < results->splits)
        note(comments,
             "class %s has no test row in %d of %d splits: their precision, recall and AUC do not "
             "show whether it is found",
             labelled->classes.texts[least], results->splits - tests[least], results->splits);
    free(tests);
    free(latest);
}

void scoreboard_remarks(Bytes *comments, const Results *results)
{
    const Protocol *protocol = results->protocol;
    const char *title = measures[protocol->measure].title;
    if (results->splits < protocol->splits.count)
        note(comments, "stopped by a signal: all models finished %d of the %d splits",
             results->splits, protocol->splits.count);
    if (results->splits == 0)
        return;
    remark_on_best(comments, results);
    remark_on_floor(comments, results);
    if (protocol->labelled.labels)
        remark_on_classes(comments, results);
    if (protocol->splits.units < FEW_GROUPS && protocol->splits.units < protocol->splits.test_rows)
        note(comments, "tests and intervals count groups, not rows: %d can show little",
             protocol->splits.units);
    if (results->entry_count > 1)
        note(comments,
             "worse: the gap in %s to the best is more than noise (p < %g, corrected for shared "
             "rows and for the number of models); tied: it may be noise",
             title, SIGNIFICANCE);
    for (const Entry *entry = results->entries; entry < results->entries + results->entry_count;
         entry++)
        if (isnan(entry->means[protocol->measure]) && isnan(entry->seconds))
            note(comments, "%s has no %s without probabilities: -m accuracy compares it",
                 entry->name, title);
}

static void write_importances(Report *report, const Results *results, const Entry *entry)
{
    int count;
    Importance *columns = results_importance(results, entry, &count);
    for (int i = 0; i < count; i++) {
        report_cell(report, "%s", entry->name);
        report_cell(report, "%s", results->protocol->labelled.table.names.texts[columns[i].column]);
        report_cell(report, "%.4g", columns[i].mean);
        report_cell(report, isnan(columns[i].sd) ? "NA" : "%.4g", columns[i].sd);
    }
    free(columns);
}

void importance_write(Report *report, const Results *results)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    ReportColumn columns[] = {
        model_column(results), {"column", 0, true}, {"importance", 10, false}, {"sd", 10, false}};
    for (int c = 0; c < labelled->table.columns; c++)
        columns[1].width = CLAMP((int)strlen(labelled->table.names.texts[c]), columns[1].width, 32);
    note(&report->text,
         "importance: what the %s on test rows gains when a column is shuffled; sd is over the "
         "splits",
         labelled->classes.count ? "log loss" : "RMSE");
    report_columns(report, columns, LENGTH(columns));
    for (int i = 0; i < results->entry_count; i++)
        if (results->entries[i].trials->importance)
            write_importances(report, results, &results->entries[i]);
}
