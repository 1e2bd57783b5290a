#include "table/sheet.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"

#include <math.h>

static int category_of(Sheet *sheet, int column)
{
    field_text(sheet->reader->row.fields[column], &sheet->scratch);
    return words_add(&sheet->table.categories[column], sheet->scratch.data, sheet->scratch.size);
}

/* Room for as many rows as the rest of the text seems to hold. */
static int make_room(Sheet *sheet)
{
    const Reader *reader = sheet->reader;
    Table *table = &sheet->table;
    table_check_size(table->name, table->rows + 1.0, table->columns);
    double rows = 64;
    if (table->rows > 0) {
        double row_size = (double)(reader->offset - sheet->places[0].offset) / table->rows;
        rows = table->rows + (double)(reader->text.size - reader->offset) / row_size;
        rows = CLAMP(1.02 * rows + 1, 1.1 * table->rows + 1, 16.0 * table->rows);
    }
    int capacity = (int)MIN(rows, MIN(ROW_LIMIT, CELL_LIMIT / table->columns));
    memory_require((double)reader->text.size + 8.0 * capacity * (table->columns + 2), table->name);
    RESIZE(table->cells, (size_t)capacity * (size_t)table->columns);
    RESIZE(sheet->places, capacity);
    return capacity;
}

static void add_row(Sheet *sheet)
{
    const Reader *reader = sheet->reader;
    Table *table = &sheet->table;
    double *cells = table_row(table, table->rows);
    COPY(cells, reader->row.values, table->columns);
    for (int i = 0; i < reader->row.other_count; i++) {
        int column = reader->row.others[i];
        if (isnan(cells[column])) {
            sheet->gaps[column]++;
        } else {
            sheet->words[column]++;
            cells[column] = category_of(sheet, column);
        }
    }
    sheet->places[table->rows++] = (Place){reader->offset, reader->line};
}

/* Whether the last row has a label such as "Total", which is not one of the column's categories. */
static bool is_labelled_summary(const Sheet *sheet)
{
    const Table *table = &sheet->table;
    int column = reader_summary_column(sheet->reader);
    if (column < 0 || sheet_numbers(sheet, column) > 0)
        return column >= 0;
    double label = table_row(table, table->rows - 1)[column];
    for (int r = 0; r < table->rows - 1; r++)
        if (table_row(table, r)[column] == label)
            return false;
    return true;
}

/* Whether a column's last number is the sum of at least four above it. */
static bool ends_in_sum(const Table *table, int column)
{
    double last = table_row(table, table->rows - 1)[column], sum = 0;
    int terms = 0;
    for (int r = 0; r < table->rows - 1; r++) {
        double value = table_row(table, r)[column];
        if (fabs(value) > 0) {
            sum += value;
            terms++;
        }
    }
    return terms >= 4 && last != 0 && fabs(sum - last) <= 1e-4 * fabs(last);
}

/* Whether most of the latest row's numbers are sums. A few columns are enough to tell. */
static bool holds_sums(const Sheet *sheet)
{
    const double *values = sheet->reader->row.values;
    int lead = 0, sums = 0;
    for (int c = 0; c < sheet->table.columns && abs(lead) < 3; c++) {
        if (!isfinite(values[c]) || values[c] == 0 || sheet->words[c] > 0)
            continue;
        bool is_sum = ends_in_sum(&sheet->table, c);
        sums += is_sum;
        lead += is_sum ? 1 : -1;
    }
    return lead > 0 && (sums > 1 || sheet->table.rows > 20);
}

static void drop_totals(Sheet *sheet)
{
    const Record *row = &sheet->reader->row;
    for (int dropped = 0; dropped < 4 && sheet->table.rows > 2; dropped++) {
        sheet_visit(sheet, sheet->table.rows - 1);
        if (!is_labelled_summary(sheet) && !holds_sums(sheet))
            return;
        note(&sheet->reader->notes, "passed over: line %ld, as a row of totals",
             sheet->reader->line);
        sheet->table.rows--;
        for (int i = 0; i < row->other_count; i++) {
            int column = row->others[i];
            if (isnan(row->values[column]))
                sheet->gaps[column]--;
            else if (--sheet->words[column] == 0)
                words_free(&sheet->table.categories[column]);
        }
    }
}

Sheet sheet_read(Reader *reader)
{
    Sheet sheet = {
        .table = {.name = reader->name, .columns = reader->columns, .headed = reader->headed},
        .reader = reader,
        .words = NEW(int32_t, reader->columns),
        .gaps = NEW(int32_t, reader->columns),
    };
    sheet.table.categories = NEW(Words, reader->columns);
    sheet.table.names = words_copy(&reader->names);
    for (int capacity = 0; reader_next(reader); add_row(&sheet))
        if (sheet.table.rows == capacity)
            capacity = make_room(&sheet);
    if (sheet.table.rows == 0)
        fail("%s: the table has a header but no rows", reader->name);
    drop_totals(&sheet);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    table_free(&sheet->table);
    reader_close(sheet->reader);
    free(sheet->places);
    free(sheet->words);
    free(sheet->gaps);
    bytes_free(&sheet->scratch);
}

void sheet_visit(Sheet *sheet, int row)
{
    reader_revisit(sheet->reader, sheet->places[row].offset, sheet->places[row].line);
}

const char *sheet_spelling(Sheet *sheet, int row, int column)
{
    sheet_visit(sheet, row);
    return field_text(sheet->reader->row.fields[column], &sheet->scratch);
}

int sheet_numbers(const Sheet *sheet, int column)
{
    return sheet->table.rows - sheet->words[column] - sheet->gaps[column];
}

void sheet_spell_out(Sheet *sheet, const bool *chosen)
{
    int32_t *columns = NEW(int32_t, sheet->table.columns);
    int count = 0;
    for (int c = 0; c < sheet->table.columns; c++)
        if (chosen[c] && sheet_numbers(sheet, c) > 0)
            columns[count++] = c;
    for (int r = 0; count > 0 && r < sheet->table.rows; r++) {
        double *cells = table_row(&sheet->table, r);
        sheet_visit(sheet, r);
        for (int i = 0; i < count; i++)
            if (!isnan(cells[columns[i]]))
                cells[columns[i]] = category_of(sheet, columns[i]);
    }
    free(columns);
}

void sheet_refuse_word(Sheet *sheet, int column, const char *remedy)
{
    for (int r = 0; r < sheet->table.rows; r++) {
        sheet_visit(sheet, r);
        if (isinf(sheet->reader->row.values[column]))
            break;
    }
    reader_refuse_word(sheet->reader, column, remedy);
}
