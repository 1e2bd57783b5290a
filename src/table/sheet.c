#include "table/sheet.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"

#include <math.h>

/* So many categories no longer stay in the processor's nearest caches. */
enum { MANY_CATEGORIES = 1000, SUMMED = 4 };

/* Cells of one column that wait for the numbers of their categories. */
typedef struct CellBatch {
    Bytes texts;
    int32_t rows[WORDS_BATCH], count;
} CellBatch;

static void number_batch(Sheet *sheet, int column)
{
    CellBatch *batch = sheet->batches[column];
    int32_t numbers[WORDS_BATCH];
    words_add_batch(&sheet->table.categories[column], batch->texts.data, batch->count, numbers);
    for (int i = 0; i < batch->count; i++)
        table_row(&sheet->table, batch->rows[i])[column] = numbers[i];
    batch->texts.size = (size_t)(batch->count = 0);
}

static void finish_batches(Sheet *sheet)
{
    for (int c = 0; c < sheet->table.columns; c++) {
        if (!sheet->batches[c])
            continue;
        number_batch(sheet, c);
        bytes_free(&sheet->batches[c]->texts);
        free(sheet->batches[c]);
        sheet->batches[c] = NULL;
    }
}

/* Give a cell the number of the category in the reader's latest row, by the end of the batches. */
static void put_category(Sheet *sheet, int row, int column)
{
    Words *known = &sheet->table.categories[column];
    Field field = sheet->reader->row.fields[column];
    if (field.escape)
        field = text_field(field_text(field, &sheet->scratch));
    if (known->count < MANY_CATEGORIES) {
        table_row(&sheet->table, row)[column] = words_add(known, field.text, field.size);
        return;
    }
    if (!sheet->batches[column])
        sheet->batches[column] = NEW(CellBatch, 1);
    CellBatch *batch = sheet->batches[column];
    bytes_append(&batch->texts, field.text, field.size);
    batch->texts.size++; /* past its NUL */
    batch->rows[batch->count++] = row;
    if (batch->count == WORDS_BATCH)
        number_batch(sheet, column);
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
        rows = table->rows + ((double)reader->size - (double)reader->offset) / row_size;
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
    /* Most words have been seen before, and need no second look. */
    const Words *seen = &sheet->table.categories[column];
    bool batched = seen->count >= MANY_CATEGORIES;
    int known = field.escape || batched ? -1 : words_find(seen, field.text, field.size);
    if (known < 0 && field_stand_in(field, cell)) {
        counts->fillers += isnan(*cell) != 0;
        counts->infinities += !isnan(*cell);
        return;
    }
    counts->words++;
    *cell = known;
    if (known < 0)
        put_category(sheet, sheet->table.rows, column);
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

/* The numbers above the last row, in a few columns from this one: one costs as much. */
static void add_up(const Table *table, int first, double sums[SUMMED], int terms[SUMMED])
{
    int count = MIN(SUMMED, table->columns - first);
    CLEAR(sums, SUMMED);
    CLEAR(terms, SUMMED);
    for (int r = 0; r < table->rows - 1; r++)
        for (int i = 0; i < count; i++) {
            double value = table_cell(table, r, first + i);
            sums[i] += isnan(value) ? 0 : value;
            terms[i] += fabs(value) > 0;
        }
}

/* Whether most of the latest row's numbers are sums of four or more. A few columns tell. */
static bool holds_sums(const Sheet *sheet)
{
    const double *values = sheet->reader->row.values;
    double sums[SUMMED];
    int terms[SUMMED], first = -SUMMED, lead = 0, found = 0;
    for (int c = 0; c < sheet->table.columns && abs(lead) < 3; c++) {
        if (!isfinite(values[c]) || values[c] == 0 || sheet->counts[c].words > 0)
            continue;
        if (c >= first + SUMMED)
            add_up(&sheet->table, first = c, sums, terms);
        bool is_sum =
            terms[c - first] >= 4 && fabs(sums[c - first] - values[c]) <= 1e-4 * fabs(values[c]);
        found += is_sum;
        lead += is_sum ? 1 : -1;
    }
    return lead > 0 && (found > 1 || sheet->table.rows > 20);
}

static void drop_totals(Sheet *sheet)
{
    Table *table = &sheet->table;
    for (; sheet->rows - table->rows < SUMMARY_ROWS && table->rows > 2; table->rows--) {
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
    finish_batches(sheet);
}

Sheet sheet_read(Reader *reader)
{
    Sheet sheet = {
        .table = {.name = reader->name, .columns = reader->columns, .headed = reader->headed},
        .reader = reader,
        .counts = NEW(Counts, reader->columns),
        .batches = NEW(CellBatch *, reader->columns),
    };
    sheet.table.categories = NEW(Words, reader->columns);
    sheet.table.formats = NEW(ColumnFormat, reader->columns);
    sheet.table.names = words_copy(&reader->names);
    for (int capacity = 0; reader_next(reader); add_row(&sheet))
        if (sheet.table.rows == capacity)
            capacity = make_room(&sheet);
    finish_batches(&sheet);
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
    FREE_ALL(sheet->places, sheet->counts, sheet->batches);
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
        for (const int32_t *c = columns; c < columns + count; c++) {
            table_row(table, r)[*c] = NAN;
            if (format_is_missing(&table->formats[*c], sheet->reader, *c))
                continue;
            put_category(sheet, r, *c);
            sheet->counts[*c].missing -= isnan(sheet->reader->row.values[*c]) != 0;
        }
    }
    finish_batches(sheet);
    free(columns);
}

/* Each text is read, or refused, in the first row that has it. */
static void evaluate(Sheet *sheet, int column)
{
    Table *table = &sheet->table;
    Words *texts = &table->categories[column];
    double *values = NEW(double, texts->count),
           missing = table->formats[column].type == CELLS_TICKS ? 0 : NAN;
    bool *known = NEW(bool, texts->count);
    for (int r = 0; r < sheet->rows; r++) {
        double *cell = &table_row(table, r)[column];
        int k = isnan(*cell) ? -1 : (int)*cell;
        if (k >= 0 && !known[k]) {
            reader_recall(sheet->reader, column, texts->texts[k], sheet->places[r].line);
            values[k] = format_value(&table->formats[column], sheet->reader, column);
            known[k] = true;
        }
        *cell = k < 0 ? missing : values[k];
    }
    free(values);
    free(known);
    words_free(texts);
    sheet->counts[column].spelled = false;
}

void sheet_evaluate(Sheet *sheet)
{
    for (int c = 0; c < sheet->table.columns; c++)
        if (sheet->counts[c].spelled && !format_has_categories(&sheet->table.formats[c]))
            evaluate(sheet, c);
}

void sheet_refuse_words(Sheet *sheet, int column)
{
    const Record *row = &sheet->reader->row;
    double value;
    for (int r = 0; r < sheet->rows; r++) {
        sheet_visit(sheet, r);
        if (isinf(row->values[column]) && !field_stand_in(row->fields[column], &value))
            reader_refuse_word(sheet->reader, column);
    }
}
