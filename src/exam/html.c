/* The page is well-formed XML too, so that strict tools can read it. */
#include "exam/html.h"

#include "base/memory.h"
#include "exam/figures.h"
#include "exam/scoreboard.h"
#include "learn/kinds.h"
#include "plot/marker.h"
#include "plot/picture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ROW_EMS = 36, COLUMN_EMS = 18, CONFUSION_LIMIT = 256, EFFECT_LIMIT = 6 };

#define OPEN_FIGURES "<div class=\"figures\">\n"
#define CLOSE_FIGURES "</div>\n"

static const char style_sheet[] =
    "body{font:15px/1.45 Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:84em;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.6em}h1,h2,li{overflow-wrap:anywhere}\n"
    "h2{font-size:1.25em;margin-top:2em;border-bottom:1px solid #ccc}\n"
    "p,ul{max-width:48em}.note{color:#555;font-size:.88em}\n"
    "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f5f5f5;padding:.8em;font-size:."
    "85em}\n"
    ".conclusion{font-size:1.2em;overflow-wrap:anywhere}\n"
    ".figures{display:flex;flex-wrap:wrap;align-items:flex-start;gap:1em;margin:1em -16px}\n"
    "svg{max-width:100%;height:auto}\n"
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

static void score_cell(Bytes *page, Measure measure, double score)
{
    bytes_printf(page, "<td>%s</td>",
                 isnan(score) ? "\u2013" : measure_rounded(measure, score).text);
}

static void write_head(Bytes *page, const char *title)
{
    bytes_puts(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                     "<meta name=\"viewport\" content=\"width=device-width\"/>\n<title>Exam of ");
    markup_text(page, title);
    bytes_printf(page, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>Exam of ", style_sheet);
    markup_text(page, title);
    bytes_puts(page, "</h1>\n");
}

static void write_conclusion(Bytes *page, const Results *results)
{
    const LabelledTable *labelled = &results->protocol->labelled;
    const char *target = target_title(labelled);
    Bytes text = {0};
    if (results->floor.verdict == VERDICT_TIED)
        bytes_printf(
            &text,
            "No model predicts %s clearly better than always answering the %s; the nearest is %s",
            target, results->floor.name, results->best->name);
    else
        bytes_printf(&text, "%s predicts %s%s", results->best->name, target,
                     results->entry_count > 1 ? " best" : "");
    bytes_puts(&text, ", with ");
    score_spell(&text, results, results->best, results->protocol->measure);
    if (results->floor.verdict == VERDICT_WORSE)
        bytes_printf(&text, ", which clearly beats always answering the %s", results->floor.name);
    bytes_puts(page, "<p class=\"conclusion\">");
    markup_text(page, text.data);
    bytes_puts(page, ".</p>\n");
    bytes_free(&text);
    int ties = 0;
    for (int i = 0; i < results->entry_count; i++)
        if (results->entries[i].verdict == VERDICT_TIED) {
            bytes_puts(page, ties++ ? ", " : "<p>Within noise of it: ");
            element(page, "b", results->entries[i].name);
        }
    bytes_puts(page, ties ? ".</p>\n" : "");
}

/* Write the comments that start so, without their #, each between two texts. */
static void write_comments(Bytes *page, const Bytes *comments, const char *start,
                           const char *before, const char *after)
{
    char *lines = text_copy(comments->data), *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line + 2, start, strlen(start)) == 0) {
            bytes_puts(page, before);
            markup_text(page, line + 2);
            bytes_puts(page, after);
        }
    free(lines);
}

static void write_gap(Bytes *page, const Entry *entry)
{
    static const char *const verdicts[] = {[VERDICT_BEST] = "best",
                                           [VERDICT_TIED] = "tied",
                                           [VERDICT_WORSE] = "worse",
                                           [VERDICT_UNKNOWN] = "cannot tell"};
    bytes_printf(page, "<td class=\"words\">%s</td>", verdicts[entry->verdict]);
    number_cell(page, entry->p, 4);
}

/* What a phone shows without scrolling comes first: the measure that ranks, and the verdict. */
static void write_row(Bytes *page, const Results *results, const Entry *entry, const Measure *list,
                      int count)
{
    Measure plain = plain_measure(results->protocol->labelled.classes.count);
    bool is_floor = entry == &results->floor;
    bytes_printf(page, "<tr class=\"%s\">",
                 is_floor                 ? "floor"
                 : entry == results->best ? "best"
                                          : "");
    name_cell(page, "", entry->name, ROW_EMS);
    for (int i = 0; i < count; i++) {
        score_cell(page, list[i], entry->means[list[i]]);
        if (i == 0)
            write_gap(page, entry);
    }
    score_cell(page, plain, entry->sd);
    score_cell(page, plain, entry->train);
    number_cell(page, entry->parameters, 0);
    number_cell(page, entry->seconds, 6);
    bytes_puts(page, "</tr>\n");
}

