/* How a reader starts: it finds the table's first row, its columns and its form. */
#include "csv/reader.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "csv/foreign.h"
#include "csv/header.h"

#include <string.h>

enum { FEW_OTHERS = 8, MANY_COMMENTS = 10 };

/* How much of the unread text makes a preview; 0 if more is needed. */
static size_t preview_ready(const Reader *reader)
{
    const char *text = reader->text.data + reader->at;
    size_t size = reader->text.size - reader->at;
    if (reader->by_line && reader->more)
        return strspn(text, " \t\r\n") < size ? size : 0;
    return preview_size(text, size, reader->more);
}

static Preview *read_preview(Reader *reader, Quoting quoting)
{
    size_t size;
    while (!(size = preview_ready(reader)) && reader->more) {
        reader_check_row_size(reader, reader->text.size / 8);
        reader_refill(reader);
    }
    reader_check_row_size(reader, size / 8);
    return preview_new(reader->text.data + reader->at, size, quoting);
}

static Preview *read_plain_preview(Reader *reader)
{
    Preview *preview = read_preview(reader, QUOTES_DOUBLED);
    if (preview->count == 0)
        fail("%s: the file is empty", reader->name);
    return preview;
}

/* Instruments and archives write so many that a preview would hold little else. */
static Preview *skip_comments(Reader *reader, Preview *preview)
{
    for (Comments comments; (comments = layout_comments(preview)).lines > 0;) {
        reader->at += comments.size;
        reader->next_line += comments.lines;
        preview_free(preview);
        preview = read_plain_preview(reader);
    }
    return preview;
}

static void add_name(Reader *reader, Field field)
{
    int column = reader->names.count;
    Bytes name = {0};
    field_text(field, &name);
    /* What pandas calls a column once it has read and saved a blank heading. */
    reader->unnamed[column] = name.size == 0 || strncmp(name.data, "Unnamed: ", 9) == 0;
    if (name.size == 0)
        bytes_printf(&name, "column%d", column + 1);
    while (words_add(&reader->names, name.data, name.size) != column)
        bytes_printf(&name, ".%d", column + 1);
    bytes_free(&name);
}

static void note_skipped(Reader *reader, const Preview *preview, const Layout *layout)
{
    long before = reader->next_line - 1;
    if (layout->titles > 0 || before > 0)
        note(&reader->notes, "passed over: the text above line %ld, as a title",
             before + preview->rows[layout->titles].line);
    for (int r = layout->header + 1; layout->header >= 0 && r < layout->data; r++)
        note(&reader->notes, "passed over: line %ld, as a row of units",
             before + preview->rows[r].line);
}

static void set_columns(Reader *reader, int columns, bool headed)
{
    reader->columns = columns;
    reader->headed = headed;
    reader->unnamed = NEW(bool, columns);
    reader->declared = NEW(Declared, columns);
    reader->orders = NEW(DateOrder, columns);
    reader->guesses = NEW(Guesses, columns);
    record_reserve(&reader->row, columns + 1);
}

static void survey_dates(Reader *reader, const Preview *preview, int first)
{
    for (int c = 0; c < reader->columns; c++) {
        DateSurvey survey = {0};
        int others = 0;
        for (int r = first; r < preview->count && others < FEW_OTHERS && !reader->row.marks[c];
             r++) {
            Field field = preview_field(preview, r, c);
            others += !date_survey(&survey, field) && !field_tells_nothing(field);
        }
        if (!reader->orders[c] && others < FEW_OTHERS)
            reader->orders[c] = date_order(&survey);
    }
    date_orders_share(reader->orders, reader->columns);
}

