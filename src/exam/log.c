#include "exam/log.h"

#include "base/file.h"
#include "base/memory.h"
#include "csv/quote.h"

/* printf would take longer than the fits. */
static void append_number(Bytes *text, int number)
{
    char digits[16], *first = digits + sizeof digits;
    for (*--first = ','; number > 0; number /= 10)
        *--first = (char)('0' + number % 10);
    bytes_append(text, first, (size_t)(digits + sizeof digits - first));
}

static void append_place(Bytes *text, const Splits *splits, const LabelledTable *labelled,
                         int split, int row)
{
    append_number(text, split + 1);
    append_number(text, row_number(labelled, row));
    bytes_puts(text, part_names[split_parts(splits, split)[row]]);
}

void splits_write(const Splits *splits, const LabelledTable *labelled, const char *path)
{
    Output *output = output_open(path);
    Bytes text = {0};
    bytes_puts(&text, "split,row,part\n");
    for (int split = 0; split < splits->count; split++) {
        for (int r = 0; r < labelled->own_rows; r++) {
            append_place(&text, splits, labelled, split, r);
            bytes_puts(&text, "\n");
        }
        output_send(output, &text);
    }
    bytes_free(&text);
    output_close(output);
}

/* A field, after its comma. */
static Bytes later_field(const char *text)
{
    Bytes field = {0};
    bytes_puts(&field, ",");
    csv_append(&field, text);
    return field;
}

static void append_answers(Bytes *text, const Results *results, Entry *entry, int split,
                           const Bytes *labels)
{
    const LabelledTable *labelled = results->labelled;
    const int32_t *answers = results_answers(results, entry, split);
    Bytes name = later_field(entry->name);
    for (int r = 0; r < labelled->rows; r++) {
        if (answers[r] < 0)
            continue;
        append_place(text, results->splits, labelled, split, r);
        bytes_puts(text, name.data);
        bytes_puts(text, labels[labelled->labels[r]].data);
        bytes_puts(text, labels[answers[r]].data);
        bytes_puts(text, "\n");
    }
    bytes_free(&name);
}

void answers_write(const Results *results, const char *path)
{
    const Words *classes = &results->labelled->classes;
    Bytes text = {0}, *labels = NEW(Bytes, classes->count);
    for (int c = 0; c < classes->count; c++)
        labels[c] = later_field(classes->texts[c]);
    Output *output = output_open(path);
    bytes_puts(&text, "split,row,part,model,truth,predicted\n");
    for (int split = 0; split < results->splits->count; split++)
        for (int i = 0; i < results->entry_count; i++) {
            append_answers(&text, results, &results->entries[i], split, labels);
            output_send(output, &text);
        }
    output_close(output);
    for (int c = 0; c < classes->count; c++)
        bytes_free(&labels[c]);
    free(labels);
    bytes_free(&text);
}
