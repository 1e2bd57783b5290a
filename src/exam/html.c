/* The page is well-formed XML too, so that strict tools can read it. */
#include "exam/html.h"

#include "base/memory.h"
#include "plot/marker.h"
#include "plot/markup.h"
#include "plot/picture.h"
#include "plot/strips.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ROW_EMS = 36, COLUMN_EMS = 18 };

static const char style_sheet[] =
    "body{font:15px/1.45 Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:66em;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.6em;overflow-wrap:anywhere}\n"
    "h2{font-size:1.25em;margin-top:2em;border-bottom:1px solid #ccc}\n"
    "p{max-width:48em}.note{color:#555;font-size:.88em}\n"
    "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f5f5f5;padding:.8em}\n"
    "svg{display:block;max-width:100%;height:auto;margin:1.5em 0 1.5em -16px}\n"
    ".wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;"
    "print-color-adjust:exact}\n"
    "td,th{padding:.2em .6em;text-align:right;white-space:nowrap}\n"
    "th:first-child,.words{text-align:left}tbody th{font-weight:normal}\n"
    "thead{border-bottom:1px solid #555}.lined tbody tr{border-bottom:1px solid #e8e8e8}\n"
    ".best,.best th{font-weight:bold}.floor{color:#666}\n"
    ".classes,.confusion{font-size:.88em}.classes [colspan]{text-align:center}\n"
    ".classes tr>td:nth-child(odd){border-left:1px solid #ccc}\n"
    ".confusion td{border:1px solid #e4e4e4;min-width:1.8em;padding:.3em;text-align:center}\n"
    ".confusion thead{border:0}.confusion thead th{font-weight:normal;vertical-align:bottom;"
    "text-align:center;padding:.3em}\n"
    ".upright span{display:inline-block;writing-mode:vertical-rl;transform:rotate(180deg)}\n";

static void element(Bytes *page, const char *tag, const char *text)
{
    bytes_printf(page, "<%s>", tag);
    markup_text(page, text);
    bytes_printf(page, "</%s>", tag);
}

/* A name that is cut short shows whole under the pointer. */
static void name_cell(Bytes *page, const char *attributes, const char *name, double ems)
{
    bytes_printf(page, "<th%s", attributes);
    if (text_ems(name) > ems) {
        bytes_puts(page, " title=\"");
        markup_text(page, name);
        bytes_puts(page, "\"");
    }
    bytes_puts(page, "><span>");
    markup_shortened(page, name, ems);
    bytes_puts(page, "</span></th>");
}

static void number_cell(Bytes *page, double value, int decimals)
{
    if (isnan(value))
        bytes_puts(page, "<td>\u2013</td>");
    else
        bytes_printf(page, "<td>%.*f</td>", decimals, value);
}

static void write_head(Bytes *page, const Results *results)
{
    bytes_puts(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                     "<meta name=\"viewport\" content=\"width=device-width\"/>\n<title>Exam of ");
    markup_text(page, results->title);
    bytes_printf(page, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>Exam of ", style_sheet);
    markup_text(page, results->title);
    bytes_puts(page, "</h1>\n");
}

static void write_summary(Bytes *page, const Results *results)
{
    const Entry *best = &results->entries[results->best];
    int splits = results->splits->count, ties = 0;
    bytes_printf(page, "<p>On %d random split%s with %.0f test rows, ", splits,
                 splits == 1 ? "" : "s", results->splits->test_rows);
    element(page, "b", best->name);
    bytes_printf(page, " has %s %.2f%%. ",
                 results->entry_count > 1 ? "the highest test accuracy," : "a test accuracy of",
                 best->mean.test);
    for (int i = 0; i < results->entry_count; i++)
        if (results->entries[i].verdict == VERDICT_TIED) {
            bytes_puts(page, ties++ ? ", " : "Within noise of it: ");
            element(page, "b", results->entries[i].name);
        }
    bytes_printf(page, "%sAlways answering the commonest class scores %.2f%%.</p>\n",
                 ties ? ". " : "", results->majority.mean.test);
}

/* The report's comments hold its warnings, so they come before the scores. */
static void write_comments(Bytes *page, const Results *results)
{
    char *lines = text_copy(results->comments.size ? results->comments.data : ""), *rest;
    bytes_puts(page, "<pre>");
    element(page, "b", results->command.size ? results->command.data : "");
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bytes_puts(page, "\n");
        markup_text(page, line + strspn(line, "# "));
    }
    bytes_puts(page, "</pre>\n");
    free(lines);
}

