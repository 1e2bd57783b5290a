/* The first rows of a table's text, cut into fields by the separator that suits them best. */
#ifndef BROOD_CSV_PREVIEW_H
#define BROOD_CSV_PREVIEW_H

#include "csv/record.h"

enum { PREVIEW_LINES = 200 };

typedef struct {
    Field *fields;
    int count;
    int used, filled; /* fields up to the last that is not empty, and fields that are not */
    size_t offset;    /* of its text */
    long line;
    bool faulty;
} PreviewRow;

typedef struct {
    Bytes text; /* a copy, which the fields point into */
    char separator;
    Quoting quoting;
    int width; /* the usual number of fields */
    int count;
    PreviewRow rows[PREVIEW_LINES]; /* those that are not empty */
} Preview;

/* How much of the text makes a preview; 0 if more may follow and is needed. */
size_t preview_size(const char *text, size_t size, bool more);
/* QUOTES_DOUBLED gives way to QUOTES_ESCAPED if that suits the text better. */
Preview *preview_new(const char *text, size_t size, Quoting quoting);
/* Whether any line has several fields. */
bool preview_is_cut(const Preview *preview);
/* Make each line one field. */
void preview_uncut(Preview *preview);
/* A field of a row; an empty one past its end. */
Field preview_field(const Preview *preview, int row, int column);
void preview_free(Preview *preview);

#endif
