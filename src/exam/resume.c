#include "exam/resume.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/file.h"
#include "run/pace.h"

#include <math.h>
#include <string.h>

enum { VERSION = 1 };

void entry_trial_archive(Archive *archive, const Protocol *protocol, int *entry, int entries,
                         Trial *trial)
{
    archive_tag(archive, "trial");
    archive_int(archive, entry, 0, entries - 1);
    archive_int(archive, &trial->split, 0, protocol->splits.count - 1);
    trial_archive(archive, protocol, trial);
}

static uint64_t hash_data(const Protocol *protocol)
{
    const LabelledTable *labelled = &protocol->labelled;
    size_t rows = (size_t)protocol->splits.rows, columns = (size_t)labelled->table.columns;
    uint64_t hash = hash_bytes(HASH_START, labelled->roles, columns * sizeof(Role));
    for (size_t i = 0; i < rows * columns; i++) {
        /* Processors differ in the bits of a NaN. */
        double cell = labelled->table.cells[i];
        hash = isnan(cell) ? hash_bytes(hash, "?", 1) : hash_bytes(hash, &cell, sizeof cell);
    }
    for (int c = 0; c < labelled->classes.count; c++)
        hash = hash_bytes(hash, labelled->classes.texts[c], strlen(labelled->classes.texts[c]) + 1);
    return hash_bytes(hash, protocol->splits.parts, rows * (size_t)protocol->splits.count);
}

static void fingerprint_archive(Archive *archive, ExamCheckpoint *checkpoint)
{
    Bytes options = archive->reading ? (Bytes){0} : checkpoint->options;
    uint64_t data = checkpoint->data;
    int keep = checkpoint->protocol->keep;
    archive_tag(archive, "options");
    archive_bytes(archive, &options);
    archive_tag(archive, "data");
    archive_bits(archive, &data);
    archive_tag(archive, "keep");
    archive_int(archive, &keep, 0, KEEP_ALL);
    if (!archive->reading)
        return;
    if (strcmp(options.data, checkpoint->options.data) != 0)
        fail("%s: this checkpoint is of other options: it has \"%s\", not \"%s\"", archive->name,
             options.data, checkpoint->options.data);
    bytes_free(&options);
    if (data != checkpoint->data)
        fail("%s: this checkpoint is of other data", archive->name);
    int lacking = checkpoint->protocol->keep & ~keep;
    if (lacking)
        fail("%s: this checkpoint was made without -%c, and lacks what that needs", archive->name,
             lacking & KEEP_TRAIN   ? 'l'
             : lacking & KEEP_MODEL ? 'o'
                                    : 'i');
    checkpoint->protocol->keep = keep;
}

static void read_trials(Archive *archive, ExamCheckpoint *checkpoint, int count)
{
    for (int i = 0, entry = 0; i < count; i++) {
        Trial trial = {0};
        entry_trial_archive(archive, checkpoint->protocol, &entry, checkpoint->entries, &trial);
        Trial *place = &checkpoint->results->entries[entry].trials[trial.split];
        trial_free(place);
        *place = trial;
    }
}

static void checkpoint_archive(Archive *archive, ExamCheckpoint *checkpoint)
{
    Entry *entries = checkpoint->results->entries;
    int splits = checkpoint->protocol->splits.count, trials = checkpoint->entries * splits;
    int done = 0;
    for (int i = 0; i < trials; i++)
        done += entries[i / splits].trials[i % splits].done;
    archive_begin(archive, "exam", VERSION);
    fingerprint_archive(archive, checkpoint);
    archive_tag(archive, "trials");
    archive_int(archive, &done, 0, trials);
    if (archive->reading)
        read_trials(archive, checkpoint, done);
    for (int i = 0; !archive->reading && i < trials; i++) {
        int entry = i / splits;
        Trial *trial = &entries[entry].trials[i % splits];
        if (trial->done)
            entry_trial_archive(archive, checkpoint->protocol, &entry, checkpoint->entries, trial);
    }
    archive_end(archive);
}

void exam_checkpoint_open(ExamCheckpoint *checkpoint)
{
    if (!checkpoint->path)
        return;
    checkpoint->data = hash_data(checkpoint->protocol);
    Bytes text = file_claim(checkpoint->path);
    if (text.size > 0) {
        Archive archive = archive_reader(&text, checkpoint->path);
        checkpoint_archive(&archive, checkpoint);
    }
    bytes_free(&text);
    checkpoint->born = clock_seconds();
    checkpoint->due = checkpoint->born + pace_interval(0, 0);
}

void exam_checkpoint_save(ExamCheckpoint *checkpoint)
{
    if (!checkpoint->path || !checkpoint->unsaved)
        return;
    double start = clock_seconds();
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    checkpoint_archive(&archive, checkpoint);
    file_write(checkpoint->path, &text);
    bytes_free(&text);
    checkpoint->unsaved = false;
    double now = clock_seconds();
    checkpoint->due = now + pace_interval(now - checkpoint->born, now - start);
}

void exam_checkpoint_save_if_due(ExamCheckpoint *checkpoint)
{
    if (clock_seconds() >= checkpoint->due)
        exam_checkpoint_save(checkpoint);
}