static void write_gap(Bytes *page, const Entry *entry, const Entry *best)
{
    static const char *const verdicts[] = {[VERDICT_BEST] = "best",
                                           [VERDICT_TIED] = "tied: may be noise",
                                           [VERDICT_WORSE] = "worse: more than noise",
                                           [VERDICT_UNKNOWN] = "cannot tell"};
    number_cell(page, entry == best ? NAN : best->mean.test - entry->mean.test, 2);
    if (entry->p < 0.001)
        bytes_puts(page, "<td>&lt;0.001</td>");
    else
        number_cell(page, entry->p, 3);
    bytes_printf(page, "<td class=\"words\">%s</td>", verdicts[entry->verdict]);
}

static void write_marks(Bytes *page, const Entry *entry, const char *style)
{
    const double percents[] = {entry->mean.train, entry->mean.test, entry->sd,
                               entry->mean.precision, entry->mean.recall};
    bytes_printf(page, "<tr class=\"%s\">", style);
    name_cell(page, "", entry->name, ROW_EMS);
    for (int i = 0; i < LENGTH(percents); i++)
        number_cell(page, percents[i], 2);
}

static void write_scores(Bytes *page, const Results *results)
{
    const Entry *best = &results->entries[results->best];
    bytes_puts(page, "<h2>Scores</h2>\n<div class=\"wide\"><table class=\"lined\">\n<thead><tr>"
                     "<th>model</th><th>train</th><th>test</th><th>sd</th><th>precision</th>"
                     "<th>recall</th><th>parameters</th><th>seconds</th><th>gap</th><th>p</th>"
                     "<th class=\"words\">verdict</th></tr></thead>\n<tbody>\n");
    for (const Entry *entry = results->entries; entry < results->entries + results->entry_count;
         entry++) {
        write_marks(page, entry, entry == best ? "best" : "");
        number_cell(page, entry->parameters, 0);
        number_cell(page, entry->seconds, 6);
        write_gap(page, entry, best);
        bytes_puts(page, "</tr>\n");
    }
    write_marks(page, &results->majority, "floor");
    bytes_printf(page,
                 "<td colspan=\"5\"></td></tr>\n</tbody></table></div>\n<p class=\"note\">Scores "
                 "are percentages, averaged over the splits; sd is the test score's standard "
                 "deviation. Precision and recall are macro averages. Parameters are the median, "
                 "and seconds the mean for one fit. A gap to the best test score is more than "
                 "noise when the corrected resampled t-test gives p below %g.</p>\n",
                 SIGNIFICANCE);
}

static void write_strips(Bytes *page, const Results *results)
{
    int models = results->entry_count, splits = results->splits->count;
    char **names = NEW(char *, models);
    double *percents = NEW(double, models *splits);
    for (int i = 0; i < models; i++) {
        names[i] = results->entries[i].name;
        for (int split = 0; split < splits; split++)
            percents[i * splits + split] = results->entries[i].marks[split].test;
    }
    Svg svg = {0};
    strips_draw(&svg, names, models, percents, splits);
    svg_finish(&svg, page);
    free(names);
    free(percents);
}

static void write_class(Bytes *page, const Results *results, int label)
{
    bytes_puts(page, "<tr>");
    name_cell(page, "", results->labelled->classes.texts[label], ROW_EMS);
    bytes_printf(page, "<td>%" PRId64 "</td>", results->majority.counts[label].truths);
    for (int i = 0; i < results->entry_count; i++) {
        ClassCount count = results->entries[i].counts[label];
        number_cell(page, count.answers ? class_precision(count) : NAN, 1);
        number_cell(page, count.truths ? class_recall(count) : NAN, 1);
    }
    bytes_puts(page, "</tr>\n");
}

