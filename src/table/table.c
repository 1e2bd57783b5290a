#include "table/table.h"

#include "base/fail.h"
#include "base/memory.h"

#include <math.h>

void table_check_size(const char *name, double rows, double columns)
{
    if (rows > ROW_LIMIT || rows * columns > CELL_LIMIT)
        fail("%s: the table is past the limits of %d rows and %d cells", name, ROW_LIMIT,
             CELL_LIMIT);
}

int32_t *table_tally(const Table *table, int column)
{
    int32_t *counts = NEW(int32_t, table->categories[column].count);
    for (int r = 0; r < table->rows; r++)
        if (!isnan(table_row(table, r)[column]))
            counts[(int)table_row(table, r)[column]]++;
    return counts;
}

bool table_is_whole(const Table *table, int column)
{
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        if (fabs(value - trunc(value)) > 0)
            return false;
    }
    return table->categories[column].count == 0;
}

void table_free(Table *table)
{
    for (int c = 0; c < table->columns; c++)
        words_free(&table->categories[c]);
    words_free(&table->names);
    FREE_ALL(table->categories, table->formats, table->cells);
    *table = (Table){0};
}

int32_t *role_columns(const Role *roles, int columns, Role role, int *count)
{
    int32_t *found = NEW(int32_t, columns);
    *count = 0;
    for (int c = 0; c < columns; c++)
        if (roles[c] == role)
            found[(*count)++] = c;
    return found;
}

int32_t *first_with_key(const uint64_t *keys, int rows)
{
    int bits = 4;
    while ((size_t)1 << bits < (size_t)rows + (size_t)rows / 2)
        bits++;
    size_t mask = ((size_t)1 << bits) - 1;
    int32_t *slots = NEW(int32_t, mask + 1), *first = NEW(int32_t, rows);
    for (int r = 0; r < rows; r++) {
        __builtin_prefetch(&slots[keys[MIN(r + ROWS_AHEAD, rows - 1)] >> (64 - bits)]);
        size_t at = keys[r] >> (64 - bits);
        while (slots[at] && keys[slots[at] - 1] != keys[r])
            at = (at + 1) & mask;
        slots[at] = slots[at] ? slots[at] : r + 1;
        first[r] = slots[at] - 1;
    }
    free(slots);
    return first;
}

/* The hashes of single cells differ whenever the cells do. */
int table_distinct(const Table *table, int rows, int column)
{
    uint64_t *keys = NEW(uint64_t, rows);
    int count = 0, distinct = 0;
    for (int r = 0; r < rows; r++)
        if (!isnan(table_cell(table, r, column)))
            keys[count++] = hash_cell(0, table_row(table, r)[column]);
    int32_t *first = first_with_key(keys, count);
    for (int i = 0; i < count; i++)
        distinct += first[i] == i;
    free(first);
    free(keys);
    return distinct;
}
