/* A labelled table in the making, with the one type that each of its columns is given. */
#ifndef BROOD_TABLE_DRAFT_H
#define BROOD_TABLE_DRAFT_H

#include "table/labelled.h"
#include "table/sheet.h"

/* More different values than this are no short list of choices. */
enum { FEW = 12 };

typedef enum {
    /* Inputs and targets. */
    TYPE_NUMBER,
    TYPE_AMOUNT, /* a number with a currency or a unit */
    TYPE_DATE,
    TYPE_FLAG,
    TYPE_CATEGORY,
    TYPE_CODE, /* a category that looks like a number */
    /* Columns that are left out. */
    TYPE_EXCLUDED,
    TYPE_GROUP,
    TYPE_SUBJECT,
    TYPE_ROW_NUMBER,
    TYPE_SERIAL,
    TYPE_IDENTIFIER,
    TYPE_FREE_TEXT,
    TYPE_CONSTANT, /* this alone keeps its role, and so its place in a file with no header */
    TYPES
} ColumnType;

/* What -F, -N or a saved model asks of a column. */
typedef enum { ASKED_NOTHING, ASKED_CATEGORIES, ASKED_NUMBERS, ASKED_FORMAT } Asked;

/* Rows that agree in a column, or before a separator in it, are one group. */
typedef struct {
    int column;            /* or -1 */
    const char *separator; /* or NULL */
    int skipped;           /* separators before the one that counts */
} Grouping;

typedef struct Draft {
    const TableOptions *options;
    LabelledTable labelled; /* whose table is the sheet's until the end */
    Sheet sheet;
    ColumnType *types;
    Asked *asked;
    const ColumnFormat **known; /* with ASKED_FORMAT */
    bool *serial; /* each column that numbers the rows, and so differs even between copies */
    int32_t *targets;
    int target_count;
    bool by_row; /* -G 0 */
    Grouping grouping;
    Bytes remarks; /* comments that follow those on the columns */
} Draft;

static inline bool is_input(const Draft *draft, int column)
{
    return draft->labelled.roles[column] == ROLE_INPUT && draft->types[column] != TYPE_CONSTANT;
}

static inline int count_inputs(const Draft *draft)
{
    int count = 0;
    for (int c = 0; c < draft->sheet.table.columns; c++)
        count += is_input(draft, c);
    return count;
}

static inline void leave_out(Draft *draft, int column, ColumnType type)
{
    draft->labelled.roles[column] = ROLE_UNUSED;
    draft->types[column] = type;
}

#endif
