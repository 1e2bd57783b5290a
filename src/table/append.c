#include "table/append.h"

#include "base/memory.h"
#include "table/match.h"

#include <math.h>
#include <string.h>

/* Give each of the sheet's columns the kind that it has in the table, or drop it if unused. */
static void conform(const Table *table, const Role *roles, Sheet *sheet, int32_t *places)
{
    bool *wordy = NEW(bool, sheet->table.columns);
    for (int c = 0; c < table->columns; c++) {
        if (places[c] < 0)
            continue;
        wordy[places[c]] = table->categories[c].count > 0;
        if (wordy[places[c]] || sheet->words[places[c]] == 0)
            continue;
        if (roles[c] != ROLE_UNUSED)
            sheet_refuse_word(sheet, places[c], "");
        places[c] = -1;
    }
    sheet_spell_out(sheet, wordy);
    free(wordy);
}

static double translate(Table *table, int column, const Table *other, int row, int place)
{
    double cell = place < 0 ? NAN : table_row(other, row)[place];
    if (isnan(cell) || table->categories[column].count == 0)
        return cell;
    const char *text = other->categories[place].texts[(int)cell];
    return words_add(&table->categories[column], text, strlen(text));
}

void append_sheet(Table *table, const Role *roles, Sheet *sheet)
{
    const Table *other = &sheet->table;
    Heading known = {table->name, &table->names, table->headed};
    Heading heading = {other->name, &other->names, other->headed};
    int32_t *places = columns_match(known, roles, heading);
    for (int c = 0; c < table->columns; c++)
        if (places[c] < 0 && roles[c] != ROLE_UNUSED)
            column_missing(known, c, heading);
    conform(table, roles, sheet, places);
    table_check_size(other->name, (double)table->rows + other->rows, table->columns);
    RESIZE(table->cells, (size_t)(table->rows + other->rows) * (size_t)table->columns);
    for (int r = 0; r < other->rows; r++, table->rows++)
        for (int c = 0; c < table->columns; c++)
            table_row(table, table->rows)[c] = translate(table, c, other, r, places[c]);
    free(places);
}
