#include "exam/fit_main.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/progress.h"
#include "exam/measures.h"
#include "learn/fit.h"
#include "run/report.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Command command;
    TableOptions table;
    const char *name, *model_path, *report_path;
    int64_t seed;
    bool balanced;
} Request;

static void declare(Request *request)
{
    *request = (Request){.command = {"Fit one model to a whole table and save it.", "-o MODEL FILE",
                                     .least_operands = 1, .most_operands = 1},
                         .name = "auto",
                         .seed = 1};
    const Option rows[] = {
        {'T', "FILE", "rows to test on", .input = &request->table.tested},
        {'a', "MODEL", "the model, as in forest:trees=500 (default: auto)", .text = &request->name},
        {'b', NULL, "answer as if all classes were equally common", .flag = &request->balanced},
        {'s', "SEED", "seed (default: 1)", .large = &request->seed, .low = 0, .high = 9e18},
        {'o', "MODEL", "save the model here; required", .output = &request->model_path},
        {'j', "FILE", "write the report here, not to standard output",
         .output = &request->report_path},
    };
    labelled_declare(&request->command, &request->table);
    COMMAND_ADD(&request->command, rows);
}

static Spec check_request(const Request *request, const Team *team)
{
    if (!request->model_path)
        fail("expected -o MODEL, the file to save the model in; try -h");
    if (strchr(request->name, ','))
        fail("-a %s: expected one model; examseq compares several", request->name);
    Spec spec = spec_parse(request->name);
    if (team->rank == 0)
        output_probe(request->model_path);
    if (team->rank == 0 && request->report_path)
        output_probe(request->report_path);
    return spec;
}

static void open_report(Report *report, const Request *request, const Spec *spec,
                        const LabelledTable *labelled)
{
    Bytes spelled = {0};
    spec_spell(spec, &spelled);
    report_command(report, &request->command);
    note(&report->text, "model: %s", spelled.data);
    bytes_append(&report->text, labelled->comments.data, labelled->comments.size);
    bytes_free(&spelled);
}

static Answers held_out_answers(const Fit *fit, const LabelledTable *labelled)
{
    Answers answers = answers_blank(labelled, fit->held_out.rows, fit->held_out.count, true);
    answers_take(&answers, 0, answers.rows, fit->model.encoding, fit->held_out.outputs);
    return answers;
}

static Figure figure_of(Measure measure, const Answers *answers)
{
    return measure_figure(measure, measure_score(measure, answers, NULL));
}

static void explain(Report *report, const char *column, const char *rows, const Answers *answers)
{
    Measure first = answers->classes ? MEASURE_AUC : MEASURE_MAE;
    Measure second = answers->classes ? MEASURE_LOGLOSS : MEASURE_R2;
    note(&report->text, "%s is the %s on %d %s; %s %s, %s %s", column,
         measures[plain_measure(answers->classes)].title, answers->rows, rows,
         measures[first].title, figure_of(first, answers).text, measures[second].title,
         figure_of(second, answers).text);
}

static void finish_report(Report *report, const Fit *fit, const LabelledTable *labelled,
                          const int32_t *rows)
{
    bool validated = fit->held_out.count > 0, tested = labelled->test_rows > 0;
    Measure measure = plain_measure(labelled->classes.count);
    Answers own = validated ? held_out_answers(fit, labelled)
                            : answers_of(&fit->model, labelled, rows, labelled->rows, false);
    Answers test = {0};
    const ReportColumn columns[] = {{"model", 9, true},
                                    {validated ? "validation" : "train", 10, false},
                                    {"params", 8, false},
                                    {"seconds", 10, false},
                                    {"test", 10, false}};
    report_columns(report, columns, LENGTH(columns) - !tested);
    report_cell(report, "%s", fit->model.kind->name);
    report_cell(report, "%s", figure_of(measure, &own).text);
    report_cell(report, "%" PRId64, fit->model.kind->parameters(fit->model.body));
    report_cell(report, "%.6f", fit->seconds);
    if (tested) {
        test = answers_of(&fit->model, labelled, rows + labelled->rows, labelled->test_rows, true);
        report_cell(report, "%s", figure_of(measure, &test).text);
    }
    if (validated)
        explain(report, "validation", "rows that cross-validation held out", &own);
    else
        note(&report->text, "train is the %s on rows that the model has seen; examseq tests it",
             measures[measure].title);
    if (tested)
        explain(report, "test", "rows of -T", &test);
    answers_free(&own);
    answers_free(&test);
}

static void fit_and_save(const Request *request, const Spec *spec, const LabelledTable *labelled,
                         Team *team)
{
    bool reports = team->rank == 0 && (request->report_path || !is_dash(request->model_path));
    Output *output = reports ? output_open(request->report_path) : NULL;
    Report report = {0};
    open_report(&report, request, spec, labelled);
    if (reports)
        output_send(output, &report.text);
    int32_t *rows = NEW(int32_t, labelled->rows + labelled->test_rows);
    for (int r = 0; r < labelled->rows + labelled->test_rows; r++)
        rows[r] = r;

    progress_begin("fitting");
    Fit fit = fit_rows(spec, labelled, rows, labelled->rows, request->balanced,
                       rng_seeded((uint64_t)request->seed), team);
    progress_end();
    if (team->rank == 0)
        model_save(&fit.model, request->model_path);
    if (reports) {
        finish_report(&report, &fit, labelled, rows);
        output_send(output, &report.text);
        output_close(output);
    }
    fit_free(&fit);
    report_free(&report);
    free(rows);
}

int fit_main(int argc, char **argv, Team *team)
{
    Request request;
    declare(&request);
    if (!command_parse(&request.command, argc, argv))
        return STATUS_DONE;
    Spec spec = check_request(&request, team);
    LabelledTable labelled = labelled_load(request.command.operands[0], &request.table, team);
    if (request.balanced && !labelled.labels)
        fail("-b balances classes, and the target is numeric");
    fit_and_save(&request, &spec, &labelled, team);
    labelled_free(&labelled);
    return STATUS_DONE;
}
