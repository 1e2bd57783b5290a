#include "run/checkpoint.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "base/version.h"
#include "model/model.h"
#include "model/network.h"
#include "run/format1.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VERSION = 2, HASHED_CODES = 1 << 16, BLOCK_BYTES = 1 << 16 };

static const int64_t count_limit = INT64_MAX / 4; /* so that an inherited count can be added to */
static const char *const phase_names[] = {"open", "spent", "closed", NULL};

/* Targets that are computed follow from the options, so a sample of them is enough. */
static uint64_t hash_patterns(uint64_t hash, const Patterns *patterns, const Shape *shape)
{
    size_t floats = (size_t)patterns_extent(patterns) * sizeof(float);
    if (patterns->count == 0)
        return hash;
    hash = hash_bytes(hash, &patterns->count, sizeof patterns->count);
    if (patterns->input == INPUT_ROWS)
        hash = hash_bytes(hash, patterns->rows, floats * (size_t)shape->inputs);
    if (patterns->target == TARGET_VALUES)
        return hash_bytes(hash, patterns->values, floats * (size_t)shape->outputs);
    int hashed = patterns->code ? MIN(patterns->count, HASHED_CODES) : patterns->count;
    for (int32_t k = 0; k < hashed; k++) {
        int32_t code = pattern_code(patterns, k);
        hash = hash_bytes(hash, &code, sizeof code);
    }
    return hash;
}

uint64_t problem_hash(const Problem *problem, const Net *start)
{
    const Shape *shape = &problem->shape;
    int sizes[] = {shape->inputs, shape->hidden, shape->outputs, problem->held_back};
    uint64_t hash = hash_bytes(HASH_START, sizes, sizeof sizes);
    hash = hash_patterns(hash, &problem->patterns, shape);
    hash = hash_patterns(hash, &problem->test, shape);
    if (problem->fitness)
        hash = hash_bytes(hash, &problem->goal, sizeof problem->goal);
    if (start)
        hash = hash_bytes(hash, start->weights, (size_t)shape_weights(shape) * sizeof(float));
    return hash;
}

