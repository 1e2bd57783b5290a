#include "exam/log.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "csv/quote.h"
#include "csv/reader.h"
#include "table/target.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { SPLIT, ROW, PART, MODEL, TRUTH, PREDICTED, FIELDS };
enum { SEND_SIZE = 1 << 20 };

#define FIELD_LIST "split,row,part,model,truth,predicted"

static bool is_added(const LabelledTable *labelled, int row)
{
    return row >= labelled->own_rows && row < labelled->rows;
}

/* A row's place among its file's data rows; those of -A are numbered on from the table's. */
static int row_number(const LabelledTable *labelled, int row)
{
    int last = labelled->own_rows - 1;
    return is_added(labelled, row) ? labelled->row_numbers[last] + row - last
                                   : labelled->row_numbers[row];
}

/* printf would take longer than the fits. */
static void append_number(Bytes *text, int number)
{
    char digits[16], *first = digits + sizeof digits;
    for (*--first = ','; number > 0; number /= 10)
        *--first = (char)('0' + number % 10);
    bytes_append(text, first, (size_t)(digits + sizeof digits - first));
}

static void append_place(Bytes *text, const Protocol *protocol, int split, int row)
{
    append_number(text, split + 1);
    append_number(text, row_number(&protocol->labelled, row));
    bytes_puts(text, part_names[split_parts(&protocol->splits, split)[row]]);
}

void splits_write(const Protocol *protocol, const char *path)
{
    Output *output = output_open(path);
    Bytes text = {0};
    bytes_puts(&text, "split,row,part\n");
    for (int split = 0; split < protocol->splits.count; split++) {
        for (int r = 0; r < protocol->splits.rows; r++)
            if (!is_added(&protocol->labelled, r)) {
                append_place(&text, protocol, split, r);
                bytes_puts(&text, "\n");
            }
        output_send(output, &text);
    }
    bytes_free(&text);
    output_close(output);
}

/* Append a comma, and a field of two texts. */
static void append_field(Bytes *line, const char *prefix, const char *text)
{
    Bytes whole = {0};
    bytes_printf(&whole, "%s%s", prefix, text);
    bytes_puts(line, ",");
    csv_append(line, whole.data);
    bytes_free(&whole);
}

/* The labels are fields, each after its comma. */
static void append_answer(Bytes *text, const Answers *answers, int place, const Bytes *labels)
{
    char number[1 + NUMBER_SIZE] = ",";
    const double values[] = {answers->truths[place], answers->predicted[place]};
    for (int i = 0; i < LENGTH(values); i++) {
        if (!answers->classes)
            double_format(number + 1, values[i]);
        bytes_puts(text, answers->classes ? labels[(int)values[i]].data : number);
    }
    for (int c = 0; c < answers->classes; c++) {
        if (answers->probabilities)
            float_format(number + 1, row_probabilities(answers, place)[c]);
        bytes_puts(text, number);
    }
    bytes_puts(text, "\n");
}

static void write_trial(Output *output, const Protocol *protocol, const char *name,
                        const Trial *trial, const Bytes *labels)
{
    const uint8_t *parts = split_parts(&protocol->splits, trial->split);
    Bytes text = {0}, model = {0};
    append_field(&model, "", name);
    int places[PART_NONE + 1] = {0};
    for (int r = 0; r < protocol->splits.rows; r++) {
        int place = places[parts[r]]++;
        if (parts[r] == PART_NONE || isnan(trial->answers[parts[r]].predicted[place]))
            continue;
        append_place(&text, protocol, trial->split, r);
        bytes_puts(&text, model.data);
        append_answer(&text, &trial->answers[parts[r]], place, labels);
        if (text.size > SEND_SIZE)
            output_send(output, &text);
    }
    output_send(output, &text);
    bytes_free(&text);
    bytes_free(&model);
}

void log_write(const Results *results, const char *path)
{
    const Words *classes = &results->protocol->labelled.classes;
    Bytes header = {0}, *labels = NEW(Bytes, classes->count);
    bytes_puts(&header, FIELD_LIST);
    for (int c = 0; c < classes->count; c++) {
        append_field(&labels[c], "", classes->texts[c]);
        append_field(&header, "p_", classes->texts[c]);
    }
    bytes_puts(&header, "\n");
    Output *output = output_open(path);
    output_send(output, &header);
    for (int i = 0; i < results->splits; i++)
        for (Entry *entry = results->entries; entry < results->entries + results->entry_count;
             entry++)
            write_trial(output, results->protocol, entry->name, &entry->trials[i], labels);
    output_close(output);
    for (int c = 0; c < classes->count; c++)
        bytes_free(&labels[c]);
    free(labels);
    bytes_free(&header);
}