static void write_scores(Bytes *page, const Results *results)
{
    Measure list[MEASURE_COUNT] = {results->protocol->measure};
    Measure plain = plain_measure(results->protocol->labelled.classes.count);
    int others, count = 1;
    const Measure *shown = results_measures(results, &others);
    for (int i = 0; i <= others; i++) {
        list[count] = i < others ? shown[i] : plain;
        count += list[count] != list[0];
    }
    bytes_puts(page, "<h2>Scores</h2>\n<div class=\"wide\"><table class=\"lined\">\n"
                     "<thead><tr><th>model</th>");
    for (int i = 0; i < count; i++)
        bytes_printf(page, "<th>%s</th>%s", measures[list[i]].title,
                     i ? "" : "<th class=\"words\">verdict</th><th>p</th>");
    bytes_puts(page, "<th>sd</th><th>train</th><th>parameters</th><th>seconds</th></tr></thead>\n"
                     "<tbody>\n");
    for (int i = 0; i < results->entry_count; i++)
        write_row(page, results, &results->entries[i], list, count);
    write_row(page, results, &results->floor, list, count);
    bytes_printf(page,
                 "</tbody></table></div>\n<p class=\"note\">Scores are of test rows, averaged over "
                 "the splits; sd is the standard deviation of the %s, and train is the %s on "
                 "training rows. %s Parameters are the median, and seconds the mean for one "
                 "fit.</p>\n<ul class=\"note\">\n",
                 measures[plain].title, measures[plain].title,
                 plain == MEASURE_ACCURACY
                     ? "Accuracy, precision and recall are percentages, the last two averaged over "
                       "the classes."
                     : "RMSE and MAE are in the target's units.");
    Bytes remarks = {0};
    scoreboard_remarks(&remarks, results);
    write_comments(page, &remarks, "", "<li>", "</li>\n");
    bytes_puts(page, "</ul>\n");
    bytes_free(&remarks);
}

static void write_figures(Bytes *page, const Results *results)
{
    bytes_puts(page, OPEN_FIGURES);
    if (!results->protocol->labelled.labels) {
        figure_predictions(page, results, results->best);
    } else if (!isnan(results->best->means[MEASURE_LOGLOSS])) {
        figure_roc(page, results);
        figure_calibration(page, results);
    }
    if (results->splits > 1 && !isnan(results->best->means[results->protocol->measure]))
        figure_splits(page, results);
    bytes_puts(page, CLOSE_FIGURES);
}

/* The best of the models that were fitted here, if their importance was measured. */
static const Entry *best_explained(const Results *results)
{
    Measure measure = results->protocol->measure;
    const Entry *best = results->best->trials->importance ? results->best : NULL;
    for (const Entry *entry = results->entries;
         best != results->best && entry < results->entries + results->entry_count; entry++)
        if (entry->trials->importance &&
            (!best || measure_lead(measure, entry->means[measure], best->means[measure]) > 0))
            best = entry;
    return best;
}

static void write_effects(Bytes *page, const Results *results, const Entry *entry)
{
    int columns, count;
    Importance *leading = results_importance(results, entry, &columns);
    int32_t *rows = split_rows(&results->protocol->splits, 0, PART_TEST, &count);
    Model model = model_parse(&entry->trials->model, entry->name);
    /* On an axis of its own, a column that does nothing would seem to have a clear effect. */
    double least = fmax(leading->mean / 100, 0);
    for (int i = 0; i < MIN(columns, EFFECT_LIMIT) && leading[i].mean > least; i++)
        figure_effect(page, results, &model, rows, count, leading[i].column);
    model_free(&model);
    free(rows);
    free(leading);
}

static void write_columns(Bytes *page, const Results *results)
{
    const Entry *entry = best_explained(results);
    if (!entry)
        return;
    bytes_puts(page, "<h2>The columns that matter</h2>\n<p class=\"note\">An effect is the mean "
                     "answer for the first split's test rows, were they all given one value of the "
                     "column (partial dependence). It shows what the model does, and proves no "
                     "cause. Columns that are alike share their importance.</p>\n" OPEN_FIGURES);
    figure_importance(page, results, entry);
    if (entry->trials->model.size)
        write_effects(page, results, entry);
    bytes_puts(page, CLOSE_FIGURES);
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : NAN;
}

