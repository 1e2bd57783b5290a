/* Cutting one row of a table's text into fields, and reading plain numbers on the way. */
#ifndef BROOD_CSV_RECORD_H
#define BROOD_CSV_RECORD_H

#include "csv/cell.h"

enum { COLUMN_LIMIT = 1000000 };

/* How a quote is written within quotes. ARFF also has single quotes, and comments after %. */
typedef enum { QUOTES_DOUBLED, QUOTES_ESCAPED, QUOTES_ARFF } Quoting;

/* It starts as {.separator = ...}, where a space stands for any run of blanks. */
typedef struct {
    char separator;
    Quoting quoting;
    int count, capacity;
    Field *fields;
    double *values;  /* of the fields that are plain numbers */
    int32_t *others; /* the places of those that are not */
    int other_count;
    bool padded;       /* a field may have a leading zero */
    char *marks;       /* each column's decimal mark; while it is 0, only whole numbers are plain */
    int lines;         /* the line ends that it took */
    const char *fault; /* why the text is no record, or NULL */
} Record;

/* The one fault that more text may mend. */
extern const char unclosed_quote[];

/* Scan the record at text and return the start of the next. A NUL must stand at end. */
const char *record_scan(Record *record, const char *text, const char *end);
/* The start of the next line, whatever the quotes; NULL if this one does not end. */
const char *next_line(const char *line);
/* Make room for this many fields. */
void record_reserve(Record *record, int count);
/* Whether it holds nothing, or is a comment. */
bool record_is_empty(const Record *record);
void record_free(Record *record);

#endif
