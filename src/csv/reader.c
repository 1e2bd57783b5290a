#include "csv/reader.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "csv/header.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { QUOTED_LIMIT = 60 };

void reader_check_row_size(const Reader *reader, size_t size)
{
    if (size > ROW_BYTE_LIMIT)
        fail("%s:%ld: a row is past the limit of 64 MB", reader->name, reader->next_line);
}

void reader_refill(Reader *reader)
{
    Bytes *text = &reader->text;
    size_t left = text->size - reader->at;
    if (reader->at > 0)
        memmove(text->data, text->data + reader->at, left);
    text->size = left;
    reader->dropped += reader->at;
    reader->at = 0;
    /* The row that a piece cuts short is scanned twice, so a piece should hold many. */
    size_t size = MAX(left, 256 * (size_t)MIN(reader->columns, 1 << 16));
    reader->more = reader->by_line ? fetch_line(text, reader->stream, reader->name)
                                   : fetch_more(text, size, reader->stream, reader->name);
}

/* Whether the row that was scanned may go on in text that has yet to be fetched. */
static bool is_cut_short(const Reader *reader, const char *from, const char *next, const char *end)
{
    bool whole_line = reader->by_line && next > from && reader->row.fault != unclosed_quote;
    return next == end && reader->more && !whole_line;
}

/* R writes a quote within quotes as \", and the first such row may come after the preview. */
static const char *rescan_escaped(Reader *reader, const char *from, const char *next,
                                  const char *end)
{
    Record *row = &reader->row;
    const char *at = memchr(from, '\\', (size_t)(next - from));
    while (at && at[1] != '"')
        at = memchr(at + 1, '\\', (size_t)(next - at - 1));
    /* Only a dialogue cannot wait to see whether the doubled quotes make a row. */
    if (!at || row->quoting != QUOTES_DOUBLED ||
        (!reader->by_line && is_cut_short(reader, from, next, end)))
        return next;
    row->quoting = QUOTES_ESCAPED;
    next = record_scan(row, from, end);
    row->quoting = QUOTES_DOUBLED;
    bool fits = !row->fault && row->count == reader->columns;
    return fits || is_cut_short(reader, from, next, end) ? next : record_scan(row, from, end);
}

bool reader_next_record(Reader *reader)
{
    Record *row = &reader->row;
    for (;;) {
        const char *from = reader->text.data + reader->at;
        const char *end = reader->text.data + reader->text.size;
        const char *next = record_scan(row, from, end);
        if (row->fault || row->count != reader->columns)
            next = rescan_escaped(reader, from, next, end);
        reader_check_row_size(reader, (size_t)(next - from));
        if (is_cut_short(reader, from, next, end)) {
            reader_refill(reader);
            continue;
        }
        reader->offset = reader->dropped + reader->at;
        reader->at += (size_t)(next - from);
        reader->line = reader->next_line;
        reader->next_line += row->lines;
        if (row->fault)
            fail("%s:%ld: %s", reader->name, reader->line, row->fault);
        if (!record_is_empty(row))
            return true;
        if (next == end && !reader->more)
            return false;
    }
}

void reader_expect(Reader *reader, int column, double low, double high)
{
    bool whole = low == trunc(low) && high == trunc(high);
    if (reader->shows_mark || low >= high || whole != (MAX(-low, high) >= 1000))
        return;
    reader->guesses[column].for_comma = whole ? '.' : ',';
    /* Outside European exports, 850.000 is more likely a program's three decimals. */
    char separator = reader->row.separator;
    if (!whole || separator == ';' || (separator == '\t' && low >= 1000)) {
        reader->guesses[column].for_point = whole ? ',' : '.';
        reader->row.marks[column] = 0;
    }
}

void reader_close(Reader *reader)
{
    if (reader->stream)
        input_close(reader->stream);
    words_free(&reader->names);
    FREE_ALL(reader->unnamed, reader->declared, reader->orders, reader->guesses);
    bytes_free(&reader->notes);
    record_free(&reader->row);
    bytes_free(&reader->text);
    free(reader);
}

static void check_width(const Reader *reader)
{
    const Record *row = &reader->row;
    if (row->quoting == QUOTES_ARFF && !row->fields[0].escape && *row->fields[0].text == '{')
        fail("%s:%ld: this is sparse ARFF: convert it with Weka's filter SparseToNonSparse",
             reader->name, reader->line);
    if (row->count < reader->columns)
        fail(
            "%s:%ld: the row is short: it has %d of the %d columns, and ends before column %d (%s)",
            reader->name, reader->line, row->count, reader->columns, row->count + 1,
            reader->names.texts[row->count]);
    for (int c = reader->columns; c < row->count; c++)
        if (row->fields[c].size > 0)
            fail("%s:%ld: the row is long: it has a value in column %d, but the %s has %d columns",
                 reader->name, reader->line, c + 1, reader->headed ? "header" : "table",
                 reader->columns);
}