static void write_classes(Bytes *page, const Results *results)
{
    const Words *classes = &results->protocol->labelled.classes;
    ClassCount **counts = NEW(ClassCount *, results->entry_count);
    bytes_puts(page, "<h2>Scores for each class</h2>\n<div class=\"wide\">"
                     "<table class=\"lined classes\">\n<thead><tr><th colspan=\"2\"></th>");
    for (int i = 0; i < results->entry_count; i++) {
        name_cell(page, " colspan=\"2\"", results->entries[i].name, COLUMN_EMS);
        Answers all = pooled_answers(results, &results->entries[i]);
        counts[i] = answers_count(&all);
        answers_free(&all);
    }
    bytes_puts(page, "</tr>\n<tr><th>class</th><th>tested</th>");
    for (int i = 0; i < results->entry_count; i++)
        bytes_puts(page, "<td>precision</td><td>recall</td>");
    bytes_puts(page, "</tr></thead>\n<tbody>\n");
    for (int c = 0; c < classes->count; c++) {
        bytes_puts(page, "<tr>");
        name_cell(page, "", classes->texts[c], ROW_EMS);
        bytes_printf(page, "<td>%" PRId64 "</td>", counts[0][c].truths);
        for (int i = 0; i < results->entry_count; i++) {
            number_cell(page, percent(counts[i][c].hits, counts[i][c].answers), 1);
            number_cell(page, percent(counts[i][c].hits, counts[i][c].truths), 1);
        }
        bytes_puts(page, "</tr>\n");
    }
    bytes_puts(page, "</tbody></table></div>\n<p class=\"note\">Percentages of the test rows of "
                     "all splits together. Precision is the share of a model's answers of a class "
                     "that are right; recall is the share of the class's rows that it finds. A "
                     "dash stands for 0/0.</p>\n");
    for (int i = 0; i < results->entry_count; i++)
        free(counts[i]);
    free(counts);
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

static void write_confusion(Bytes *page, const Answers *all, const Words *classes)
{
    ClassCount *counts = answers_count(all);
    int64_t *cells = NEW(int64_t, classes->count * classes->count);
    for (int r = 0; r < all->rows; r++)
        cells[(int)all->truths[r] * classes->count + (int)all->predicted[r]]++;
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
            confusion_cell(page, cells[truth * classes->count + answer], counts[truth].truths,
                           answer == truth);
        bytes_puts(page, "</tr>\n");
    }
    bytes_puts(page, "</tbody></table></div>\n");
    free(cells);
    free(counts);
}

static void write_picture(Bytes *page, const Protocol *protocol, const Entry *entry)
{
    int count;
    int32_t *rows = split_rows(&protocol->splits, 0, PART_TEST, &count);
    Model model = model_parse(&entry->trials->model, entry->name);
    Dataset test = encoding_apply(model.encoding, &protocol->labelled, rows, count);

    Svg svg = {0};
    bytes_puts(&svg.caption, "This is the model of the first split. ");
    picture_draw(&svg, &model, &test, "test rows");
    svg_finish(&svg, page);
    dataset_free(&test);
    model_free(&model);
    free(rows);
}

static void write_model(Bytes *page, const Results *results, const Entry *entry)
{
    const Words *classes = &results->protocol->labelled.classes;
    element(page, "h2", entry->name);
    if (classes->count > CONFUSION_LIMIT) {
        bytes_printf(page, "<p class=\"note\">There is no confusion matrix past %d classes.</p>\n",
                     CONFUSION_LIMIT);
    } else if (classes->count) {
        Answers all = pooled_answers(results, entry);
        write_confusion(page, &all, classes);
        answers_free(&all);
    }
    bytes_puts(page, OPEN_FIGURES);
    if (!classes->count && entry != results->best)
        figure_predictions(page, results, entry);
    if (entry->trials->model.size)
        write_picture(page, results->protocol, entry);
    bytes_puts(page, CLOSE_FIGURES);
}

void html_report(Bytes *page, const Results *results, const Bytes *comments)
{
    write_head(page, results->protocol->labelled.table.name);
    write_conclusion(page, results);
    write_comments(page, comments, "warning", "<p><b>", "</b></p>\n");
    write_scores(page, results);
    write_figures(page, results);
    write_columns(page, results);
    if (results->protocol->labelled.labels)
        write_classes(page, results);
    bytes_puts(page, "<h2>How the exam was run</h2>\n<pre>");
    write_comments(page, comments, "", "", "\n");
    bytes_puts(page, "</pre>\n");
    for (int i = 0; i < results->entry_count; i++)
        write_model(page, results, &results->entries[i]);
    bytes_puts(page, "</body>\n</html>\n");
}
