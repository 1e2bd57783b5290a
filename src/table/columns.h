/* Lists of columns on the command line: names, numbers from 1, and ranges such as 3-7. */
#ifndef BROOD_COLUMNS_H
#define BROOD_COLUMNS_H

#include "csv/reader.h"

typedef struct {
    int32_t *columns;
    int count;
} ColumnList;

/* The column that this much of a text names or numbers, or -1. */
int column_find(const Reader *reader, const char *text, size_t size);
/* The columns of an option's list, in its order; none if it is NULL. The caller frees them. */
ColumnList columns_parse(const Reader *reader, char option, const char *list);
/* Refuse a name that is no column's. */
_Noreturn void column_refuse(const Reader *reader, char option, const char *text, size_t size);
/* Append what to type in a shell to mean these columns. */
void columns_spell(Bytes *text, const Words *names, const int32_t *columns, int count);

#endif
