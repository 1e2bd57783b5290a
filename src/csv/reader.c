#include "csv/reader.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "csv/header.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { CHUNK = 1 << 18, ROW_BYTE_LIMIT = 1 << 26, QUOTED_LIMIT = 60 };
#define FILE_BYTE_LIMIT 0x1p34

static bool starts_with(const Bytes *text, const char *start)
{
    return strncmp(text->data, start, strlen(start)) == 0;
}

static void refuse_other_formats(const Bytes *text, const char *name)
{
    if (starts_with(text, "PK\3\4") || starts_with(text, "\xd0\xcf\x11\xe0"))
        fail("%s: this is a workbook (.xlsx, .xls, .ods) or a zip file: save the sheet as CSV",
             name);
    if (starts_with(text, "\x1f\x8b"))
        fail("%s: this file is compressed: unpack it with gunzip, or pipe it from zcat", name);
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        memchr(text->data, '\0', MIN(text->size, 4)))
        fail("%s: this is UTF-16, or no text at all: save it as CSV in UTF-8", name);
    if (starts_with(text, "brood model "))
        fail("%s: this is a saved model, where a table should be", name);
}

/* Append about this much more of the stream. Returns false at its end. */
static bool read_more(Bytes *text, size_t size, FILE *stream, const char *name)
{
    size_t got = fread(bytes_room(text, size), 1, size, stream);
    bytes_resize(text, text->size + got);
    if (ferror(stream))
        fail_errno("%s", name);
    return got == size;
}

static void check_file_size(double size, const char *name)
{
    if (size > FILE_BYTE_LIMIT)
        fail("%s: the file is past the limit of 16 GB", name);
    memory_require(2 * size, name);
}

Bytes reader_fetch(const char *path, Team *team)
{
    Bytes text = {0};
    if (team->rank == 0) {
        const char *name = input_name(path);
        FILE *stream = input_open(path);
        struct stat status;
        size_t size = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
        bool more = read_more(&text, CHUNK, stream, name);
        refuse_other_formats(&text, name);
        while (more) {
            check_file_size((double)MAX(size, text.size), name);
            more = read_more(&text, size > text.size ? size - text.size + 1 : CHUNK, stream, name);
        }
        input_close(stream);
    }
    team->broadcast(team, &text);
    return text;
}

static void check_row_size(const Reader *reader, size_t size)
{
    if (size > ROW_BYTE_LIMIT)
        fail("%s:%ld: a row is past the limit of 64 MB", reader->name, reader->next_line);
}

/* Drop the text that has been read, and at least double what is left. */
static void refill(Reader *reader)
{
    Bytes *text = &reader->text;
    size_t left = text->size - reader->at;
    if (reader->at > 0)
        memmove(text->data, text->data + reader->at, left);
    text->size = left;
    reader->at = 0;
    if (!read_more(text, MAX(left, CHUNK), reader->stream, reader->name)) {
        input_close(reader->stream);
        reader->stream = NULL;
    }
}

/* Scan up to a record that is not empty. Returns false at the end of the file. */
static bool next_record(Reader *reader)
{
    for (;;) {
        const char *from = reader->text.data + reader->at;
        const char *end = reader->text.data + reader->text.size;
        const char *next = record_scan(&reader->row, from, end);
        check_row_size(reader, (size_t)(next - from));
        if (next == end && reader->stream) {
            refill(reader);
            continue;
        }
        reader->offset = reader->at;
        reader->at += (size_t)(next - from);
        reader->line = reader->next_line;
        reader->next_line += reader->row.lines;
        if (reader->row.fault)
            fail("%s:%ld: %s", reader->name, reader->line, reader->row.fault);
        if (!record_is_empty(&reader->row))
            return true;
        if (next == end)
            return false;
    }
}

static Preview *read_head(Reader *reader)
{
    Bytes *text = &reader->text;
    refuse_other_formats(text, reader->name);
    size_t start = starts_with(text, "\xef\xbb\xbf") ? 3 : 0, size;
    while (!(size = preview_size(text->data + start, text->size - start, reader->stream)) &&
           reader->stream) {
        check_row_size(reader, text->size / 8);
        refill(reader);
    }
    check_row_size(reader, size / 8);
    reader->at = start;
    return preview_new(text->data + start, size);
}

