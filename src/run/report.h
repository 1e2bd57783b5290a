/* The one format of reports and traces: comments, a line of column names, and aligned rows. */
#ifndef BROOD_REPORT_H
#define BROOD_REPORT_H

#include "base/file.h"
#include "base/note.h"
#include "base/option.h"

typedef struct {
    const char *name;
    int width; /* of the widest cell expected; a wider one only shifts the rest of its row */
    bool left; /* words stand left, numbers right */
} ReportColumn;

enum { REPORT_COLUMN_LIMIT = 24 };

/* It starts as {0}, and gathers text, with comments by note, until output_send takes it. */
typedef struct {
    Bytes text;
    ReportColumn columns[REPORT_COLUMN_LIMIT];
    int column_count, next_column;
    bool naming; /* report_field declares columns, in place of writing cells */
} Report;

/* The first comment: the command that repeats the run. */
void report_command(Report *report, const Command *command);
/* Set the columns, and write the line that names them. */
void report_columns(Report *report, const ReportColumn *columns, int count);
/* The next cell, in which blanks and # become _. The last column's cell ends the row. */
void report_cell(Report *report, const char *format, ...) PRINTF_LIKE(2);
/* So that one function can describe a row: call it first while naming, and then end that. */
void report_field(Report *report, const char *name, int width, const char *format, ...)
    PRINTF_LIKE(4);
void report_end_naming(Report *report);
void report_free(Report *report);

#endif
