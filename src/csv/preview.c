#include "csv/preview.h"

#include "base/memory.h"

#include <string.h>

/* A head has HEAD_LINES lines, or fewer if they are long. */
enum { AMPLE_BYTES = 1 << 16, AMPLE_LINES = 32, HUGE_BYTES = 1 << 20, FEWEST_LINES = 6 };

size_t preview_size(const char *text, size_t size, bool more)
{
    int lines = 0;
    for (size_t at = 1; at < size; at++) {
        bool was_end = text[at - 1] == '\n' || text[at - 1] == '\r';
        if (!was_end || text[at] == '\n' || text[at] == '\r')
            continue;
        if (++lines >= (at > HUGE_BYTES    ? FEWEST_LINES
                        : at > AMPLE_BYTES ? AMPLE_LINES
                                           : PREVIEW_LINES))
            return at;
    }
    return more ? 0 : size;
}

static void drop_rows(Preview *head)
{
    while (head->count > 0)
        free(head->rows[--head->count].fields);
}

static void add_row(Preview *head, const Record *record, size_t offset, long line)
{
    PreviewRow *row = &head->rows[head->count++];
    *row = (PreviewRow){.fields = NEW(Field, record->count),
                        .count = record->count,
                        .offset = offset,
                        .line = line,
                        .faulty = record->fault != NULL};
    for (int c = 0; c < row->count; c++) {
        row->fields[c] = record->fields[c];
        row->filled += row->fields[c].size > 0;
        row->used = row->fields[c].size > 0 ? c + 1 : row->used;
    }
}

static int rows_of_width(const Preview *head, int width)
{
    int rows = 0;
    for (int r = 0; r < head->count; r++)
        rows += head->rows[r].count == width;
    return rows;
}

/* The commonest width, where wide rows count for more: notes above a table are narrow. */
static int usual_width(const Preview *head)
{
    int width = 1, most = 0;
    for (int r = head->count - 1; r >= 0; r--) {
        int count = head->rows[r].count, rows = rows_of_width(head, count);
        int weight = rows * (rows > 1 ? MIN(count, 8) : 1);
        if (weight > most || (weight == most && count > width)) {
            most = weight;
            width = count;
        }
    }
    return width;
}

static void cut(Preview *head, char separator)
{
    drop_rows(head);
    Record record = {.separator = head->separator = separator};
    const char *start = head->text.data, *end = start + head->text.size;
    long line = 1;
    for (const char *at = start; at < end && head->count < PREVIEW_LINES; line += record.lines) {
        size_t offset = (size_t)(at - start);
        at = record_scan(&record, at, end);
        if (!record_is_empty(&record))
            add_row(head, &record, offset, line);
    }
    record_free(&record);
    head->width = usual_width(head);
}

static bool holds_separator(Field field)
{
    for (uint32_t i = 0; !field.quoted && i < field.size; i++)
        if (field.text[i] == ',' || field.text[i] == ';' || field.text[i] == '\t')
            return true;
    return false;
}

/* Two numbers with decimal commas, cut at the commas, leave a field such as "5 12". */
static bool joins_numbers(Field field)
{
    size_t digits = strspn(field.text, "0123456789"), blanks = strspn(field.text + digits, " ");
    return !field.quoted && digits > 0 && blanks > 0 && digits + blanks < field.size;
}

/* Rows of one width speak for a separator; fields that another would cut speak against it. */
static double fitness(const Preview *head)
{
    if (head->width < 2)
        return 0;
    double score = 0;
    for (int r = 0; r < head->count; r++) {
        const PreviewRow *row = &head->rows[r];
        double doubts = 0;
        int judged = MIN(row->count, 32);
        for (int c = 0; c < judged; c++) {
            doubts += holds_separator(row->fields[c]) && !field_is_number(row->fields[c]);
            doubts += head->separator == ',' && joins_numbers(row->fields[c]) ? 0.1 : 0;
        }
        if (row->count == head->width && !row->faulty)
            score += 1 - 0.8 * doubts / judged;
    }
    return score;
}

Preview *preview_new(const char *text, size_t size)
{
    Preview *head = NEW(Preview, 1);
    bytes_append(&head->text, text, size);
    char best = ',';
    double best_fitness = 0;
    for (const char *separator = "\t;, "; *separator; separator++) {
        if (*separator != ' ' && !memchr(text, *separator, size))
            continue;
        cut(head, *separator);
        double fit = fitness(head);
        if (fit > best_fitness) {
            best = *separator;
            best_fitness = fit;
        }
    }
    cut(head, best);
    return head;
}

Field preview_field(const Preview *head, int row, int column)
{
    return column < head->rows[row].count ? head->rows[row].fields[column] : text_field("");
}

void preview_free(Preview *head)
{
    drop_rows(head);
    bytes_free(&head->text);
    free(head);
}
