#include "table/target.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/number.h"
#include "table/columns.h"

#include <math.h>
#include <string.h>

int marked_class(const double *cells, const int32_t *columns, int count)
{
    int marked = MARKED_BADLY, ones = 0;
    for (int k = 0; k < count; k++) {
        double value = cells[columns[k]];
        if (isnan(value))
            return MARKED_GAP;
        ones += value == 0 ? 0 : value == 1 ? 1 : 2;
        marked = value == 1 ? k : marked;
    }
    return ones == 1 ? marked : MARKED_BADLY;
}

static bool text_number(const char *text, double *value)
{
    return field_number(text_field(text), '.', value) || field_number(text_field(text), ',', value);
}

int class_match(const Words *classes, const char *label)
{
    int k = words_match(classes, label, strlen(label));
    double value, other;
    if (k >= 0 || !text_number(label, &value))
        return k;
    for (k = 0; k < classes->count; k++)
        if (text_number(classes->texts[k], &other) && other == value)
            return k;
    return -1;
}

/* Mark the rows that have a 1 here. Returns how many, or -1 if the column cannot be of a block. */
static int mark_ones(const Sheet *sheet, int column, bool *marked)
{
    int ones = 0;
    for (int r = 0; r < sheet->table.rows; r++) {
        double value = table_row(&sheet->table, r)[column];
        if (sheet->words[column] > 0 || !(value == 0 || (value == 1 && !marked[r])))
            return -1;
        marked[r] |= value == 1;
        ones += value == 1;
    }
    return ones;
}

/* Whether two names differ only in a number at their ends, or after a last underscore. */
static bool same_family(const char *name, const char *other)
{
    size_t size = strlen(name);
    while (size > 0 && (strchr(name, '_') ? name[size - 1] != '_' : name[size - 1] <= '9'))
        size--;
    return size > 0 && strncmp(name, other, size) == 0;
}

/* Where a block of 0/1 columns with one 1 in every row starts, if one ends here; else here. */
static int block_start(const Sheet *sheet, const Role *roles, int last)
{
    char *const *names = sheet->table.names.texts;
    bool *marked = NEW(bool, sheet->table.rows);
    int start = last, unmarked = sheet->table.rows;
    for (int c = last; c > 0 && roles[c] == ROLE_INPUT; c--) {
        /* Once every row has its 1, only a class that no row has can follow. */
        if (unmarked == 0 && !(sheet->table.headed && same_family(names[last], names[c])))
            break;
        int ones = mark_ones(sheet, c, marked);
        if (ones < 0)
            break;
        unmarked -= ones;
        start = unmarked == 0 ? c : last;
    }
    free(marked);
    return start;
}

void target_choose(Sheet *sheet, Role *roles, const char *list)
{
    const Table *table = &sheet->table;
    ColumnList chosen = columns_parse(sheet->reader, 'C', list);
    for (int i = 0; i < chosen.count; i++) {
        if (roles[chosen.columns[i]] == ROLE_UNUSED)
            fail("%s: column %s cannot be the target (-C) and be left out (-X, -G)", table->name,
                 table->names.texts[chosen.columns[i]]);
        roles[chosen.columns[i]] = ROLE_TARGET;
    }
    free(chosen.columns);
    if (list)
        return;
    int last = table->columns - 1;
    while (last >= 0 && (roles[last] != ROLE_INPUT ||
                         (sheet->reader->unnamed[last] && sheet->gaps[last] == table->rows)))
        last--;
    if (last < 0)
        fail("%s: no column is left to be the target", table->name);
    for (int c = block_start(sheet, roles, last); c <= last; c++)
        roles[c] = ROLE_TARGET;
}

static bool marks_classes(const Table *table, const int32_t *columns, int count)
{
    for (int r = 0; r < table->rows; r++)
        if (marked_class(table_row(table, r), columns, count) == MARKED_BADLY)
            return false;
    return true;
}

bool target_classifies(Sheet *sheet, const Role *roles, const TableOptions *options)
{
    const Table *table = &sheet->table;
    int count;
    int32_t *columns = role_columns(roles, table->columns, ROLE_TARGET, &count);
    int first = columns[0];
    for (int k = 0; k < count; k++)
        if (sheet->words[columns[k]] > 0 && (count > 1 || options->quantity))
            fail("%s: the target %s holds text, so it can be neither a quantity nor one of several "
                 "targets: choose the target with -C",
                 table->name, table->names.texts[columns[k]]);
    bool classes = count > 1 ? marks_classes(table, columns, count)
                             : sheet->words[first] > 0 || table_is_whole(table, first);
    free(columns);
    if (!classes && options->classes_only)
        fail(
            "%s: the target %s %s: learn quantities with tabback, or choose a class column with -C",
            table->name, table->names.texts[first],
            count > 1 ? "and those with it do not have one 1 among 0s in every row"
                      : "holds fractions, so it is a quantity and no class");
    return classes && !options->quantity;
}

