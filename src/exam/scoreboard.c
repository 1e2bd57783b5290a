#include "exam/scoreboard.h"

#include <math.h>
#include <string.h>

static void figure_cell(Report *report, double value, int decimals)
{
    if (isnan(value))
        report_cell(report, "NA");
    else
        report_cell(report, "%.*f", decimals, value);
}

static void write_columns(Report *report, const Results *results)
{
    int width = 0;
    for (int i = 0; i < results->entry_count; i++)
        width = MAX(width, (int)strlen(results->entries[i].name));
    const ReportColumn columns[] = {{"model", MAX(width, 5), true},
                                    {"train", 6, false},
                                    {"test", 6, false},
                                    {"sd", 5, false},
                                    {"precision", 9, false},
                                    {"recall", 6, false},
                                    {"params", 8, false},
                                    {"seconds", 10, false},
                                    {"p", 6, false},
                                    {"verdict", 7, false}};
    report_columns(report, columns, LENGTH(columns));
}

static void write_row(Report *report, const Entry *entry)
{
    const double percents[] = {entry->mean.train, entry->mean.test, entry->sd,
                               entry->mean.precision, entry->mean.recall};
    report_cell(report, "%s", entry->name);
    for (int i = 0; i < LENGTH(percents); i++)
        figure_cell(report, percents[i], 2);
    figure_cell(report, entry->parameters, 0);
    figure_cell(report, entry->seconds, 6);
    figure_cell(report, entry->p, 4);
    report_cell(report, "%s", verdict_names[entry->verdict]);
}

static void write_floor(Report *report, const Results *results)
{
    const Entry *floor = &results->majority;
    const char *remark = "";
    if (results->entries[results->best].mean.test <= floor->mean.test)
        remark = "; no model does better";
    else if (floor->verdict == VERDICT_TIED)
        remark = "; no model beats it by more than noise";
    note(&report->text, "floor: always answering the majority class scores %.2f%s",
         floor->mean.test, remark);
}

void scoreboard_write(Report *report, const Results *results)
{
    write_columns(report, results);
    for (int i = 0; i < results->entry_count; i++)
        write_row(report, &results->entries[i]);
    write_floor(report, results);
    if (results->entry_count > 1 && results->splits->count > 1)
        note(&report->text,
             "worse: the gap to the best is more than noise (corrected resampled t-test, "
             "p < %g); tied: it may be noise",
             SIGNIFICANCE);
}