/* Files that were joined end to end repeat their header. As R writes it, it lacks a field. */
static bool repeats_header(const Reader *reader)
{
    const Record *row = &reader->row;
    int lacking = reader->unnamed[0] && row->count == reader->columns - 1;
    if (!reader->headed || row->other_count < reader->columns - lacking || reader->columns == 1 ||
        row->quoting == QUOTES_ARFF || reader->unnamed[reader->columns - 1])
        return false;
    bool exact = true, moved = false, wordy = false;
    for (int c = lacking; c < reader->columns; c++) {
        if (reader->unnamed[c])
            continue;
        Field field = row->fields[c - lacking];
        int place = words_match(&reader->names, field.text, field.size);
        if (place < 0)
            return false;
        exact &= strncmp(reader->names.texts[c], field.text, field.size) == 0;
        moved |= place != name_original(&reader->names, c) && place != c;
        wordy |= field.size > 2;
    }
    /* Under the names A, B and C, a row such as b, a, c is data. */
    if (moved && wordy)
        fail("%s:%ld: the header is repeated with its columns in another order", reader->name,
             reader->line);
    return !moved && (exact || wordy);
}

bool reader_next(Reader *reader)
{
    do {
        if (!reader_next_record(reader))
            return false;
    } while (repeats_header(reader));
    check_width(reader);
    Record *row = &reader->row;
    int others = 0;
    for (int i = 0; i < row->other_count && row->others[i] < reader->columns; i++) {
        int column = row->others[i];
        row->values[column] =
            marks_read(reader->guesses[column], row->fields[column], &row->marks[column]);
        if (!isfinite(row->values[column]))
            row->others[others++] = column;
    }
    row->other_count = others;
    return true;
}

void reader_revisit(Reader *reader, size_t offset, long line)
{
    if (offset < reader->dropped || offset - reader->dropped > reader->text.size) {
        if (fseeko(reader->stream, (off_t)offset, SEEK_SET) != 0)
            fail_errno("%s", reader->name);
        reader->dropped = offset;
        reader->more = true;
        bytes_resize(&reader->text, 0);
    }
    reader->at = offset - reader->dropped;
    reader->next_line = line;
    if (!reader_next(reader) || reader->offset != offset)
        fail("%s: the file changed while it was read", reader->name);
}

void reader_recall(Reader *reader, int column, const char *text, long line)
{
    Record *row = &reader->row;
    row->fields[column] = text_field(text);
    row->values[column] =
        marks_read(reader->guesses[column], row->fields[column], &row->marks[column]);
    reader->line = line;
}

bool reader_is_near_end(Reader *reader)
{
    size_t offset = reader->offset;
    long line = reader->line;
    /* Only the unread text is kept, so the row counts as unread while more is fetched. */
    for (reader->at = offset - reader->dropped;; reader_refill(reader)) {
        const char *at = reader->text.data + reader->at;
        int lines = 0;
        for (; lines <= SUMMARY_ROWS && *(at += strspn(at, " \t\r\n,;")); lines++)
            at += strcspn(at, "\r\n");
        if (lines > SUMMARY_ROWS || !reader->more) {
            reader_revisit(reader, offset, line);
            return lines <= SUMMARY_ROWS;
        }
    }
}

int reader_summary_column(const Reader *reader)
{
    static const char *const labels[] = {"total", "totals", "grand total", "subtotal",
                                         "sum",   "mean",   "average",     "median"};
    const Record *row = &reader->row;
    int first = 0, words = 0;
    while (row->fields[first].size == 0)
        first++;
    for (int i = 0; i < row->other_count; i++)
        words += isinf(row->values[row->others[i]]) != 0;
    if (words != 1 || !isinf(row->values[first]))
        return -1;
    Field field = row->fields[first];
    size_t size = field.size - (field.text[field.size - 1] == ':');
    for (int i = 0; i < LENGTH(labels); i++)
        if (strlen(labels[i]) == size && strncasecmp(labels[i], field.text, size) == 0)
            return first;
    return -1;
}

void reader_refuse(const Reader *reader, int column, const char *cause, const char *remedy)
{
    Field field = reader->row.fields[column];
    fail("%s:%ld: column %d (%s): \"%.*s\" %s%s%s", reader->name, reader->line, column + 1,
         reader->names.texts[column], (int)MIN(field.size, QUOTED_LIMIT), field.text, cause, remedy,
         reader->advice ? reader->advice : "");
}

void reader_refuse_word(const Reader *reader, int column)
{
    Field field = reader->row.fields[column];
    const char *cause = "is no number, in a column of numbers: correct it or leave the cell empty";
    if (field_is_number(field))
        cause = reader->row.marks[column]
                    ? "does not have the decimal mark of the numbers before it: use one mark"
                    : "may have decimals or a thousands separator: save the numbers with no such "
                      "separator, and with commas between the fields";
    reader_refuse(reader, column, cause, "");
}
