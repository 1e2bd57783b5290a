/* A whole table in memory: columns of numbers and columns of categories. */
#ifndef BROOD_TABLE_H
#define BROOD_TABLE_H

#include "table/words.h"

typedef struct {
    const char *name; /* of the file, for messages */
    int rows, columns;
    bool headed;       /* if not, the names are made up */
    Words names;       /* of the columns */
    Words *categories; /* of each column; none in a column of numbers */
    double *cells;     /* rows by columns: a number, a category's number, or NaN for a gap */
} Table;

#endif
