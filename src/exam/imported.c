/* Answers that another program gave. Any doubt that they are of these very splits is an error. */
#include "base/fail.h"
#include "base/memory.h"
#include "csv/quote.h"
#include "csv/reader.h"
#include "exam/log.h"
#include "table/target.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { SPLIT, ROW, PART, MODEL, TRUTH, PREDICTED, FIELDS };
enum { MODEL_LIMIT = 1000 };

static const char *const field_names[FIELDS] = {"split", "row",   "part",
                                                "model", "truth", "predicted"};
static const char same_splits[] = "give the table and the -r, -f, -s and -G that -d had";

typedef struct {
    Results *results;
    Reader *reader;
    int columns[FIELDS];
    int first_entry;
    Words models;
    int last_number;
    int32_t *row_of_number; /* plus 1 */
    Bytes scratch;
} Outside;

static Reader *open_answers(const char *path, int columns[FIELDS])
{
    Words expected = {0};
    for (int f = 0; f < FIELDS; f++)
        words_add(&expected, field_names[f], strlen(field_names[f]));
    Reader *reader = reader_of_file(path, &expected);
    words_free(&expected);
    for (int f = 0; f < FIELDS; f++) {
        columns[f] = !reader->headed && reader->columns == FIELDS
                         ? f
                         : words_match(&reader->names, field_names[f], strlen(field_names[f]));
        if (columns[f] < 0)
            fail("%s: there is no column \"%s\": -y takes split,row,part,model,truth,predicted",
                 reader->name, field_names[f]);
    }
    return reader;
}

/* It lasts until the next call. */
static const char *text_of(Outside *outside, int field)
{
    Field cell = outside->reader->row.fields[outside->columns[field]];
    return csv_unguarded(field_text(cell, &outside->scratch));
}

static _Noreturn void refuse(Outside *outside, int field, const char *cause, const char *remedy)
{
    const char *text = text_of(outside, field);
    fail("%s:%ld: %s \"%.*s\" %s%s%s", outside->reader->name, outside->reader->line,
         field_names[field], (int)MIN(strcspn(text, "\r\n"), 60), text, cause, remedy ? ": " : "",
         remedy ? remedy : "");
}

/* A whole number from 1 to most, or else 0. */
static int number_of(const Outside *outside, int field, int most)
{
    double value = outside->reader->row.values[outside->columns[field]];
    return value >= 1 && value <= most && value == floor(value) ? (int)value : 0;
}

static int class_of(Outside *outside, int field)
{
    int label = class_match(&outside->results->labelled->classes, text_of(outside, field));
    if (label < 0)
        refuse(outside, field, "is no class of the table", NULL);
    return label;
}

static bool has_entry(const Results *results, const char *name)
{
    for (int i = 0; i < results->entry_count; i++)
        if (strcmp(results->entries[i].name, name) == 0)
            return true;
    return false;
}

static Entry *entry_of(Outside *outside)
{
    Results *results = outside->results;
    const char *name = text_of(outside, MODEL);
    int number = outside->first_entry + words_add(&outside->models, name, strlen(name));
    if (!*name || outside->models.count > MODEL_LIMIT)
        refuse(outside, MODEL, *name ? "is past the limit of 1000 models" : "is no name", NULL);
    if (number == results->entry_count) {
        Bytes unique = {0};
        for (bytes_puts(&unique, name); has_entry(results, unique.data);)
            bytes_puts(&unique, ".outside");
        results_add(results, unique.data);
        bytes_free(&unique);
    }
    return &results->entries[number];
}

static void take_answer(Outside *outside)
{
    const Results *results = outside->results;
    int split = number_of(outside, SPLIT, results->splits->count) - 1;
    if (split < 0)
        refuse(outside, SPLIT, "is not one of the splits, which start at 1", same_splits);
    int row = outside->row_of_number[number_of(outside, ROW, outside->last_number)] - 1;
    Part part = row < 0 ? PART_NONE : split_parts(results->splits, split)[row];
    if (part == PART_NONE)
        refuse(outside, ROW, "is not one of this split's rows, which start at 1", same_splits);
    if (strcasecmp(text_of(outside, PART), part_names[part]) != 0)
        refuse(outside, PART, "is not this row's part in this split", same_splits);
    if (class_of(outside, TRUTH) != results->labelled->labels[row])
        refuse(outside, TRUTH, "is not this row's class in the table", NULL);
    int32_t *answer = &results_answers(results, entry_of(outside), split)[row];
    if (*answer >= 0)
        refuse(outside, ROW, "has been answered before, for this model and split", NULL);
    *answer = class_of(outside, PREDICTED);
}

/* Every test row needs an answer; so do the table's training rows, if any has one. */
static void mark_whole(const Outside *outside, Entry *entry, const char *name)
{
    const Results *results = outside->results;
    const Splits *splits = results->splits;
    bool trained = false;
    for (size_t i = 0; i < (size_t)splits->count * (size_t)splits->rows; i++)
        trained |= splits->parts[i] == PART_TRAIN && entry->answers[i] >= 0;
    for (int split = 0; split < splits->count; split++) {
        const int32_t *answers = results_answers(results, entry, split);
        const uint8_t *parts = split_parts(splits, split);
        for (int r = 0; r < results->labelled->own_rows; r++)
            if (answers[r] < 0 && (trained || parts[r] == PART_TEST))
                fail("%s: %.*s has no answer for row %d, a %s row of split %d",
                     outside->reader->name, (int)strcspn(name, "\r\n"), name,
                     row_number(results->labelled, r), part_names[parts[r]], split + 1);
        results_mark(results, entry, split, answers);
    }
}

void answers_read(Results *results, const char *path)
{
    const LabelledTable *labelled = results->labelled;
    Outside outside = {.results = results,
                       .first_entry = results->entry_count,
                       .last_number = row_number(labelled, labelled->rows - 1)};
    outside.reader = open_answers(path, outside.columns);
    outside.row_of_number = NEW(int32_t, outside.last_number + 1);
    for (int r = 0; r < labelled->rows; r++)
        outside.row_of_number[row_number(labelled, r)] = r + 1;
    while (reader_next(outside.reader))
        take_answer(&outside);
    if (outside.models.count == 0)
        fail("%s: the file has no answers", outside.reader->name);
    for (int i = 0; i < outside.models.count; i++)
        mark_whole(&outside, &results->entries[outside.first_entry + i], outside.models.texts[i]);
    reader_close(outside.reader);
    words_free(&outside.models);
    free(outside.row_of_number);
    bytes_free(&outside.scratch);
}