static void add_name(Reader *reader, Field field)
{
    int column = reader->names.count;
    Bytes name = {0};
    field_text(field, &name);
    /* What pandas calls a column once it has read and saved a blank heading. */
    reader->unnamed[column] = name.size == 0 || starts_with(&name, "Unnamed: ");
    if (name.size == 0)
        bytes_printf(&name, "column%d", column + 1);
    while (words_add(&reader->names, name.data, name.size) != column)
        bytes_printf(&name, ".%d", column + 1);
    bytes_free(&name);
}

static void note_skipped(Reader *reader, const Preview *head, const Layout *layout)
{
    if (layout->titles > 0)
        note(&reader->notes, "passed over: the text above line %ld, as a title",
             head->rows[layout->titles].line);
    if (layout->units >= 0)
        note(&reader->notes, "passed over: line %ld, as a row of units",
             head->rows[layout->units].line);
}

static void start(Reader *reader, const Words *expected)
{
    reader->next_line = 1;
    Preview *head = read_head(reader);
    if (head->count == 0)
        fail("%s: the file is empty", reader->name);
    Layout layout = layout_find(head, expected);
    reader->columns = layout.columns;
    reader->headed = layout.header >= 0;
    reader->unnamed = NEW(bool, layout.columns);
    for (int c = 0; c < layout.columns; c++) {
        bool named = reader->headed && c >= layout.row_names;
        add_name(reader,
                 named ? preview_field(head, layout.header, c - layout.row_names) : text_field(""));
    }
    reader->row.separator = head->separator;
    record_reserve(&reader->row, layout.columns + 1);
    reader->guesses = marks_survey(head, layout.data, reader->row.marks, layout.columns);
    note_skipped(reader, head, &layout);
    const PreviewRow *first = &head->rows[layout.titles];
    int skipped = layout.data - layout.titles;
    reader->at += first->offset;
    reader->next_line = first->line;
    preview_free(head);
    while (skipped-- > 0)
        next_record(reader);
}

Reader *reader_of_text(Bytes text, const char *name, const Words *expected)
{
    Reader *reader = NEW(Reader, 1);
    *reader = (Reader){.name = name, .text = text};
    bytes_resize(&reader->text, text.size);
    start(reader, expected);
    return reader;
}

Reader *reader_of_file(const char *path, const Words *expected)
{
    Reader *reader = NEW(Reader, 1);
    *reader = (Reader){.name = input_name(path), .stream = input_open(path)};
    refill(reader);
    start(reader, expected);
    return reader;
}

void reader_close(Reader *reader)
{
    if (reader->stream)
        input_close(reader->stream);
    words_free(&reader->names);
    free(reader->unnamed);
    bytes_free(&reader->notes);
    record_free(&reader->row);
    bytes_free(&reader->text);
    free(reader);
}

static void check_width(const Reader *reader)
{
    const Record *row = &reader->row;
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

/* Files that were joined end to end repeat their header. */
static bool repeats_header(const Reader *reader)
{
    const Record *row = &reader->row;
    if (!reader->headed || row->other_count < reader->columns)
        return false;
    for (int c = 0; c < reader->columns; c++)
        if (!reader->unnamed[c] &&
            words_find(&reader->names, row->fields[c].text, row->fields[c].size) != c)
            return false;
    return reader->columns > 2 && !reader->unnamed[reader->columns - 1];
}

bool reader_next(Reader *reader)
{
    do {
        if (!next_record(reader))
            return false;
    } while (repeats_header(reader));
    check_width(reader);
    Record *row = &reader->row;
    int others = 0;
    for (int i = 0; i < row->other_count && row->others[i] < reader->columns; i++) {
        int column = row->others[i];
        row->values[column] = marks_read(reader->guesses, row->fields[column], &row->marks[column]);
        if (!isfinite(row->values[column]))
            row->others[others++] = column;
    }
    row->other_count = others;
    return true;
}

void reader_revisit(Reader *reader, size_t offset, long line)
{
    reader->at = offset;
    reader->next_line = line;
    reader_next(reader);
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

void reader_refuse_word(const Reader *reader, int column, const char *remedy)
{
    Field field = reader->row.fields[column];
    const char *cause = "is no number, in a column of numbers: correct it or leave the cell empty";
    if (field_is_number(field))
        cause = reader->row.marks[column]
                    ? "does not have the decimal mark of the numbers before it: use one mark"
                    : "may have decimals or a thousands separator: save the numbers with no such "
                      "separator, and with commas between the fields";
    fail("%s:%ld: column %d (%s): \"%.*s\" %s%s", reader->name, reader->line, column + 1,
         reader->names.texts[column], (int)MIN(field.size, QUOTED_LIMIT), field.text, cause,
         remedy);
}
