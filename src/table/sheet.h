/* A table with its text still at hand, while it is decided what each column holds. */
#ifndef BROOD_TABLE_SHEET_H
#define BROOD_TABLE_SHEET_H

#include "csv/reader.h"
#include "table/table.h"

typedef struct {
    size_t offset;
    long line;
} Place;

/* How the cells of a column look. Those that are none of the first four are numbers. */
typedef struct {
    int32_t words, missing, fillers, infinities;
    int32_t dates;  /* the first words, while all are ISO dates: their cells hold days */
    int32_t padded; /* cells that start with 0 and another digit */
    bool spelled;   /* every cell has been read again as a category */
} Counts;

/* In a column with both numbers and words, the cells mean nothing until it is spelled out. */
typedef struct {
    Table table;
    Reader *reader;
    int rows;                   /* as read; the table may gain and lose some later */
    Place *places;              /* of each row */
    Counts *counts;             /* of each column */
    struct CellBatch **batches; /* of each column that has many categories */
    Bytes scratch;
} Sheet;

/* Read every row but those of totals. */
Sheet sheet_read(Reader *reader);
/* Release it and its reader. */
void sheet_free(Sheet *sheet);

/* Make a row the reader's latest. */
void sheet_visit(Sheet *sheet, int row);
/* A cell as the file spells it, until the next call. */
const char *sheet_spelling(Sheet *sheet, int row, int column);
/* How many cells of a column are numbers. */
int sheet_numbers(const Sheet *sheet, int column);
/* How many cells of a column are not missing, once it has its type. */
int sheet_filled(const Sheet *sheet, int column);
/* Whether a column has neither a name nor a value, as a trailing separator leaves it. */
bool sheet_is_blank(const Sheet *sheet, int column);
/* Make categories of all cells, numbers too, in the columns whose format has categories. */
void sheet_spell_out(Sheet *sheet);
/* Make values of the categories in the columns whose format no longer has any. */
void sheet_evaluate(Sheet *sheet);
/* Refuse a column's first word. None is left if a later row has shown them all to be numbers. */
void sheet_refuse_words(Sheet *sheet, int column);

#endif
