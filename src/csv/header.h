/* Where a table starts among its first rows: past titles, the header, and rows of units. */
#ifndef BROOD_CSV_HEADER_H
#define BROOD_CSV_HEADER_H

#include "csv/preview.h"
#include "csv/words.h"

/* A table starts within so many rows of a preview. */
enum { PREAMBLE_LIMIT = 100 };

/* Rows are those of the preview; -1 is none. */
typedef struct {
    int titles;       /* how many rows stand above the table */
    int header, data; /* any rows between them hold units or the like */
    int columns;
    bool row_names; /* the header has no field for the first column, as R writes it */
} Layout;

typedef struct {
    size_t size;
    long lines;
} Comments;

/* Those that start the text, but for the last few, which may be a header and its units. */
Comments layout_comments(const Preview *preview);
/* Whether the whole first line is one expected name, so that commas and blanks separate nothing. */
bool layout_is_one_column(const Preview *preview, const Words *expected);
/* Names that are expected, if there are any, help to tell a header from data. */
Layout layout_find(const Preview *preview, const Words *expected);

/* The earlier column whose name this one repeated in the header; or else this one. */
int name_original(const Words *names, int column);

#endif
