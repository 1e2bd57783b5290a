#include "run/report.h"

#include "base/fail.h"
#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

void report_command(Report *report, const Command *command)
{
    bytes_puts(&report->text, "# ");
    command_spell(command, &report->text);
    bytes_puts(&report->text, "\n");
}

void report_columns(Report *report, const ReportColumn *columns, int count)
{
    report->column_count = count;
    for (int i = 0; i < count; i++) {
        report->columns[i] = columns[i];
        report->columns[i].width = MAX(columns[i].width, (int)strlen(columns[i].name));
        report_cell(report, "%s", columns[i].name);
    }
}

/* Pad the last bytes of the text to a column's width. */
static void align(Bytes *text, size_t length, const ReportColumn *column)
{
    if (length >= (size_t)column->width)
        return;
    size_t padding = (size_t)column->width - length;
    char *end = bytes_room(text, padding), *cell = end - length;
    if (!column->left)
        memmove(cell + padding, cell, length);
    memset(column->left ? end : cell, ' ', padding);
    bytes_resize(text, text->size + padding);
}

__attribute__((format(printf, 2, 0))) static void add_cell(Report *report, const char *format,
                                                           va_list arguments)
{
    Bytes *text = &report->text;
    size_t start = text->size;
    bytes_vprintf(text, format, arguments);
    blank_controls(text->data + start);
    for (char *c = text->data + start; *c; c++)
        if (*c == ' ' || *c == '#')
            *c = '_';
    const ReportColumn *column = &report->columns[report->next_column++];
    report->next_column %= report->column_count;
    if (report->next_column > 0 || !column->left)
        align(text, text->size - start, column);
    bytes_puts(text, report->next_column > 0 ? " " : "\n");
}

void report_cell(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_cell(report, format, arguments);
    va_end(arguments);
}

/* A negative width stands for words, as in printf. */
void report_field(Report *report, const char *name, int width, const char *format, ...)
{
    if (report->naming) {
        report->columns[report->column_count++] = (ReportColumn){name, abs(width), width < 0};
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    add_cell(report, format, arguments);
    va_end(arguments);
}

void report_end_naming(Report *report)
{
    report->naming = false;
    report_columns(report, report->columns, report->column_count);
}

void report_free(Report *report)
{
    bytes_free(&report->text);
}
