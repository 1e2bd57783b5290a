/* The first rows of a table's text, cut into fields by the separator that suits them best. */
#ifndef BROOD_HEAD_H
#define BROOD_HEAD_H

#include "table/record.h"

enum { HEAD_LINES = 200 };

typedef struct {
    Field *fields;
    int count;
    int used, filled; /* fields up to the last that is not empty, and fields that are not */
    size_t offset;    /* of its text */
    long line;
    bool faulty;
} HeadRow;

typedef struct {
    Bytes text; /* a copy, which the fields point into */
    char separator;
    int width; /* the usual number of fields */
    int count;
    HeadRow rows[HEAD_LINES]; /* those that are not empty */
} TableHead;

/* How much of the text makes a head; 0 if more may follow and is needed. */
size_t head_size(const char *text, size_t size, bool more);
TableHead *head_new(const char *text, size_t size);
/* A field of a row; an empty one past its end. */
Field head_field(const TableHead *head, int row, int column);
void head_free(TableHead *head);

#endif
