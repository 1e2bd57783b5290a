#include "exam/exam.h"

#include "base/fail.h"
#include "base/memory.h"
#include "exam/dispatch.h"
#include "exam/html.h"
#include "exam/log.h"
#include "exam/scoreboard.h"
#include "learn/kinds.h"

#include <string.h>

#define DEFAULT_MODELS "replicant,forest,mlp,boost,som,linear"

enum { SPLIT_LIMIT = 10000, NO_MEASURE = -1 };
/* Shuffling more columns than this takes long, so the page has their importance only with -i. */
enum { PAGE_COLUMN_LIMIT = 256 };

typedef struct {
    Command command;
    TableOptions table;
    SplitOptions splitting;
    const char *list, *imported, *log, *importance, *page, *report, *checkpoint;
    const char *measure_names[MEASURE_MAE + 2];
    int measure;
    int64_t seed;
    bool dump;

    /* The list, parsed. */
    Words names;
    Spec *specs;

    Protocol protocol;
} Exam;

static void declare(Exam *exam)
{
    *exam = (Exam){.command = {"Compare models on the same splits of a table.", "FILE",
                               .least_operands = 1, .most_operands = 1},
                   .splitting = {.count = 10, .share = 0.2},
                   .list = DEFAULT_MODELS,
                   .measure = NO_MEASURE,
                   .seed = 1};
    for (Measure measure = 0; measure <= MEASURE_MAE; measure++)
        exam->measure_names[measure] = measures[measure].name;
    const Option rows[] = {
        {'T', "FILE", "test on these rows, in one split", .input = &exam->table.tested},
        {'a', "LIST", "models, as in boost:depth=3,auto (default: " DEFAULT_MODELS ")",
         .text = &exam->list},
        {'r', "N", "number of splits (default: 10)", .integer = &exam->splitting.count, .low = 1,
         .high = SPLIT_LIMIT},
        {'f', "F", "share of the rows to test, or from 1 up their number (default: 0.2)",
         .real = &exam->splitting.share, .low = 0, .high = 1e9},
        {'u', NULL, "draw each split independently and unstratified, not by cross-validation",
         .flag = &exam->splitting.independent},
        {'s', "SEED", "seed of the splits and the models (default: 1)", .large = &exam->seed,
         .low = 0, .high = 9e18},
        {'m', "MEASURE",
         "rank by accuracy, recall, auc, logloss, rmse or mae (default: by the target)",
         .integer = &exam->measure, .choices = exam->measure_names},
        {'b', NULL, "answer as if all classes were equally common",
         .flag = &exam->protocol.balanced},
        {'d', NULL, "print the splits as CSV and exit", .flag = &exam->dump},
        {'l', "FILE", "write every answer as CSV", .output = &exam->log},
        {'y', "FILE", "also score these answers, in the format of -l", .input = &exam->imported},
        {'i', "FILE", "write each column's permutation importance", .output = &exam->importance},
        {'o', "FILE", "write a report as one HTML file", .output = &exam->page},
        {'j', "FILE", "write the report here, not to standard output", .output = &exam->report},
        {'k', "FILE", "checkpoint here, and resume from here", .output = &exam->checkpoint},
    };
    labelled_declare(&exam->command, &exam->table);
    COMMAND_ADD(&exam->command, rows);
}

