#include "run/checkpoint.h"

#include "base/fail.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { VERSION = 1, HASHED_CODES = 1 << 16 };

static const char *const phase_names[] = {"open", "spent", "closed", NULL};

/* Targets that are computed follow from the options, so a sample of them is enough. */
static uint64_t hash_patterns(uint64_t hash, const Patterns *patterns, const Shape *shape)
{
    size_t count = (size_t)patterns->count;
    if (count == 0)
        return hash;
    hash = hash_bytes(hash, &patterns->count, sizeof patterns->count);
    if (patterns->input == INPUT_ROWS)
        hash = hash_bytes(hash, patterns->rows, count * (size_t)shape->inputs * sizeof(float));
    if (patterns->target == TARGET_VALUES)
        return hash_bytes(hash, patterns->values, count * (size_t)shape->outputs * sizeof(float));
    int hashed = patterns->code ? MIN(patterns->count, HASHED_CODES) : patterns->count;
    for (int32_t k = 0; k < hashed; k++) {
        int32_t code = pattern_code(patterns, k);
        hash = hash_bytes(hash, &code, sizeof code);
    }
    return hash;
}

static uint64_t hash_data(const Job *job)
{
    const Problem *problem = &job->problem;
    const Shape *shape = &problem->shape;
    int sizes[] = {shape->inputs, shape->hidden, shape->outputs, problem->held_back};
    uint64_t hash = hash_bytes(HASH_START, sizes, sizeof sizes);
    hash = hash_patterns(hash, &problem->patterns, shape);
    hash = hash_patterns(hash, &problem->test, shape);
    if (job->start.weights)
        hash = hash_bytes(hash, job->start.weights, (size_t)shape_weights(shape) * sizeof(float));
    return hash;
}

Fingerprint fingerprint_of(const Job *job)
{
    const Command *command = &job->command;
    Bytes free_to_differ = {0};
    bytes_puts(&free_to_differ, "gt");
    for (int i = 0; i < command->option_count; i++)
        if (command->options[i].input || command->options[i].output)
            bytes_append(&free_to_differ, &command->options[i].letter, 1);
    Fingerprint fingerprint = {.data = hash_data(job)};
    bytes_printf(&fingerprint.options, "%s %s", job->problem.name, job->trainer->algorithm);
    command_spell_options(command, free_to_differ.data, &fingerprint.options);
    bytes_free(&free_to_differ);
    return fingerprint;
}

static void fingerprint_archive(Archive *archive, const Fingerprint *own)
{
    Fingerprint filed = archive->reading ? (Fingerprint){0} : *own;
    archive_tag(archive, "options");
    archive_bytes(archive, &filed.options);
    archive_tag(archive, "data");
    archive_bits(archive, &filed.data);
    if (!archive->reading)
        return;
    if (strcmp(filed.options.data, own->options.data) != 0)
        fail("%s: this checkpoint is of other options: it has \"%s\", not \"%s\"", archive->name,
             filed.options.data, own->options.data);
    if (filed.data != own->data)
        fail("%s: this checkpoint is of other data, or of another -w", archive->name);
    bytes_free(&filed.options);
}

/* By its bits: a million rows must be written within a second. */
static void real_archive(Archive *archive, double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    archive_bits(archive, &bits);
    memcpy(value, &bits, sizeof bits);
}

static void phase_archive(Archive *archive, Phase *phase)
{
    int index = (int)*phase;
    archive_choice(archive, &index, phase_names);
    *phase = (Phase)index;
}

static void account_archive(Archive *archive, Account *account)
{
    Outcome *outcome = &account->outcome;
    archive_tag(archive, "run");
    phase_archive(archive, &outcome->phase);
    archive_large(archive, &outcome->steps, 0, INT64_MAX);
    archive_large(archive, &outcome->restarts, 0, INT64_MAX);
    archive_large(archive, &outcome->presentations, 0, INT64_MAX);
    archive_large(archive, &account->traced, 0, INT64_MAX);
    real_archive(archive, &outcome->seconds);
    if (!(outcome->seconds >= 0 && outcome->seconds < 1e12))
        archive_fail(archive, "the run's time is out of range");
    if (outcome->phase != PHASE_OPEN) {
        archive_int(archive, &outcome->wrong, 0, INT32_MAX);
        real_archive(archive, &outcome->error);
        real_archive(archive, &outcome->test);
    }
    if (outcome->phase != PHASE_CLOSED)
        archive_bytes(archive, &account->state);
}

