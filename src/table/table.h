/* A whole table in memory: columns of numbers and columns of categories. */
#ifndef BROOD_TABLE_H
#define BROOD_TABLE_H

#include "csv/format.h"
#include "csv/words.h"

enum { ROW_LIMIT = 100000000, CELL_LIMIT = 1000000000 };
enum { ROWS_AHEAD = 32 }; /* how far a pass prefetches */

typedef struct {
    const char *name; /* of the file, for messages */
    int rows, columns;
    bool headed;           /* if not, the names are made up */
    Words names;           /* of the columns */
    Words *categories;     /* of each column; none in a column of numbers */
    ColumnFormat *formats; /* of each column */
    double *cells;         /* rows by columns: a number, a category's number, or NaN if missing */
} Table;

typedef enum { ROLE_INPUT, ROLE_TARGET, ROLE_UNUSED } Role;

static inline double *table_row(const Table *table, int row)
{
    return table->cells + (size_t)row * (size_t)table->columns;
}

/* The same cell, in a pass down its column: rows lie too far apart for the processor to foresee. */
static inline double table_cell(const Table *table, int row, int column)
{
    __builtin_prefetch(&table_row(table, MIN(row + ROWS_AHEAD, table->rows - 1))[column]);
    return table_row(table, row)[column];
}

/* The rows in an order that no sorted file is likely to follow. The step is a large prime. */
static inline int sample_row(int i, int rows)
{
    return (int)((uint64_t)i * 1327217909 % (uint64_t)rows);
}

/* Extend a hash by a cell. Its high bits are the well mixed ones. */
static inline uint64_t hash_cell(uint64_t hash, double cell)
{
    union {
        double value;
        uint64_t bits;
    } same = {cell + 0.0}; /* -0 becomes 0 */
    hash ^= same.bits;
    return (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

/* For each of these hashes, the first that equals it. The caller frees the places. */
int32_t *first_with_key(const uint64_t *keys, int rows);

/* Refuse a table, or its coded inputs, past the limits. */
void table_check_size(const char *name, double rows, double columns);
/* How many rows hold each category of a column. The caller frees the counts. */
int32_t *table_tally(const Table *table, int column);
/* Whether a column holds numbers, and all are whole. */
bool table_is_whole(const Table *table, int column);
/* How many different values a column holds in these first rows. */
int table_distinct(const Table *table, int rows, int column);
void table_free(Table *table);

/* The columns that have a role, and their count. The caller frees them. */
int32_t *role_columns(const Role *roles, int columns, Role role, int *count);

#endif
