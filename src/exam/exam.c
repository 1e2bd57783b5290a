#include "exam/exam.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"
#include "exam/dispatch.h"
#include "exam/html.h"
#include "exam/log.h"
#include "exam/scoreboard.h"

#include <string.h>

#define DEFAULT_MODELS "replicant,forest,mlp,boost,som"

enum { MODEL_LIMIT = 1000, SPLIT_LIMIT = 10000 };

typedef struct {
    Command command;
    TableOptions table;
    const char *list, *log, *outside, *page, *report;
    int splits;
    double share;
    int64_t seed;
    bool dump;

    /* The list, parsed. */
    Words names;
    Spec *specs;
} Exam;

static void declare(Exam *exam)
{
    *exam = (Exam){.command = {"Compare classifiers on the same random splits of a table.", "FILE",
                               .least_operands = 1, .most_operands = 1},
                   .table.classes_only = true,
                   .list = DEFAULT_MODELS,
                   .splits = 10,
                   .share = 0.2,
                   .seed = 1};
    const Option rows[] = {
        {'a', "LIST", "models, as in boost:depth=3,auto (default: " DEFAULT_MODELS ")",
         .text = &exam->list},
        {'r', "N", "number of splits (default: 10)", .integer = &exam->splits, .low = 1,
         .high = SPLIT_LIMIT},
        {'f', "F", "share of the rows to test, or from 1 up their number (default: 0.2)",
         .real = &exam->share, .low = 0, .high = 1e9},
        {'s', "SEED", "seed of the splits and the models (default: 1)", .large = &exam->seed,
         .low = 0, .high = 9e18},
        {'d', NULL, "print the splits as CSV and exit", .flag = &exam->dump},
        {'l', "FILE", "write every answer as CSV", .output = &exam->log},
        {'y', "FILE", "also score these answers, in the format of -l", .input = &exam->outside},
        {'o', "FILE", "write a report as one HTML file", .output = &exam->page},
        {'j', "FILE", "write the report here, not to standard output", .output = &exam->report},
    };
    labelled_declare(&exam->command, &exam->table);
    COMMAND_ADD(&exam->command, rows);
}

static void parse_list(Exam *exam)
{
    if (strcmp(exam->list, "none") == 0) {
        if (!exam->outside)
            fail("-a none: there is nothing to score without -y");
        return;
    }
    for (const char *item = exam->list;; item++) {
        size_t size = strcspn(item, ",");
        int count = exam->names.count;
        if (size == 0)
            fail("-a %s: a model's name is missing", exam->list);
        if (words_add(&exam->names, item, size) < count)
            fail("-a: %.*s is there twice", (int)size, item);
        if (count == MODEL_LIMIT)
            fail("-a: the list is past the limit of %d models", MODEL_LIMIT);
        RESIZE(exam->specs, count + 1);
        exam->specs[count] = spec_parse(exam->names.texts[count]);
        item += size;
        if (!*item)
            return;
    }
}

/* Find out before the fits what would spoil the files after them. */
static void check_files(const Exam *exam)
{
    const char *outputs[] = {exam->report ? exam->report : "-", exam->log, exam->page};
    int to_standard = 0;
    for (int i = 0; i < LENGTH(outputs); i++) {
        to_standard += is_dash(outputs[i]);
        if (outputs[i])
            output_probe(outputs[i]);
    }
    if (to_standard > 1)
        fail("only one of the report, -l and -o can go to standard output: name a file with -j");
    if (is_dash(exam->outside) &&
        (is_dash(exam->command.operands[0]) || is_dash(exam->table.added)))
        fail("-y -: standard input cannot hold both a table and the answers");
    if (exam->dump && (exam->log || exam->page || exam->outside))
        fail("-d prints the splits and fits nothing, so it cannot go with -l, -o or -y");
}

static void describe(const Exam *exam, Results *results)
{
    const LabelledTable *labelled = results->labelled;
    const Splits *splits = results->splits;
    results->title = labelled->table.name;
    command_spell(&exam->command, &results->command);
    Bytes models = {0};
    for (int i = 0; i < exam->names.count; i++) {
        bytes_puts(&models, i ? " " : "");
        spec_spell(&exam->specs[i], &models);
    }
    note(&results->comments, "models: %s", models.size ? models.data : "none but those of -y");
    bytes_free(&models);
    note(&results->comments, "splits: %d, with %s%.0f rows to train on and %.0f to test%s",
         splits->count, labelled->groups ? "whole groups: on average " : "",
         labelled->own_rows - splits->test_rows, splits->test_rows,
         labelled->rows > labelled->own_rows ? "; the rows of -A join the training" : "");
    if (labelled->comments.size)
        bytes_puts(&results->comments, labelled->comments.data);
}

/* The scores come first, so that no failed write of another file can lose them. */
static void publish(const Exam *exam, Results *results)
{
    results_conclude(results);
    describe(exam, results);
    Report report = {0};
    report_command(&report, &exam->command);
    bytes_append(&report.text, results->comments.data, results->comments.size);
    scoreboard_write(&report, results);
    Output *output = output_open(exam->report);
    output_send(output, &report.text);
    output_close(output);
    report_free(&report);
    if (exam->log)
        answers_write(results, exam->log);
    if (exam->page) {
        Bytes page = {0};
        html_report(&page, results);
        file_write(exam->page, &page);
        bytes_free(&page);
    }
}

static void examine(const Exam *exam, const LabelledTable *labelled, const Splits *splits,
                    Team *team)
{
    Dispatch dispatch = {labelled,
                         splits,
                         exam->specs,
                         exam->names.count,
                         (uint64_t)exam->seed,
                         .keep_answers = exam->log,
                         .keep_first = exam->page};
    if (team->rank > 0) {
        dispatch_run(&dispatch, team, NULL);
        return;
    }
    if (exam->log)
        memory_require(4.0 * exam->names.count * splits->count * splits->rows, "the log");
    Results results = results_new(labelled, splits);
    for (int i = 0; i < exam->names.count; i++)
        results_add(&results, exam->names.texts[i]);
    if (exam->outside)
        answers_read(&results, exam->outside);
    dispatch_run(&dispatch, team, &results);
    publish(exam, &results);
    results_free(&results);
}

int exam_main(int argc, char **argv, Team *team)
{
    Exam exam;
    declare(&exam);
    if (!command_parse(&exam.command, argc, argv))
        return STATUS_DONE;
    if (!exam.dump || command_gave(&exam.command, 'a'))
        parse_list(&exam);
    if (team->rank == 0)
        check_files(&exam);
    LabelledTable labelled = labelled_load(exam.command.operands[0], &exam.table, team);
    Splits splits = splits_draw(&labelled, exam.splits, exam.share, (uint64_t)exam.seed);
    if (!exam.dump)
        examine(&exam, &labelled, &splits, team);
    else if (team->rank == 0)
        splits_write(&splits, &labelled, exam.report);
    splits_free(&splits);
    labelled_free(&labelled);
    words_free(&exam.names);
    free(exam.specs);
    return STATUS_DONE;
}