static bool is_blank(const Account *account)
{
    return account->outcome.phase == PHASE_OPEN && account->state.size == 0 && account->traced == 0;
}

static void accounts_archive(Archive *archive, JobResults *job_results)
{
    int begun = archive->reading ? 0 : job_results->job->runs;
    while (begun > 0 && is_blank(&job_results->accounts[begun - 1]))
        begun--;
    archive_tag(archive, "runs");
    archive_int(archive, &begun, 0, job_results->job->runs);
    for (int run = 0; run < begun; run++) {
        Account *account = &job_results->accounts[run];
        account_archive(archive, account);
        if (archive->reading && account->outcome.phase != PHASE_OPEN) {
            job_results->open_runs--;
            job_results->spent_bytes += account->state.size;
        }
    }
}

static bool has_run_in(const JobResults *job_results, Phase phase)
{
    for (int run = 0; run < job_results->job->runs; run++)
        if (job_results->accounts[run].outcome.phase == phase)
            return true;
    return false;
}

static void winner_archive(Archive *archive, JobResults *job_results, Phase phase)
{
    if (!has_run_in(job_results, phase))
        return;
    Winner *winner = &job_results->winners[phase];
    const Shape *shape = &job_results->job->problem.shape;
    if (archive->reading)
        winner->net = net_new(shape);
    archive_tag(archive, "best");
    archive_int(archive, &winner->run, 0, job_results->job->runs - 1);
    if (job_results->accounts[winner->run].outcome.phase != phase)
        archive_fail(archive, "the best network is of a run in another phase");
    int patterns = MAX(job_results->job->problem.patterns.count, 1);
    int wrong = (int)lround(fmin(winner->merit.wrong, 1) * patterns);
    archive_int(archive, &wrong, 0, INT32_MAX);
    winner->merit.wrong = (double)wrong / patterns;
    real_archive(archive, &winner->merit.error);
    archive_words(archive, winner->net.weights, (size_t)shape_weights(shape));
}

void checkpoint_archive(Archive *archive, const Fingerprint *fingerprint, JobResults *job_results)
{
    const Budget *own = &job_results->job->budget;
    Budget filed = *own;
    archive_begin(archive, "checkpoint", VERSION);
    fingerprint_archive(archive, fingerprint);
    archive_tag(archive, "budget");
    archive_large(archive, &filed.steps, -1, INT64_MAX);
    archive_double(archive, &filed.seconds);
    archive_tag(archive, "trace");
    archive_large(archive, &job_results->trace.size, 0, INT64_MAX);
    archive_bits(archive, &job_results->trace.hash);
    accounts_archive(archive, job_results);
    winner_archive(archive, job_results, PHASE_SPENT);
    winner_archive(archive, job_results, PHASE_CLOSED);
    archive_end(archive);
    if (filed.steps != own->steps || filed.seconds != own->seconds)
        job_results_reopen(job_results);
}

/* An empty file, as mktemp leaves it, is no checkpoint yet. */
void checkpoint_load(const Fingerprint *fingerprint, JobResults *job_results)
{
    const char *path = job_results->job->checkpoint_path;
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT)
            fail_errno("%s", path);
        return;
    }
    if (!S_ISREG(status.st_mode))
        fail("%s: a checkpoint must be a regular file", path);
    if (status.st_size == 0)
        return;
    Bytes text = file_read(path);
    Archive archive = archive_reader(&text, path);
    checkpoint_archive(&archive, fingerprint, job_results);
    bytes_free(&text);
}

void checkpoint_save(const Fingerprint *fingerprint, JobResults *job_results)
{
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    checkpoint_archive(&archive, fingerprint, job_results);
    file_write(job_results->job->checkpoint_path, &text);
    bytes_free(&text);
}
