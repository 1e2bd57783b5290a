#include "run/report.h"

#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == '\x7f';
}

void report_command(Report *report, const Command *command)
{
    bytes_puts(&report->text, "# ");
    command_spell(command, &report->text);
    bytes_puts(&report->text, "\n");
}

void report_comment(Report *report, const char *format, ...)
{
    Bytes *text = &report->text;
    bytes_puts(text, "# ");
    size_t start = text->size;
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(text, format, arguments);
    va_end(arguments);
    for (size_t i = start; i < text->size; i++)
        if (is_control(text->data[i]))
            text->data[i] = ' ';
    bytes_puts(text, "\n");
}

void report_columns(Report *report, const ReportColumn *columns, int count)
{
    COPY(report->columns, columns, count);
    report->column_count = count;
    for (int i = 0; i < count; i++) {
        report->columns[i].width = MAX(columns[i].width, (int)strlen(columns[i].name));
        report_cell(report, "%s", columns[i].name);
    }
}

/* Pad the last bytes of the text to a column's width. */
static void align(Bytes *text, size_t length, const ReportColumn *column)
{
    if (length >= (size_t)column->width)
        return;
    size_t gap = (size_t)column->width - length;
    char *end = bytes_room(text, gap), *cell = end - length;
    if (!column->left)
        memmove(cell + gap, cell, length);
    memset(column->left ? end : cell, ' ', gap);
    bytes_resize(text, text->size + gap);
}

void report_cell(Report *report, const char *format, ...)
{
    Bytes *text = &report->text;
    size_t start = text->size;
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(text, format, arguments);
    va_end(arguments);
    for (char *c = text->data + start; *c; c++)
        if (is_control(*c) || *c == ' ' || *c == '#')
            *c = '_';
    const ReportColumn *column = &report->columns[report->next_column++];
    report->next_column %= report->column_count;
    if (report->next_column > 0 || !column->left)
        align(text, text->size - start, column);
    bytes_puts(text, report->next_column > 0 ? " " : "\n");
}

void report_send(Report *report, Output *output)
{
    if (report->text.size > 0)
        fwrite(report->text.data, 1, report->text.size, output_stream(output));
    output_flush(output);
    bytes_resize(&report->text, 0);
}

void report_free(Report *report)
{
    bytes_free(&report->text);
}