/* Answers that another program gave. Any doubt that they are of these very splits is an error. */
typedef struct {
    Results *results;
    const Protocol *protocol;
    Reader *reader;
    int columns[FIELDS];
    int *of_class;     /* the column of each class's probability, or -1 */
    int probabilities; /* how many of those there are */
    int first_entry;
    Words models;
    int last_number;
    int32_t *row_of_number[2]; /* plus 1: in the table, and in the file of -T */
    int32_t *places;           /* splits by rows: each row's place in its part */
    Bytes scratch;
} Import;

static const char *const field_names[FIELDS] = {"split", "row",   "part",
                                                "model", "truth", "predicted"};
static const char same_splits[] = "give the table and the -r, -f, -s, -u and -G that -d had";

static void find_columns(Import *import, const char *path)
{
    Words expected = {0};
    for (int f = 0; f < FIELDS; f++)
        words_add(&expected, field_names[f], strlen(field_names[f]));
    const Reader *reader = import->reader = reader_of_file(path, &expected);
    words_free(&expected);
    for (int f = 0; f < FIELDS; f++) {
        import->columns[f] =
            !reader->headed && reader->columns == FIELDS
                ? f
                : words_match(&reader->names, field_names[f], strlen(field_names[f]));
        if (import->columns[f] < 0)
            fail("%s: there is no column \"%s\": -y takes " FIELD_LIST, reader->name,
                 field_names[f]);
    }
    const Words *classes = &import->protocol->labelled.classes;
    import->of_class = NEW(int, classes->count);
    memset(import->of_class, -1, (size_t)classes->count * sizeof(int));
    for (int column = 0; column < reader->columns; column++) {
        const char *name = reader->names.texts[column];
        int label = strncmp(name, "p_", 2) == 0 ? class_match(classes, name + 2) : -1;
        if (label >= 0) {
            import->of_class[label] = column;
            import->probabilities++;
        }
    }
}

static void index_rows(Import *import)
{
    const LabelledTable *labelled = &import->protocol->labelled;
    const Splits *splits = &import->protocol->splits;
    for (int r = 0; r < splits->rows; r++)
        import->last_number = MAX(import->last_number, row_number(labelled, r));
    for (int file = 0; file < 2; file++)
        import->row_of_number[file] = NEW(int32_t, import->last_number + 1);
    for (int r = 0; r < splits->rows; r++)
        import->row_of_number[r >= labelled->rows][row_number(labelled, r)] = r + 1;
    int32_t *place = import->places = NEW(int32_t, (ptrdiff_t)splits->count * splits->rows);
    for (int split = 0; split < splits->count; split++) {
        int counts[PART_NONE + 1] = {0};
        for (int r = 0; r < splits->rows; r++)
            *place++ = counts[split_parts(splits, split)[r]]++;
    }
}

/* It lasts until the next call. */
static const char *text_of(Import *import, int field)
{
    Field cell = import->reader->row.fields[import->columns[field]];
    return csv_unguarded(field_text(cell, &import->scratch));
}

static _Noreturn void refuse(Import *import, int field, const char *cause, const char *remedy)
{
    const char *text = text_of(import, field);
    fail("%s:%ld: %s \"%.*s\" %s%s%s", import->reader->name, import->reader->line,
         field_names[field], (int)MIN(strcspn(text, "\r\n"), 60), text, cause, remedy ? ": " : "",
         remedy ? remedy : "");
}

/* A whole number from 1 to most, or else 0. */
static int number_of(const Import *import, int field, int most)
{
    double value = import->reader->row.values[import->columns[field]];
    return value >= 1 && value <= most && value == floor(value) ? (int)value : 0;
}

/* A class's number, or a value of the target. */
static double answer_of(Import *import, int field)
{
    const Words *classes = &import->protocol->labelled.classes;
    double value = classes->count ? class_match(classes, text_of(import, field))
                                  : import->reader->row.values[import->columns[field]];
    if (classes->count ? value < 0 : !isfinite(value))
        refuse(import, field, classes->count ? "is no class of the table" : "is no number", NULL);
    return value;
}

/* Returns false if the row has none. Others than those given are 0, or of two classes the rest. */
static bool take_probabilities(const Import *import, float *probabilities)
{
    int classes = import->protocol->labelled.classes.count, given = 0;
    double sum = 0;
    for (int c = 0; c < classes; c++) {
        double p = import->of_class[c] < 0 ? NAN : import->reader->row.values[import->of_class[c]];
        given += !isnan(p);
        sum += p < 0 || p > 1 ? INFINITY : isnan(p) ? 0 : p;
        if (probabilities)
            probabilities[c] = (float)CLAMP(isnan(p) ? 0 : p, 0, 1);
    }
    bool implied = classes == 2 && import->probabilities == 1 && sum <= 1;
    if (implied && probabilities)
        probabilities[import->of_class[0] >= 0] = (float)(1 - sum);
    if (given && !implied && fabs(sum - 1) > fmin(0.01 * classes, 0.1))
        fail("%s:%ld: the probabilities must be from 0 to 1, and add up to 1", import->reader->name,
             import->reader->line);
    return given;
}

