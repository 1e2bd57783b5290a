#include "csv/preview.h"

#include "base/memory.h"

#include <string.h>

/* A preview has PREVIEW_LINES lines, or fewer if they are long. */
enum { AMPLE_BYTES = 1 << 16, AMPLE_LINES = 32, HUGE_BYTES = 1 << 20, FEWEST_LINES = 6 };

enum { NO_SEPARATOR = 0x1f }; /* ASCII's own separator, which no text has */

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

static void drop_rows(Preview *preview)
{
    while (preview->count > 0)
        free(preview->rows[--preview->count].fields);
}

static void add_row(Preview *preview, const Record *record, size_t offset, long line)
{
    PreviewRow *row = &preview->rows[preview->count++];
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

static int rows_of_width(const Preview *preview, int width)
{
    int rows = 0;
    for (int r = 0; r < preview->count; r++)
        rows += preview->rows[r].count == width;
    return rows;
}

/* The commonest width, where wide rows count for more: notes above a table are narrow. */
static int usual_width(const Preview *preview)
{
    int width = 1, most = 0;
    for (int r = preview->count - 1; r >= 0; r--) {
        int count = preview->rows[r].count, rows = rows_of_width(preview, count);
        int weight = rows * (rows > 1 ? MIN(count, 8) : 1);
        if (weight > most || (weight == most && count > width)) {
            most = weight;
            width = count;
        }
    }
    return width;
}

static void cut(Preview *preview, char separator, Quoting quoting)
{
    drop_rows(preview);
    Record record = {.separator = preview->separator = separator,
                     .quoting = preview->quoting = quoting};
    const char *start = preview->text.data, *end = start + preview->text.size;
    long line = 1;
    for (const char *at = start; at < end && preview->count < PREVIEW_LINES; line += record.lines) {
        size_t offset = (size_t)(at - start);
        at = record_scan(&record, at, end);
        if (!record_is_empty(&record))
            add_row(preview, &record, offset, line);
    }
    record_free(&record);
    preview->width = usual_width(preview);
}

static bool holds_separator(Field field)
{
    for (uint32_t i = 0; !field.escape && i < field.size; i++)
        if (field.text[i] == ',' || field.text[i] == ';' || field.text[i] == '\t')
            return true;
    return false;
}

/* Two numbers with decimal commas, cut at the commas, leave a field such as "5 12". */
static bool joins_numbers(Field field)
{
    size_t digits = strspn(field.text, "0123456789"), blanks = strspn(field.text + digits, " ");
    return !field.escape && digits > 0 && blanks > 0 && digits + blanks < field.size;
}

/* Rows of one width speak for a separator; fields that another would cut speak against it. */
static double fitness(const Preview *preview)
{
    if (preview->width < 2)
        return 0;
    double score = 0;
    for (int r = 0; r < preview->count; r++) {
        const PreviewRow *row = &preview->rows[r];
        double doubts = 0;
        int judged = MIN(row->count, 32);
        for (int c = 0; c < judged; c++) {
            doubts += holds_separator(row->fields[c]) && !field_is_number(row->fields[c]);
            doubts += preview->separator == ',' && joins_numbers(row->fields[c]) ? 0.1 : 0;
        }
        if (row->count == preview->width && !row->faulty)
            score += 1 - 0.8 * doubts / judged;
    }
    return score;
}

Preview *preview_new(const char *text, size_t size, Quoting quoting)
{
    Preview *preview = NEW(Preview, 1);
    bytes_append(&preview->text, text, size);
    bool may_escape = quoting == QUOTES_DOUBLED && strstr(preview->text.data, "\\\"");
    const Quoting quotings[] = {quoting, QUOTES_ESCAPED};
    char best = ',';
    double best_fitness = 0;
    for (const char *separator = "\t;, "; *separator; separator++) {
        bool occurs =
            memchr(text, *separator, size) || (*separator == ' ' && memchr(text, '\t', size));
        for (int i = 0; i <= may_escape && occurs; i++) {
            cut(preview, *separator, quotings[i]);
            double fit = fitness(preview);
            if (fit > best_fitness || (fit == best_fitness && fit > 0 && best == *separator)) {
                best = *separator;
                quoting = quotings[i];
                best_fitness = fit;
            }
        }
    }
    if (preview->separator != best || preview->quoting != quoting)
        cut(preview, best, quoting);
    return preview;
}

bool preview_is_cut(const Preview *preview)
{
    return rows_of_width(preview, 1) < preview->count;
}

void preview_uncut(Preview *preview)
{
    cut(preview, NO_SEPARATOR, preview->quoting);
}

Field preview_field(const Preview *preview, int row, int column)
{
    return column < preview->rows[row].count ? preview->rows[row].fields[column] : text_field("");
}

void preview_free(Preview *preview)
{
    drop_rows(preview);
    bytes_free(&preview->text);
    free(preview);
}
