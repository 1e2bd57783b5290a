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
    free(table->categories);
    free(table->cells);
    *table = (Table){0};
}