/* A class, by the first row that has it. */
typedef struct {
    double cell;
    const char *text;
    int row;
} Class;

/* Where a cell stands, or would, among classes in order. It does not branch on the cell. */
static int place_among(const Class *classes, int count, double cell)
{
    int first = 0;
    for (; count > 1; count -= count / 2)
        first += classes[first + count / 2 - 1].cell < cell ? count / 2 : 0;
    return first + (count > 0 && classes[first].cell < cell);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Class *)a)->text, ((const Class *)b)->text);
}

/* The different cells of a column, in the order of their values. Returns how many. */
static int find_classes(const Table *table, int column, Class *classes)
{
    int count = 0;
    for (int r = 0; r < table->rows; r++) {
        double cell = table_row(table, r)[column];
        int at = place_among(classes, count, cell);
        if (isnan(cell) || (at < count && classes[at].cell == cell))
            continue;
        if (count == CLASS_LIMIT)
            fail("%s: the target %s is past the limit of %d classes: choose another with -C, or "
                 "learn a quantity with tabback -R",
                 table->name, table->names.texts[column], CLASS_LIMIT);
        memmove(classes + at + 1, classes + at, (size_t)(count++ - at) * sizeof *classes);
        classes[at] = (Class){.cell = cell, .row = r};
    }
    return count;
}

/* Name the classes in order: numbers by value, as the file first spells them; text by its bytes. */
static void name_classes(LabelledTable *labelled, Sheet *sheet, int column, const Class *found,
                         int count, int32_t *label_of_row)
{
    const Words *categories = &sheet->table.categories[column];
    Class *classes = NEW(Class, count);
    COPY(classes, found, count);
    for (int k = 0; categories->count && k < count; k++)
        classes[k].text = categories->texts[(int)classes[k].cell];
    if (categories->count)
        qsort(classes, (size_t)count, sizeof *classes, by_text);
    for (int k = 0; k < count; k++) {
        char number[NUMBER_SIZE];
        double_format(number, classes[k].cell);
        const char *text = classes[k].text;
        if (!text)
            text = classes[k].row < labelled->own_rows
                       ? sheet_spelling(sheet, classes[k].row, column)
                       : number;
        label_of_row[classes[k].row] = words_add(&labelled->classes, text, strlen(text));
    }
    free(classes);
}

static void label_by_column(LabelledTable *labelled, Sheet *sheet, int column)
{
    const Table *table = &sheet->table;
    Class *classes = NEW(Class, MIN(table->rows, CLASS_LIMIT));
    int count = find_classes(table, column, classes);
    name_classes(labelled, sheet, column, classes, count, labelled->labels);
    for (int r = 0; r < table->rows; r++) {
        double cell = table_row(table, r)[column];
        labelled->labels[r] =
            isnan(cell) ? -1 : labelled->labels[classes[place_among(classes, count, cell)].row];
    }
    free(classes);
}

static void label_by_block(LabelledTable *labelled, const Table *table, const int32_t *columns,
                           int count)
{
    for (int k = 0; k < count; k++) {
        const char *name = table->names.texts[columns[k]];
        words_add(&labelled->classes, name, strlen(name));
    }
    for (int r = 0; r < table->rows; r++) {
        labelled->labels[r] = marked_class(table_row(table, r), columns, count);
        if (labelled->labels[r] == MARKED_BADLY)
            fail("-A: row %d does not have one 1 among 0s in the target's columns",
                 r - labelled->own_rows + 1);
    }
}

void target_label(LabelledTable *labelled, Sheet *sheet)
{
    int count;
    int32_t *columns = role_columns(labelled->roles, sheet->table.columns, ROLE_TARGET, &count);
    labelled->labels = NEW(int32_t, sheet->table.rows);
    if (count > 1)
        label_by_block(labelled, &sheet->table, columns, count);
    else
        label_by_column(labelled, sheet, columns[0]);
    free(columns);
}