static bool has_entry(const Results *results, const char *name)
{
    for (int i = 0; i < results->entry_count; i++)
        if (strcmp(results->entries[i].name, name) == 0)
            return true;
    return false;
}

/* A model's first answer tells whether it gives probabilities. */
static void add_entry(Import *import, const char *name)
{
    Results *results = import->results;
    Bytes unique = {0};
    for (bytes_puts(&unique, name); has_entry(results, unique.data);)
        bytes_puts(&unique, ".outside");
    int number = results_add(results, unique.data);
    bytes_free(&unique);
    const Splits *splits = &import->protocol->splits;
    memory_require(16.0 * import->models.count * splits->count * splits->rows, "the answers of -y");
    for (int split = 0; split < splits->count; split++)
        results->entries[number].trials[split] =
            trial_blank(import->protocol, split, take_probabilities(import, NULL));
}

static Entry *entry_of(Import *import)
{
    const char *name = text_of(import, MODEL);
    int number = import->first_entry + words_add(&import->models, name, strlen(name));
    if (!*name || import->models.count > MODEL_LIMIT)
        refuse(import, MODEL, *name ? "is past the limit of 1000 models" : "is no name", NULL);
    if (number == import->results->entry_count)
        add_entry(import, name);
    return &import->results->entries[number];
}

static void take_answer(Import *import)
{
    const Splits *splits = &import->protocol->splits;
    int split = number_of(import, SPLIT, splits->count) - 1;
    if (split < 0)
        refuse(import, SPLIT, "is not one of the splits, which start at 1", same_splits);
    bool external = import->protocol->labelled.test_rows > 0 &&
                    strcasecmp(text_of(import, PART), part_names[PART_TEST]) == 0;
    int row = import->row_of_number[external][number_of(import, ROW, import->last_number)] - 1;
    Part part = row < 0 ? PART_NONE : split_parts(splits, split)[row];
    if (part == PART_NONE)
        refuse(import, ROW, "is not one of this split's rows, which start at 1", same_splits);
    if (strcasecmp(text_of(import, PART), part_names[part]) != 0)
        refuse(import, PART, "is not this row's part in this split", same_splits);
    Answers *answers = &entry_of(import)->trials[split].answers[part];
    int place = import->places[(ptrdiff_t)split * splits->rows + row];
    /* A number may have been printed with six digits. */
    double truth = answers->truths[place], slack = answers->classes ? 0 : 1e-5 * fabs(truth);
    if (fabs(answer_of(import, TRUTH) - truth) > slack)
        refuse(import, TRUTH,
               answers->classes ? "is not this row's class in the table"
                                : "is not this row's target in the table",
               NULL);
    if (!isnan(answers->predicted[place]))
        refuse(import, ROW, "has been answered before, for this model and split", NULL);
    answers->predicted[place] = answer_of(import, PREDICTED);
    float *probabilities = answers->probabilities ? row_probabilities(answers, place) : NULL;
    if (take_probabilities(import, probabilities) != (probabilities != NULL) &&
        (part == PART_TEST || probabilities))
        refuse(import, MODEL, "must give probabilities for all of its answers, or for none", NULL);
}

static bool answers_training_rows(const Import *import, const Entry *entry)
{
    for (int split = 0; split < import->protocol->splits.count; split++) {
        const Answers *train = &entry->trials[split].answers[PART_TRAIN];
        for (int i = 0; i < train->rows; i++)
            if (!isnan(train->predicted[i]))
                return true;
    }
    return false;
}

/* Every test row needs an answer; so do the table's training rows, if any has one. */
static void check_complete(const Import *import, const Entry *entry, const char *name)
{
    const LabelledTable *labelled = &import->protocol->labelled;
    const Splits *splits = &import->protocol->splits;
    bool trained = answers_training_rows(import, entry);
    const int32_t *place = import->places;
    for (int split = 0; split < splits->count; split++)
        for (int r = 0; r < splits->rows; r++, place++) {
            Part part = split_parts(splits, split)[r];
            if (!is_added(labelled, r) && (trained || part == PART_TEST) &&
                isnan(entry->trials[split].answers[part].predicted[*place]))
                fail("%s: %.*s has no answer for row %d, a %s row of split %d",
                     import->reader->name, (int)strcspn(name, "\r\n"), name,
                     row_number(labelled, r), part_names[part], split + 1);
        }
}

void log_read(Results *results, const char *path)
{
    Import import = {results, results->protocol, .first_entry = results->entry_count};
    find_columns(&import, path);
    index_rows(&import);
    while (reader_next(import.reader))
        take_answer(&import);
    if (import.models.count == 0)
        fail("%s: the file has no answers", import.reader->name);
    for (int i = 0; i < import.models.count; i++)
        check_complete(&import, &results->entries[import.first_entry + i], import.models.texts[i]);
    reader_close(import.reader);
    words_free(&import.models);
    FREE_ALL(import.of_class, import.row_of_number[0], import.row_of_number[1], import.places,
             import.scratch.data);
}
