/* How the cells of a column are read. A model keeps this, so that new rows are read alike. */
#ifndef BROOD_CSV_FORMAT_H
#define BROOD_CSV_FORMAT_H

#include "base/archive.h"
#include "csv/affix.h"
#include "csv/date.h"

typedef struct Reader Reader;

typedef enum {
    CELLS_NUMBERS,    /* with or without the column's affix; inf is +-infinity */
    CELLS_CATEGORIES, /* text */
    CELLS_LITERALS,   /* categories among which only an empty cell or ? is missing, as with -F */
    CELLS_DATES,      /* days since 1970-01-01 00:00 UTC */
    CELLS_BOOLEANS,   /* 1 or 0 for one of true_words or false_words; any other word is missing */
    CELLS_TICKS       /* 0 if missing, 0 or one of false_words; 1 for anything else */
} CellType;

/* {0} is a column of plain numbers. It holds no pointers. */
typedef struct {
    CellType type;
    DateOrder order; /* of 01/02/2024, where the new rows do not show their own */
    Affix affix;
} ColumnFormat;

static inline bool format_has_categories(const ColumnFormat *format)
{
    return format->type == CELLS_CATEGORIES || format->type == CELLS_LITERALS;
}

/* The value of a cell in the reader's latest row, or NaN if it is missing. Refuses any other. */
double format_value(const ColumnFormat *format, Reader *reader, int column);
/* Whether a cell of categories is missing. */
bool format_is_missing(const ColumnFormat *format, const Reader *reader, int column);
/* A cell of categories: the text, which replaces the contents of the buffer, or NULL. */
const char *format_category(const ColumnFormat *format, const Reader *reader, int column,
                            Bytes *buffer);
/* Write or read it, as more values on the archive's current line. */
void format_archive(Archive *archive, ColumnFormat *format);

#endif
