#include "table/sheet.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"

#include <math.h>

/* The number of the category in the latest row, or NaN. */
static double category_of(Sheet *sheet, int column)
{
    if (!format_category(&sheet->table.formats[column], sheet->reader, column, &sheet->scratch))
        return NAN;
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

static void add_other(Sheet *sheet, int column, double *cell)
{
    Counts *counts = &sheet->counts[column];
    Field field = sheet->reader->row.fields[column];
    if (isnan(*cell)) {
        counts->missing++;
        return;
    }
    if (counts->dates == counts->words && date_read_iso(field, cell)) {
        counts->words = ++counts->dates;
        return;
    }
    /* Most words have been seen before, and need no copy and no second look. */
    int known =
        field.escape ? -1 : words_find(&sheet->table.categories[column], field.text, field.size);
    if (known < 0 && field_stand_in(field, cell)) {
        counts->fillers += isnan(*cell) != 0;
        counts->infinities += !isnan(*cell);
    } else {
        counts->words++;
        *cell = known >= 0 ? known : category_of(sheet, column);
    }
}

static void add_row(Sheet *sheet)
{
    const Reader *reader = sheet->reader;
    const Record *row = &reader->row;
    Table *table = &sheet->table;
    double *cells = table_row(table, table->rows);
    COPY(cells, row->values, table->columns);
    for (int i = 0; i < row->other_count; i++)
        add_other(sheet, row->others[i], &cells[row->others[i]]);
    for (int c = 0; row->padded && c < table->columns; c++)
        sheet->counts[c].padded += field_is_padded(row->fields[c]);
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
        if (!isfinite(values[c]) || values[c] == 0 || sheet->counts[c].words > 0)
            continue;
        bool is_sum = ends_in_sum(&sheet->table, c);
        sums += is_sum;
        lead += is_sum ? 1 : -1;
    }
    return lead > 0 && (sums > 1 || sheet->table.rows > 20);
}

static void drop_totals(Sheet *sheet)
{
    Table *table = &sheet->table;
    for (; sheet->rows - table->rows < 4 && table->rows > 2; table->rows--) {
        sheet_visit(sheet, table->rows - 1);
        if (!is_labelled_summary(sheet) && !holds_sums(sheet))
            break;
        note(&sheet->reader->notes, "passed over: line %ld, as a row of totals",
             sheet->reader->line);
    }
    if (table->rows == sheet->rows)
        return;
    /* Read the rest again, so that the totals leave no trace in the counts and categories. */
    sheet->rows = table->rows;
    CLEAR(sheet->counts, table->columns);
    for (int c = 0; c < table->columns; c++)
        words_free(&table->categories[c]);
    for (table->rows = 0; table->rows < sheet->rows; add_row(sheet))
        sheet_visit(sheet, table->rows);
}

Sheet sheet_read(Reader *reader)
{
    Sheet sheet = {
        .table = {.name = reader->name, .columns = reader->columns, .headed = reader->headed},
        .reader = reader,
        .counts = NEW(Counts, reader->columns),
    };
    sheet.table.categories = NEW(Words, reader->columns);
    sheet.table.formats = NEW(ColumnFormat, reader->columns);
    sheet.table.names = words_copy(&reader->names);
    for (int capacity = 0; reader_next(reader); add_row(&sheet))
        if (sheet.table.rows == capacity)
            capacity = make_room(&sheet);
    if (sheet.table.rows == 0)
        fail("%s: the table has a header but no rows", reader->name);
    sheet.rows = sheet.table.rows;
    if (reader->row.quoting != QUOTES_ARFF)
        drop_totals(&sheet);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    table_free(&sheet->table);
    reader_close(sheet->reader);
    free(sheet->places);
    free(sheet->counts);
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
    const Counts *counts = &sheet->counts[column];
    return sheet->rows - counts->words - counts->missing - counts->fillers - counts->infinities;
}

int sheet_filled(const Sheet *sheet, int column)
{
    const Counts *counts = &sheet->counts[column];
    return sheet->rows - counts->missing -
           (sheet->table.categories[column].count > 0 ? 0 : counts->fillers);
}

bool sheet_is_blank(const Sheet *sheet, int column)
{
    return sheet->reader->unnamed[column] && sheet->counts[column].missing == sheet->rows;
}

void sheet_spell_out(Sheet *sheet)
{
    Table *table = &sheet->table;
    int32_t *columns = NEW(int32_t, table->columns);
    int count = 0;
    for (int c = 0; c < table->columns; c++) {
        Counts *counts = &sheet->counts[c];
        int ready = counts->words - counts->dates +
                    (table->formats[c].type == CELLS_LITERALS ? 0 : counts->missing);
        if (format_has_categories(&table->formats[c]) && !counts->spelled && ready < sheet->rows)
            columns[count++] = c;
        counts->spelled |= format_has_categories(&table->formats[c]);
    }
    for (int r = 0; count > 0 && r < sheet->rows; r++) {
        sheet_visit(sheet, r);
        for (int i = 0; i < count; i++) {
            double *cell = &table_row(table, r)[columns[i]];
            *cell = category_of(sheet, columns[i]);
            sheet->counts[columns[i]].missing -=
                !isnan(*cell) && isnan(sheet->reader->row.values[columns[i]]);
        }
    }
    free(columns);
}

/* A column whose categories are becoming values. Each is read in the first row that has it. */
typedef struct {
    int column;
    double *values;
    bool *known;
} Evaluation;

static void evaluate_row(Sheet *sheet, int row, const Evaluation *evaluations, int count)
{
    bool visited = false;
    for (const Evaluation *e = evaluations; e < evaluations + count; e++) {
        double *cell = &table_row(&sheet->table, row)[e->column];
        int slot = isnan(*cell) ? 0 : (int)*cell + 1;
        if (!e->known[slot]) {
            if (!visited)
                sheet_visit(sheet, row);
            visited = e->known[slot] = true;
            e->values[slot] =
                format_value(&sheet->table.formats[e->column], sheet->reader, e->column);
        }
        *cell = e->values[slot];
    }
}

void sheet_evaluate(Sheet *sheet)
{
    Table *table = &sheet->table;
    Evaluation *evaluations = NEW(Evaluation, table->columns);
    int count = 0;
    for (int c = 0; c < table->columns; c++) {
        int slots = table->categories[c].count + 1;
        if (!sheet->counts[c].spelled || format_has_categories(&table->formats[c]))
            continue;
        evaluations[count++] = (Evaluation){c, NEW(double, slots), NEW(bool, slots)};
        words_free(&table->categories[c]);
        sheet->counts[c].spelled = false;
    }
    for (int r = 0; count > 0 && r < sheet->rows; r++)
        evaluate_row(sheet, r, evaluations, count);
    while (count-- > 0) {
        free(evaluations[count].values);
        free(evaluations[count].known);
    }
    free(evaluations);
}

void sheet_refuse_word(Sheet *sheet, int column)
{
    const Record *row = &sheet->reader->row;
    double value;
    for (int r = 0; r < sheet->rows; r++) {
        sheet_visit(sheet, r);
        if (isinf(row->values[column]) && !field_stand_in(row->fields[column], &value))
            break;
    }
    reader_refuse_word(sheet->reader, column);
}
