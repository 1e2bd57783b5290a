#include "table/append.h"

#include "base/memory.h"
#include "table/match.h"
#include "table/spellings.h"
#include "table/target.h"

#include <math.h>
#include <string.h>

static double read_cell(Draft *draft, int column, Sheet *other, int place)
{
    Table *table = &draft->sheet.table;
    const ColumnFormat *format = &table->formats[column];
    if (!format_has_categories(format))
        return format_value(format, other->reader, place);
    const char *text = format_category(format, other->reader, place, &other->scratch);
    if (!text)
        return NAN;
    Words *known = &table->categories[column];
    int category = draft->labelled.roles[column] == ROLE_TARGET
                       ? class_match(known, text)
                       : spelling_match(known, text, strlen(text));
    return category >= 0 ? category : words_add(known, text, strlen(text));
}

/* Each column's place in the other file, or -1 where it is not needed. */
static int32_t *find_places(const Draft *draft, const Reader *other)
{
    const Table *table = &draft->sheet.table;
    Heading known = {table->name, &table->names, table->headed};
    Heading heading = {other->name, &other->names, other->headed};
    int32_t *places = columns_match(known, draft->labelled.roles, heading);
    for (int c = 0; c < table->columns; c++) {
        if (draft->labelled.roles[c] == ROLE_UNUSED && c != draft->grouping.column)
            places[c] = -1;
        else if (places[c] < 0 && draft->labelled.roles[c] != ROLE_UNUSED)
            column_missing(known, c, heading);
    }
    return places;
}

static void expect_range(const Table *table, int column, Reader *other, int place)
{
    double low = INFINITY, high = -INFINITY;
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    reader_expect(other, place, low, high);
}

void append_file(Draft *draft, const char *path, Team *team)
{
    Table *table = &draft->sheet.table;
    Reader *reader = reader_of_table(path, team, &table->names);
    int32_t *places = find_places(draft, reader);
    for (int c = 0; c < table->columns && !reader->shows_mark; c++)
        if (places[c] >= 0 && table->formats[c].type == CELLS_NUMBERS)
            expect_range(table, c, reader, places[c]);
    Sheet other = sheet_read(reader);
    int rows = other.table.rows;
    table_check_size(other.table.name, (double)table->rows + rows, table->columns);
    RESIZE(table->cells, (size_t)(table->rows + rows) * (size_t)table->columns);
    RESIZE(draft->labelled.row_numbers, table->rows + rows);
    for (int r = 0; r < rows; r++, table->rows++) {
        sheet_visit(&other, r);
        for (int c = 0; c < table->columns; c++)
            table_row(table, table->rows)[c] =
                places[c] < 0 ? NAN : read_cell(draft, c, &other, places[c]);
    }
    bytes_append(&draft->remarks, other.reader->notes.data, other.reader->notes.size);
    free(places);
    sheet_free(&other);
}