static void parse_list(Exam *exam)
{
    if (strcmp(exam->list, "none") == 0) {
        if (!exam->imported || exam->importance)
            fail("-a none: %s", exam->imported ? "there is no model to measure for -i"
                                               : "there is nothing to score without -y");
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

static void check_options(Exam *exam)
{
    for (const char *letter = "rfu"; exam->table.tested && *letter; letter++)
        if (command_gave(&exam->command, *letter))
            fail("-%c: with -T there is one split, of the table against that file", *letter);
    if (exam->table.tested)
        exam->splitting = (SplitOptions){.share = -1}; /* so that the report does not spell them */
    for (const char *letter = "lyiok"; exam->dump && *letter; letter++)
        if (command_gave(&exam->command, *letter))
            fail("-d prints the splits and fits nothing, so it cannot go with -%c", *letter);
    if (is_dash(exam->imported) && (is_dash(exam->command.operands[0]) ||
                                    is_dash(exam->table.added) || is_dash(exam->table.tested)))
        fail("-y -: standard input cannot hold both a table and the answers");
}

/* Find out before the fits what would spoil the files after them. */
static void check_files(const Exam *exam)
{
    const char *outputs[] = {exam->report ? exam->report : "-", exam->log, exam->importance,
                             exam->page};
    int to_standard = 0;
    for (int i = 0; i < LENGTH(outputs); i++) {
        to_standard += is_dash(outputs[i]);
        if (outputs[i])
            output_probe(outputs[i]);
    }
    if (to_standard > 1)
        fail(
            "only one of the report, -l, -i and -o can go to standard output: name a file with -j");
}

static int count_columns(const LabelledTable *labelled, Role role)
{
    int count;
    free(role_columns(labelled->roles, labelled->table.columns, role, &count));
    return count;
}

static void check_target(const Exam *exam)
{
    const LabelledTable *labelled = &exam->protocol.labelled;
    bool numeric = !labelled->labels;
    const char *target =
        numeric ? "is numeric (-F takes it as classes)" : "holds classes (-R takes it as numeric)";
    if (numeric && count_columns(labelled, ROLE_TARGET) > 1)
        fail("-C %s: the exam takes one numeric target at a time", exam->table.target);
    if (numeric && exam->protocol.balanced)
        fail("-b balances classes, and the target %s", target);
    if (exam->measure != NO_MEASURE && measures[exam->measure].numeric != numeric)
        fail("-m %s does not suit the target, which %s", measures[exam->measure].name, target);
}

/* Whether some split tests more than one class. */
static bool has_auc(const Protocol *protocol)
{
    for (int split = 0; split < protocol->splits.count; split++) {
        const uint8_t *parts = split_parts(&protocol->splits, split);
        for (int r = 0, first = -1; r < protocol->splits.rows; r++) {
            if (parts[r] != PART_TEST)
                continue;
            if (first >= 0 && protocol->labelled.labels[r] != first)
                return true;
            first = protocol->labelled.labels[r];
        }
    }
    return false;
}

/* Where one class has most of the rows, always answering it is accurate, and of no use. */
static void choose_measure(Exam *exam)
{
    Protocol *protocol = &exam->protocol;
    const LabelledTable *labelled = &protocol->labelled;
    int32_t *sizes = NEW(int32_t, labelled->classes.count + 2), most = 0;
    for (int r = 0; labelled->labels && r < labelled->own_rows; r++) {
        sizes[labelled->labels[r]]++;
        most = MAX(most, sizes[labelled->labels[r]]);
    }
    protocol->rarer = sizes[1] <= sizes[0];
    free(sizes);
    if (exam->measure == MEASURE_AUC && !has_auc(protocol))
        fail("-m auc: no split tests more than one class");
    if (exam->measure == NO_MEASURE)
        exam->measure = most > 0.8 * labelled->own_rows && has_auc(protocol)
                            ? MEASURE_AUC
                            : (int)plain_measure(labelled->classes.count);
    protocol->measure = (Measure)exam->measure;
}

static void choose_what_to_keep(Exam *exam)
{
    Protocol *protocol = &exam->protocol;
    bool can_shuffle = protocol->splits.test_rows >= 2;
    if (exam->importance && !can_shuffle)
        fail("-i: shuffling needs at least 2 test rows in a split");
    bool narrow = count_columns(&protocol->labelled, ROLE_INPUT) <= PAGE_COLUMN_LIMIT;
    protocol->keep =
        (exam->log ? KEEP_TRAIN | KEEP_TEST : 0) | (exam->page ? KEEP_TEST | KEEP_MODEL : 0) |
        (exam->importance || (exam->page && narrow && can_shuffle) ? KEEP_IMPORTANCE : 0);
}

static void check_memory(const Exam *exam)
{
    const Protocol *protocol = &exam->protocol;
    double tested = protocol->splits.test_rows;
    double kept = protocol->keep & KEEP_TRAIN  ? protocol->splits.rows
                  : protocol->keep & KEEP_TEST ? tested
                                               : 0;
    double trial =
        sizeof(Trial) + 8 * tested + (16 + 4.0 * protocol->labelled.classes.count) * kept;
    /* A checkpoint's text is twice the size of what it holds. */
    memory_require(trial * exam->names.count * protocol->splits.count * (exam->checkpoint ? 3 : 1),
                   "the answers of all models on all splits");
}

/* Answers without probabilities have no AUC, so if there are no others, accuracy ranks them. */
static void import_answers(Exam *exam, Results *results)
{
    Protocol *protocol = &exam->protocol;
    log_read(results, exam->imported);
    bool scored = exam->names.count > 0 ||
                  (protocol->measure != MEASURE_AUC && protocol->measure != MEASURE_LOGLOSS);
    for (int i = exam->names.count; i < results->entry_count; i++)
        scored |= results->entries[i].trials->answers[PART_TEST].probabilities != NULL;
    if (!scored && command_gave(&exam->command, 'm'))
        fail("-m %s needs probabilities: give %s a column p_LABEL for each class",
             measures[exam->measure].name, input_name(exam->imported));
    if (!scored)
        exam->measure = protocol->measure = MEASURE_ACCURACY;
    for (int i = exam->names.count; i < results->entry_count; i++)
        for (int split = 0; split < protocol->splits.count; split++)
            trial_score(protocol, &results->entries[i].trials[split]);
}

static void spell_models(const Exam *exam, Bytes *text)
{
    for (int i = 0; i < exam->names.count; i++) {
        bytes_puts(text, i ? " " : "");
        spec_spell(&exam->specs[i], text);
    }
    bytes_puts(text, exam->names.count ? "" : "none but those of -y");
}

static void describe_splits(const Exam *exam, Bytes *comments)
{
    const LabelledTable *labelled = &exam->protocol.labelled;
    const Splits *splits = &exam->protocol.splits;
    const char *added =
        labelled->rows > labelled->own_rows ? "; the rows of -A join the training" : "";
    if (exam->table.tested)
        note(comments, "splits: 1, with %d rows to train on and the %d of %s to test%s",
             labelled->own_rows, labelled->test_rows, input_name(exam->table.tested), added);
    else
        note(comments, "splits: %d, with %s%.0f rows to train on and %.0f to test, %s%s",
             splits->count, labelled->groups ? "whole groups: on average " : "",
             labelled->own_rows - splits->test_rows, splits->test_rows,
             exam->splitting.independent ? "drawn independently"
             : labelled->labels          ? "stratified, by turns (-u draws them independently)"
                                         : "by turns (-u draws them independently)",
             added);
}

static Bytes opening_comments(const Exam *exam)
{
    const LabelledTable *labelled = &exam->protocol.labelled;
    Report report = {0};
    Bytes models = {0};
    report_command(&report, &exam->command);
    spell_models(exam, &models);
    note(&report.text, "models: %s", models.data);
    bytes_free(&models);
    describe_splits(exam, &report.text);
    if (exam->measure == MEASURE_AUC && !command_gave(&exam->command, 'm'))
        note(
            &report.text,
            "measure: AUC, as one class has over 80%% of the rows (-m accuracy ranks by accuracy)");
    if (!labelled->labels)
        note(&report.text, "regression: train and test are the RMSE, in the target's units");
    bytes_append(&report.text, labelled->comments.data, labelled->comments.size);
    return report.text;
}

static void write_files(const Exam *exam, const Results *results, const Bytes *comments)
{
    if (exam->log)
        log_write(results, exam->log);
    if (exam->importance) {
        Report report = {0};
        report_command(&report, &exam->command);
        importance_write(&report, results);
        file_write(exam->importance, &report.text);
        report_free(&report);
    }
    if (exam->page) {
        Bytes page = {0};
        html_report(&page, results, comments);
        file_write(exam->page, &page);
        bytes_free(&page);
    }
}

/* The checkpoint comes first and the scores next, so that no failed write of a file loses them. */
static bool conduct(Exam *exam, Dispatch *dispatch, Team *team)
{
    Bytes comments = opening_comments(exam);
    Report report = {0};
    Output *output = output_open(exam->report);
    bytes_append(&report.text, comments.data, comments.size);
    output_send(output, &report.text);
    bool finished = dispatch_run(dispatch, team);
    exam_checkpoint_save(dispatch->checkpoint);
    results_conclude(dispatch->results);
    scoreboard_write(&report, dispatch->results);
    scoreboard_remarks(&report.text, dispatch->results);
    output_send(output, &report.text);
    output_close(output);
    if (dispatch->results->splits > 0)
        write_files(exam, dispatch->results, &comments);
    if (!finished)
        notice("stopped by a signal; %s", exam->checkpoint
                                              ? "the same command resumes from the checkpoint"
                                              : "with -k, an exam can be resumed");
    report_free(&report);
    bytes_free(&comments);
    return finished;
}

/* Returns false after a signal. */
static bool examine(Exam *exam, Team *team)
{
    Protocol *protocol = &exam->protocol;
    check_target(exam);
    choose_measure(exam);
    choose_what_to_keep(exam);
    Results results = {.protocol = protocol};
    ExamCheckpoint checkpoint = {exam->checkpoint, .protocol = protocol, .results = &results,
                                 .entries = exam->names.count};
    Dispatch dispatch = {protocol, exam->specs, exam->names.count, &results, &checkpoint};
    if (team->rank == 0) {
        for (int i = 0; i < exam->names.count; i++)
            results_add(&results, exam->names.texts[i]);
        spell_models(exam, &checkpoint.options);
        command_spell_options(&exam->command, "ATalyiojk", &checkpoint.options);
        exam_checkpoint_open(&checkpoint);
        check_memory(exam);
        if (exam->imported)
            import_answers(exam, &results);
    }
    team_share(team, &protocol->keep, sizeof protocol->keep);
    bool finished =
        team->rank == 0 ? conduct(exam, &dispatch, team) : dispatch_run(&dispatch, team);
    bytes_free(&checkpoint.options);
    results_free(&results);
    return finished;
}

int exam_main(int argc, char **argv, Team *team)
{
    static Exam exam; /* a fit that a signal has left behind reads it until the process ends */
    declare(&exam);
    if (!command_parse(&exam.command, argc, argv))
        return STATUS_DONE;
    if (!exam.dump || command_gave(&exam.command, 'a'))
        parse_list(&exam);
    check_options(&exam);
    if (team->rank == 0)
        check_files(&exam);
    Protocol *protocol = &exam.protocol;
    protocol->seed = exam.splitting.seed = (uint64_t)exam.seed;
    protocol->labelled = labelled_load(exam.command.operands[0], &exam.table, team);
    protocol->splits = exam.table.tested ? splits_external(&protocol->labelled)
                                         : splits_draw(&protocol->labelled, exam.splitting);
    if (!exam.dump && !examine(&exam, team))
        return STATUS_STOPPED;
    if (exam.dump && team->rank == 0)
        splits_write(protocol, exam.report);
    splits_free(&protocol->splits);
    labelled_free(&protocol->labelled);
    words_free(&exam.names);
    free(exam.specs);
    return STATUS_DONE;
}
