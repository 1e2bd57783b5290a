/* A table with its text still at hand, while it is settled what each column holds. */
#ifndef BROOD_SHEET_H
#define BROOD_SHEET_H

#include "csv/reader.h"
#include "table/table.h"

typedef struct {
    size_t offset;
    long line;
} Place;

/* In a column with both numbers and words, the cells mean nothing until it is settled. */
typedef struct {
    Table table;
    Reader *reader;
    Place *places;         /* of each row */
    int32_t *words, *gaps; /* how many cells of each column are those */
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
/* Make categories of all cells in the chosen columns, numbers too. */
void sheet_spell_out(Sheet *sheet, const bool *chosen);
/* Refuse the first word of a column. */
_Noreturn void sheet_refuse_word(Sheet *sheet, int column, const char *remedy);

#endif
