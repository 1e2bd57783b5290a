/* Fit one classifier to a whole table and save it. */
#include "base/fail.h"
#include "base/memory.h"
#include "learn/fit.h"
#include "run/report.h"

#include <inttypes.h>
#include <string.h>

static double training_accuracy(const Model *model, const LabelledTable *labelled,
                                const int32_t *rows)
{
    int32_t *answers = NEW(int32_t, labelled->rows);
    fit_answer(model, labelled, rows, labelled->rows, answers);
    int hits = 0;
    for (int r = 0; r < labelled->rows; r++)
        hits += answers[r] == labelled->labels[r];
    free(answers);
    return 100.0 * hits / labelled->rows;
}

static void open_report(Report *report, const Command *command, const Spec *spec,
                        const LabelledTable *labelled)
{
    Bytes spelled = {0};
    spec_spell(spec, &spelled);
    report_command(report, command);
    note(&report->text, "model: %s", spelled.data);
    bytes_append(&report->text, labelled->comments.data, labelled->comments.size);
    bytes_free(&spelled);
}

static void finish_report(Report *report, const Model *model, double accuracy, double seconds)
{
    static const ReportColumn columns[] = {
        {"model", 9, true}, {"train", 6, false}, {"params", 8, false}, {"seconds", 10, false}};
    report_columns(report, columns, LENGTH(columns));
    report_cell(report, "%s", model->kind->name);
    report_cell(report, "%.2f", accuracy);
    report_cell(report, "%" PRId64, model->kind->parameters(model->body));
    report_cell(report, "%.6f", seconds);
    note(&report->text, "train is the score on rows that the model has seen; examseq tests it");
    Output *output = output_open(NULL);
    output_send(output, &report->text);
    output_close(output);
    report_free(report);
}

static void fit_and_save(const Command *command, const Spec *spec, const LabelledTable *labelled,
                         Rng rng, const char *path)
{
    int32_t *rows = NEW(int32_t, labelled->rows);
    for (int r = 0; r < labelled->rows; r++)
        rows[r] = r;
    double seconds;
    Model model = fit_model(spec, labelled, rows, labelled->rows, rng, &seconds);
    model_save(&model, path);
    if (!is_dash(path)) {
        Report report = {0};
        open_report(&report, command, spec, labelled);
        finish_report(&report, &model, training_accuracy(&model, labelled, rows), seconds);
    }
    model_free(&model);
    free(rows);
}

int main(int argc, char **argv)
{
    const char *name = "auto", *path = NULL;
    int64_t seed = 1;
    const Option rows[] = {
        {'a', "MODEL", "the model, as in forest:trees=500 (default: auto)", .text = &name},
        {'s', "SEED", "seed (default: 1)", .large = &seed, .low = 0, .high = 9e18},
        {'o', "MODEL", "save the model here; required", .output = &path},
    };
    TableOptions table = {.classes_only = true};
    Command command = {"Fit one classifier to a whole table and save it.", "-o MODEL FILE",
                       .least_operands = 1, .most_operands = 1};
    labelled_declare(&command, &table);
    COMMAND_ADD(&command, rows);
    if (!command_parse(&command, argc, argv))
        return STATUS_DONE;
    if (!path)
        fail("expected -o MODEL, the file to save the model in; try -h");
    if (strchr(name, ','))
        fail("-a %s: expected one model; examseq compares several", name);
    Spec spec = spec_parse(name);
    output_probe(path);
    LabelledTable labelled = labelled_load(command.operands[0], &table, team_solo());
    fit_and_save(&command, &spec, &labelled, rng_seeded((uint64_t)seed), path);
    labelled_free(&labelled);
    return STATUS_DONE;
}