/* Take the form of the rows from a preview, where they start at this one. */
static void adopt_form(Reader *reader, const Preview *preview, int first)
{
    reader->row.separator = preview->separator;
    reader->row.quoting = preview->quoting;
    Guesses guesses =
        marks_survey(preview, first, reader->row.marks, reader->columns, &reader->shows_mark);
    if (reader->by_line && !guesses.for_point && preview->separator != ';')
        guesses.for_point = '.';
    reader->shows_mark |= preview->quoting == QUOTES_ARFF;
    for (int c = 0; c < reader->columns; c++)
        reader->guesses[c] = preview->quoting == QUOTES_ARFF ? (Guesses){'.', '.'} : guesses;
    survey_dates(reader, preview, first);
}

static void start_arff(Reader *reader)
{
    ArffHeader header;
    while (!arff_parse(reader->text.data, reader->name, &header)) {
        if (!reader->more)
            fail("%s: this ARFF file has no @data line", reader->name);
        reader_check_row_size(reader, reader->text.size);
        reader_refill(reader);
    }
    set_columns(reader, header.count, true);
    for (int c = 0; c < header.count; c++) {
        add_name(reader, header.attributes[c].name);
        reader->declared[c] = header.attributes[c].type;
        reader->orders[c] = header.attributes[c].order;
    }
    free(header.attributes);
    reader->at = header.size;
    reader->next_line += header.lines;
    Preview *preview = read_preview(reader, QUOTES_ARFF);
    adopt_form(reader, preview, 0);
    preview_free(preview);
}

static void start_plain(Reader *reader, const Words *expected)
{
    Preview *preview = read_plain_preview(reader);
    while (reader->more && reader->size > 0 && foreign_needs_whole(preview))
        reader_refill(reader);
    foreign_refuse_rows(preview, reader->more ? NULL : reader->text.data, reader->name);
    if (layout_comments(preview).lines >= MANY_COMMENTS)
        preview = skip_comments(reader, preview);
    if (layout_is_one_column(preview, expected) && (reader->by_line || preview_is_cut(preview)))
        preview_uncut(preview);
    Layout layout = layout_find(preview, expected);
    set_columns(reader, layout.columns, layout.header >= 0);
    for (int c = 0; c < layout.columns; c++) {
        bool named = reader->headed && c >= layout.row_names;
        add_name(reader, named ? preview_field(preview, layout.header, c - layout.row_names)
                               : text_field(""));
    }
    adopt_form(reader, preview, layout.data);
    note_skipped(reader, preview, &layout);
    const PreviewRow *first = &preview->rows[layout.titles];
    reader->at += first->offset;
    reader->next_line += first->line - 1;
    preview_free(preview);
    for (int skipped = layout.titles; skipped < layout.data; skipped++)
        reader_next_record(reader);
}

static Reader *start(Reader settings, const Words *expected)
{
    Reader *reader = NEW(Reader, 1);
    *reader = settings;
    reader->next_line = 1;
    if (reader->stream)
        reader_refill(reader);
    bytes_resize(&reader->text, reader->text.size);
    foreign_refuse_start(&reader->text, reader->name);
    while (reader->more && !reader->by_line && reader->text.size < ROW_BYTE_LIMIT &&
           arff_in_doubt(reader->text.data))
        reader_refill(reader);
    if (arff_starts(reader->text.data))
        start_arff(reader);
    else
        start_plain(reader, expected);
    return reader;
}

Reader *reader_of_text(Bytes text, const char *name, const Words *expected)
{
    return start((Reader){.name = name, .text = text, .size = text.size}, expected);
}

Reader *reader_of_file(const char *path, const Words *expected)
{
    return start((Reader){.name = input_name(path), .stream = input_open(path)}, expected);
}

/* A file that can be read again need not be held: that halves the memory to be paged in. */
Reader *reader_of_table(const char *path, Team *team, const Words *expected)
{
    size_t size = team->size == 1 ? fetch_size(path) : 0;
    if (size == 0)
        return reader_of_text(fetch_whole(path, team), input_name(path), expected);
    return start((Reader){.name = path, .stream = input_open(path), .size = size}, expected);
}

Reader *reader_of_lines(const char *path, const Words *expected)
{
    return start((Reader){.name = input_name(path), .stream = input_open(path), .by_line = true},
                 expected);
}