static void write_classes(Bytes *page, const Results *results)
{
    bytes_puts(page, "<h2>Scores for each class</h2>\n<div class=\"wide\">"
                     "<table class=\"lined classes\">\n<thead><tr><th colspan=\"2\"></th>");
    for (int i = 0; i < results->entry_count; i++)
        name_cell(page, " colspan=\"2\"", results->entries[i].name, COLUMN_EMS);
    bytes_puts(page, "</tr>\n<tr><th>class</th><th>tested</th>");
    for (int i = 0; i < results->entry_count; i++)
        bytes_puts(page, "<td>precision</td><td>recall</td>");
    bytes_puts(page, "</tr></thead>\n<tbody>\n");
    for (int i = 0; i < results->labelled->classes.count; i++)
        write_class(page, results, i);
    bytes_puts(page, "</tbody></table></div>\n<p class=\"note\">Percentages of the test rows of "
                     "all splits together. Precision is the share of a model's answers of a class "
                     "that are right; recall is the share of the class's rows that it finds. A "
                     "dash stands for 0/0.</p>\n");
}

/* The root makes rare mistakes visible. */
static void confusion_cell(Bytes *page, int64_t count, int64_t truths, bool right)
{
    if (count == 0) {
        bytes_puts(page, "<td></td>");
        return;
    }
    double strength = 0.55 * sqrt((double)count / (double)truths);
    bytes_printf(page, "<td style=\"background:%s\">%" PRId64 "</td>",
                 signed_colour(right ? -strength : strength).text, count);
}

static void write_confusion(Bytes *page, const Entry *entry, const Words *classes)
{
    bool upright = svg_widest((Type){0}, classes->texts, classes->count) > 3.2 * TEXT_SIZE;
    bytes_printf(page,
                 "<p class=\"note\">The confusion matrix: test rows of all splits, by true class "
                 "(down) and answer (across).</p>\n<div class=\"wide\"><table class=\"confusion\">"
                 "\n<thead%s><tr><th></th>",
                 upright ? " class=\"upright\"" : "");
    for (int answer = 0; answer < classes->count; answer++)
        name_cell(page, "", classes->texts[answer], COLUMN_EMS);
    bytes_puts(page, "</tr></thead>\n<tbody>\n");
    for (int truth = 0; truth < classes->count; truth++) {
        bytes_puts(page, "<tr>");
        name_cell(page, "", classes->texts[truth], ROW_EMS);
        for (int answer = 0; answer < classes->count; answer++)
            confusion_cell(page, entry->confusion[truth * classes->count + answer],
                           entry->counts[truth].truths, answer == truth);
        bytes_puts(page, "</tr>\n");
    }
    bytes_puts(page, "</tbody></table></div>\n");
}

static void write_model(Bytes *page, const Results *results, const Entry *entry)
{
    element(page, "h2", entry->name);
    if (entry->confusion)
        write_confusion(page, entry, &results->labelled->classes);
    else
        bytes_printf(page, "<p class=\"note\">There is no confusion matrix past %d classes.</p>\n",
                     CONFUSION_LIMIT);
    if (entry->first.kind) {
        Svg svg = {0};
        bytes_puts(&svg.caption, "This is the model of the first split. ");
        picture_draw(&svg, &entry->first, &results->first_test, "test rows");
        svg_finish(&svg, page);
    }
}

void html_report(Bytes *page, const Results *results)
{
    write_head(page, results);
    write_summary(page, results);
    write_comments(page, results);
    write_scores(page, results);
    write_strips(page, results);
    write_classes(page, results);
    for (int i = 0; i < results->entry_count; i++)
        write_model(page, results, &results->entries[i]);
    bytes_puts(page, "</body>\n</html>\n");
}