/* A hash of 0 stays 0. */
static uint64_t hash_file(uint64_t hash, const char *path)
{
    struct stat status;
    if (!path || hash == 0)
        return hash;
    if ((is_dash(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return 0;
    char block[BLOCK_BYTES];
    int file = is_dash(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    ssize_t size;
    for (off_t at = 0; (size = pread(file, block, sizeof block, at)) > 0; at += size)
        hash = hash_bytes(hash, block, (size_t)size);
    close(file);
    return size < 0 ? 0 : hash;
}

/* Another release may code a table in other ways, but it cannot change the table's bytes. */
static uint64_t hash_files(const Command *command)
{
    uint64_t hash = HASH_START;
    for (int i = 0; i < command->operand_count; i++)
        hash = hash_file(hash, command->operands[i]);
    for (int i = 0; i < command->option_count; i++)
        if (command->options[i].input)
            hash = hash_file(hash, *command->options[i].input);
    return hash;
}

/* Budgets and the names of files are free to differ. */
static void spell_options(const Command *command, bool given_only, Bytes *line)
{
    char omitted[OPTION_LIMIT + 3] = "gt";
    for (int i = 0, count = 2; i < command->option_count; i++)
        if (command->options[i].input || command->options[i].output ||
            (given_only && !command->given[i]))
            omitted[count++] = command->options[i].letter;
    bytes_resize(line, line->size);
    command_spell_options(command, omitted, line);
}

static void complete_fingerprint(Fingerprint *own, const Job *job)
{
    Bytes given = {0};
    bytes_printf(&given, "%s%s", job->problem.name,
                 command_has(&job->command, 'p') ? "seq" : "back");
    bytes_puts(&own->options, given.data);
    spell_options(&job->command, false, &own->options);
    bytes_puts(&given, own->given.data);
    bytes_free(&own->given);
    own->given = given;
    own->patterns = problem_hash(&job->problem, job->task.start);
    own->files = hash_files(&job->command);
}

static void fingerprint_free(Fingerprint *fingerprint)
{
    bytes_free(&fingerprint->release);
    bytes_free(&fingerprint->given);
    bytes_free(&fingerprint->options);
}

static void text_archive(Archive *archive, const char *tag, Bytes *text)
{
    archive_tag(archive, tag);
    archive_bytes(archive, text);
}

static void head_archive(Archive *archive, Checkpoint *checkpoint, Fingerprint *fingerprint)
{
    archive_begin(archive, "checkpoint", VERSION);
    text_archive(archive, "options", &fingerprint->options);
    archive_tag(archive, "data");
    archive_bits(archive, &fingerprint->patterns);
    if (archive->version == 1) {
        bytes_puts(&fingerprint->release, "1.0");
        return;
    }
    archive_bits(archive, &fingerprint->files);
    text_archive(archive, "given", &fingerprint->given);
    text_archive(archive, "release", &fingerprint->release);
    text_archive(archive, "table", &checkpoint->table);
    archive_bool(archive, &checkpoint->inherits_table);
}

static bool same_text(const Bytes *a, const Bytes *b)
{
    return strcmp(a->data, b->data) == 0;
}

static bool is_foreign(const Checkpoint *checkpoint)
{
    return checkpoint->archive.version < VERSION ||
           !same_text(&checkpoint->filed.release, &checkpoint->own.release);
}

/* An empty file, as mktemp leaves it, is no checkpoint yet. */
Checkpoint *checkpoint_open(const Job *job, Bytes text)
{
    Checkpoint *checkpoint = NEW(Checkpoint, 1);
    bytes_puts(&checkpoint->own.release, BROOD_VERSION);
    spell_options(&job->command, true, &checkpoint->own.given);
    checkpoint->text = text;
    if (checkpoint->text.size == 0)
        return checkpoint;
    checkpoint->archive = archive_reader(&checkpoint->text, job->checkpoint_path);
    head_archive(&checkpoint->archive, checkpoint, &checkpoint->filed);
    if (checkpoint->archive.version == 1)
        format1_recall_table(checkpoint, job);
    checkpoint->inherits_table |= is_foreign(checkpoint) && checkpoint->table.size > 0;
    return checkpoint;
}

void checkpoint_free(Checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    fingerprint_free(&checkpoint->filed);
    fingerprint_free(&checkpoint->own);
    bytes_free(&checkpoint->text);
    bytes_free(&checkpoint->table);
    bytes_free(&checkpoint->comments);
    free(checkpoint);
}

/* By its bits: a million rows must be written within a second. */
static void real_archive(Archive *archive, double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    archive_bits(archive, &bits);
    memcpy(value, &bits, sizeof bits);
}

static void weights_archive(Archive *archive, Bytes *weights, const Job *job)
{
    bool present = weights->size > 0;
    archive_bool(archive, &present);
    if (!present)
        return;
    archive_expect(archive, shape_weights(&job->problem.shape));
    bytes_resize(weights, weight_bytes(job));
    archive_words(archive, weights->data, weights->size / sizeof(float));
}

static void saved_run_archive(Archive *archive, SavedRun *saved, const Job *job)
{
    Progress *inherited = &saved->inherited;
    archive_tag(archive, "network");
    weights_archive(archive, &saved->best, job);
    archive_tag(archive, "inherited");
    archive_large(archive, &inherited->steps, 0, count_limit);
    archive_large(archive, &inherited->restarts, 0, count_limit);
    archive_large(archive, &inherited->presentations, 0, count_limit);
    archive_large(archive, &inherited->evaluations, 0, count_limit);
    real_archive(archive, &inherited->fitness);
    weights_archive(archive, &saved->start, job);
    text_archive(archive, "state", &saved->state);
}

/* What format 2 added to the line of a run, and the lines after it. */
static void rest_archive(Archive *archive, RunRecord *record, const Job *job)
{
    Outcome *outcome = &record->outcome;
    int origin = (int)outcome->origin;
    bool saved = record->saved;
    archive_choice(archive, &origin, origin_names);
    outcome->origin = (Origin)origin;
    archive_bool(archive, &outcome->estimated);
    if (problem_is_regression(&job->problem)) {
        real_archive(archive, &outcome->validation);
        real_archive(archive, &outcome->r2);
    }
    if (job->problem.fitness) {
        archive_large(archive, &outcome->evaluations, 0, count_limit);
        real_archive(archive, &outcome->fitness);
    }
    archive_bool(archive, &saved);
    if (saved)
        saved_run_archive(archive, saved_run(record), job);
}

static void read_rest_of_format1(Archive *archive, RunRecord *record, const Job *job)
{
    record->outcome.origin = ORIGIN_SAVED;
    record->outcome.validation = record->outcome.r2 = NAN;
    if (record->outcome.phase == PHASE_CLOSED)
        return;
    archive_bytes(archive, &saved_run(record)->state);
    format1_find_best(record->saved, job, archive->name);
}

static void record_archive(Archive *archive, RunRecord *record, const Job *job)
{
    Outcome *outcome = &record->outcome;
    int phase = (int)outcome->phase;
    archive_tag(archive, "run");
    archive_choice(archive, &phase, phase_names);
    outcome->phase = (Phase)phase;
    archive_large(archive, &outcome->steps, 0, count_limit);
    archive_large(archive, &outcome->restarts, 0, count_limit);
    archive_large(archive, &outcome->presentations, 0, count_limit);
    archive_large(archive, &record->traced, 0, count_limit);
    real_archive(archive, &outcome->seconds);
    if (!(outcome->seconds >= 0 && outcome->seconds < 1e12))
        archive_fail(archive, "the run's time is out of range");
    if (outcome->phase != PHASE_OPEN) {
        archive_int(archive, &outcome->wrong, 0, INT32_MAX);
        real_archive(archive, &outcome->error);
        real_archive(archive, &outcome->test);
    }
    (archive->version == 1 ? read_rest_of_format1 : rest_archive)(archive, record, job);
}

static bool is_blank(const RunRecord *record)
{
    return record->outcome.phase == PHASE_OPEN && !record->saved && record->traced == 0;
}

static bool has_run_in(const JobResults *results, Phase phase)
{
    for (int run = 0; run < results->job->runs; run++)
        if (results->runs[run].outcome.phase == phase)
            return true;
    return false;
}

static void winner_archive(Archive *archive, JobResults *results, Phase phase)
{
    if (!has_run_in(results, phase))
        return;
    Winner *winner = &results->winners[phase];
    const Problem *problem = &results->job->problem;
    if (archive->reading)
        winner->net = net_new(&problem->shape);
    archive_tag(archive, "best");
    archive_int(archive, &winner->run, 0, results->job->runs - 1);
    if (results->runs[winner->run].outcome.phase != phase)
        archive_fail(archive, "the best network is of a run in another phase");
    if (archive->version == 1) {
        int wrong;
        archive_int(archive, &wrong, 0, INT32_MAX);
        winner->merit.wrong = (double)wrong / problem->patterns.count;
    } else {
        real_archive(archive, &winner->merit.wrong);
    }
    real_archive(archive, &winner->merit.error);
    archive_words(archive, winner->net.weights, (size_t)shape_weights(&problem->shape));
}

static void results_archive(Archive *archive, JobResults *results, Budget *budget)
{
    const Job *job = results->job;
    archive_tag(archive, "budget");
    archive_large(archive, &budget->steps, -1, INT64_MAX);
    archive_double(archive, &budget->seconds);
    archive_tag(archive, "trace");
    archive_large(archive, &results->trace.size, 0, INT64_MAX);
    archive_bits(archive, &results->trace.hash);
    int begun = archive->reading ? 0 : job->runs;
    while (begun > 0 && is_blank(&results->runs[begun - 1]))
        begun--;
    archive_tag(archive, "runs");
    archive_int(archive, &begun, 0, job->runs);
    for (int run = 0; run < begun; run++)
        record_archive(archive, &results->runs[run], job);
    winner_archive(archive, results, PHASE_SPENT);
    winner_archive(archive, results, PHASE_CLOSED);
    archive_end(archive);
}

/* Return whether the job is the same to the last default, so that the trainer's states fit it. */
static bool check_same_job(const Checkpoint *checkpoint, const Job *job)
{
    const Fingerprint *filed = &checkpoint->filed, *own = &checkpoint->own;
    bool format1 = checkpoint->archive.version == 1, foreign = is_foreign(checkpoint);
    bool same_options = same_text(&filed->options, &own->options);
    if (!same_options &&
        !(format1 ? format1_same_options(checkpoint, job) : same_text(&filed->given, &own->given)))
        fail("%s: this checkpoint is of other options: it has \"%s\", not \"%s\"",
             job->checkpoint_path, filed->options.data, own->options.data);
    bool files_known = filed->files != 0 && own->files != 0,
         same_files = filed->files == own->files;
    bool same_data =
        filed->patterns == own->patterns && !(job->problem.fitness && files_known && !same_files);
    bool recoded =
        foreign && checkpoint->inherits_table && (format1 || (files_known && same_files));
    if (!same_data && !recoded)
        fail("%s: this checkpoint is of other data, or of another -w", job->checkpoint_path);
    return same_options && !foreign;
}

static double limit_of(double budget)
{
    return budget < 0 ? HUGE_VAL : budget;
}

/* With no budget a run gives up by itself, and any budget makes it go on. */
static bool allows_more(Budget budget, Budget earlier)
{
    if (earlier.steps < 0 && earlier.seconds < 0)
        return budget.steps >= 0 || budget.seconds >= 0;
    return limit_of((double)budget.steps) > limit_of((double)earlier.steps) ||
           limit_of(budget.seconds) > limit_of(earlier.seconds);
}

void checkpoint_load(Checkpoint *checkpoint, JobResults *results)
{
    const Job *job = results->job;
    complete_fingerprint(&checkpoint->own, job);
    if (checkpoint->archive.version > 0) {
        bool states_fit = check_same_job(checkpoint, job);
        Budget budget;
        results_archive(&checkpoint->archive, results, &budget);
        job_results_recount(results);
        if (!states_fit) {
            job_results_inherit(results);
            note(&checkpoint->comments,
                 "resumed from brood %s, which ran \"%s\": unfinished runs go on from their best "
                 "networks",
                 checkpoint->filed.release.data, checkpoint->filed.options.data);
        }
        if (allows_more(job->budget, budget))
            job_results_reopen(results);
    }
    bytes_free(&checkpoint->text);
    if (job->problem.encoding && checkpoint->table.size == 0) {
        Network blank = {.net = net_new(&job->problem.shape)};
        checkpoint->table = model_text(
            &(Model){.kind = &network_kind, .body = &blank, .encoding = job->problem.encoding});
        net_free(&blank.net);
    }
}

Bytes checkpoint_text(Checkpoint *checkpoint, JobResults *results)
{
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    Budget budget = results->job->budget;
    head_archive(&archive, checkpoint, &checkpoint->own);
    results_archive(&archive, results, &budget);
    return text;
}
