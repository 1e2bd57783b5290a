#include "table/target.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "base/number.h"
#include "table/columns.h"
#include "table/draft.h"
#include "table/identifiers.h"
#include "table/names.h"

#include <math.h>
#include <string.h>

int marked_class(const double *cells, const int32_t *columns, int count)
{
    int marked = MARKED_BADLY, ones = 0;
    for (int k = 0; k < count; k++) {
        double value = cells[columns[k]];
        if (isnan(value))
            return MARKED_MISSING;
        ones += value == 0 ? 0 : value == 1 ? 1 : 2;
        marked = value == 1 ? k : marked;
    }
    return ones == 1 ? marked : MARKED_BADLY;
}

/* Truth values match only among two classes, where F and N cannot be anything else. */
static bool mean_the_same(const char *label, const char *other, int classes)
{
    double value, other_value;
    if (field_any_number(text_field(label), &value) &&
        field_any_number(text_field(other), &other_value))
        return value == other_value;
    int truth = field_truth(text_field(label));
    return classes <= 2 && truth >= 0 && truth == field_truth(text_field(other)) &&
           (label[1] || other[1] || is_digit(*label) || is_digit(*other));
}

int class_match(const Words *classes, const char *label)
{
    int found = words_match(classes, label, strlen(label));
    bool has_value = found < 0 && (classes->count <= 2 || field_is_number(text_field(label)));
    for (int k = 0; has_value && found < 0 && k < classes->count; k++)
        found = mean_the_same(label, classes->texts[k], classes->count) ? k : -1;
    return found;
}

/* Mark the rows that have a 1 here. Returns how many, or -1 if the column cannot be of a block. */
static int mark_ones(const Sheet *sheet, int column, bool *marked)
{
    int ones = 0;
    for (int r = 0; r < sheet->table.rows; r++) {
        double value = table_row(&sheet->table, r)[column];
        if (sheet->counts[column].words > 0 || !(value == 0 || (value == 1 && !marked[r])))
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

static void choose_default(Draft *draft)
{
    const Sheet *sheet = &draft->sheet;
    Role *roles = draft->labelled.roles;
    int last = sheet->table.columns - 1;
    while (last >= 0 && (roles[last] != ROLE_INPUT || sheet_is_blank(sheet, last)))
        last--;
    if (last < 0)
        fail("%s: no column is left to be the target", sheet->table.name);
    bool alone = sheet->reader->declared[last] || draft->asked[last];
    for (int c = alone ? last : block_start(sheet, roles, last); c <= last; c++)
        roles[c] = ROLE_TARGET;
}

void target_choose(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    Role *roles = draft->labelled.roles;
    ColumnList chosen = columns_parse(draft->sheet.reader, 'C', draft->options->target);
    for (int i = 0; i < chosen.count; i++) {
        if (roles[chosen.columns[i]] == ROLE_UNUSED)
            fail("%s: column %s cannot be the target (-C) and be left out (-X, -G)", table->name,
                 table->names.texts[chosen.columns[i]]);
        roles[chosen.columns[i]] = ROLE_TARGET;
    }
    free(chosen.columns);
    if (!draft->options->target)
        choose_default(draft);
    draft->targets = role_columns(roles, table->columns, ROLE_TARGET, &draft->target_count);
}

static _Noreturn void refuse(const Draft *draft, int column, const char *cause)
{
    fail("%s: the target %s %s", draft->sheet.table.name, draft->sheet.table.names.texts[column],
         cause);
}

void target_check(const Draft *draft)
{
    static const char *const remarks[] = {"comment", "comments", "notes",
                                          "remark",  "remarks",  NULL};
    const Sheet *sheet = &draft->sheet;
    const TableOptions *options = draft->options;
    for (int k = 0; k < draft->target_count; k++) {
        int c = draft->targets[k];
        if (options->regression && draft->asked[c] == ASKED_CATEGORIES)
            refuse(draft, c, "cannot hold both classes (-F) and numbers (-R)");
        bool numeric = options->regression || draft->asked[c] == ASKED_NUMBERS;
        if (sheet->table.categories[c].count > 0 && (draft->target_count > 1 || numeric))
            refuse(draft, c,
                   "holds text, so it can be neither numeric nor one of several targets: choose "
                   "the target with -C");
        if (draft->types[c] == TYPE_DATE && !numeric)
            refuse(draft, c,
                   "holds dates: choose another with -C, or read them as classes with -F or as "
                   "days with -R");
    }
    int last = draft->targets[0];
    if (options->target || options->known || options->former_rule)
        return;
    int filled = sheet_filled(sheet, last);
    if (2 * filled < sheet->rows)
        refuse(draft, last,
               "is only the last column, and is missing in most rows: choose the target with -C");
    if ((filled < sheet->rows || draft->types[last] == TYPE_CATEGORY) &&
        field_is_among(text_field(sheet->table.names.texts[last]), remarks))
        refuse(draft, last,
               "is only the last column, and holds remarks: choose the target with -C");
    ColumnType type = identifier_type(draft, last);
    if (type != draft->types[last] && sheet->rows > (type == TYPE_FREE_TEXT ? FEW : 20))
        refuse(draft, last,
               "is only the last column, and looks like an identifier or free text: choose the "
               "target with -C");
}

/* A class, by the first row that has it. */
typedef struct {
    double cell, number;
    const char *text;
    int row, count;
    bool tested; /* and never trained on */
} Class;

/* Where a cell stands, or would, among classes in order. It does not branch on the cell. */
static int place_among(const Class *classes, int count, double cell)
{
    int first = 0;
    for (; count > 1; count -= count / 2)
        first += classes[first + count / 2 - 1].cell < cell ? count / 2 : 0;
    return first + (count > 0 && classes[first].cell < cell);
}

/*
 * The different cells of these first rows, in order, and for each row the first of its class.
 * Returns how many, or -1 past the limit.
 */
static int find_classes(const Table *table, int rows, int column, Class *classes, int32_t *firsts)
{
    int count = 0;
    for (int r = 0; r < rows; r++) {
        double cell = table_cell(table, r, column);
        int at = place_among(classes, count, cell);
        if (at == count || classes[at].cell != cell) {
            if (count == CLASS_LIMIT)
                return -1;
            memmove(classes + at + 1, classes + at, (size_t)(count++ - at) * sizeof *classes);
            classes[at] = (Class){.cell = cell, .row = r};
        }
        classes[at].count++;
        firsts[r] = classes[at].row;
    }
    return count;
}

/*
 * Whole numbers are classes if they are few and repeat, or if they look like codes: nearly
 * consecutive, each with many rows, and with no tail of rare ones. A name may tell better.
 */
static bool look_like_classes(const char *name, const Class *classes, int count, int rows)
{
    double span = classes[count - 1].cell - classes[0].cell + 1;
    if (count <= 10)
        return count <= 3 || 2 * count <= rows || span <= count + 1;
    if (name_is_measure(name) || name_is_class(name))
        return name_is_class(name) && span <= 2 * count && rows >= 2 * count;
    int rare = 0;
    for (int k = 0; k < count; k++)
        rare += classes[k].count == 1 || 4.0 * classes[k].count * count < rows;
    /* So long a run that starts anywhere else is an age, a year or a score. */
    bool numbered = count <= 30 || classes[0].cell == 0 || classes[0].cell == 1;
    return numbered && span <= 1.5 * count && rows >= 3 * count && 10 * rare <= count;
}

static bool column_classifies(const Draft *draft, int column, Class *classes, int32_t *firsts)
{
    const Table *table = &draft->sheet.table;
    int rows = draft->labelled.rows;
    if (table->categories[column].count > 0)
        return true;
    if (draft->asked[column] || draft->sheet.reader->declared[column] == DECLARED_NUMERIC)
        return false;
    Table training = *table;
    training.rows = rows;
    int count =
        table_is_whole(&training, column) ? find_classes(table, rows, column, classes, firsts) : -1;
    return count > 0 && look_like_classes(table->names.texts[column], classes, count, rows);
}

/* Numbers by value and then text by its bytes; those of test rows alone come last. */
static int by_name(const void *first, const void *second)
{
    const Class *a = first, *b = second;
    if (a->tested != b->tested)
        return a->tested - b->tested;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return strcmp(a->text, b->text);
}

/* Name the classes, a number as the file first spells it, and label the first row of each. */
static void name_classes(Draft *draft, int column, const Class *found, int count)
{
    LabelledTable *labelled = &draft->labelled;
    const Words *categories = &draft->sheet.table.categories[column];
    Class *classes = NEW(Class, count);
    for (int k = 0; k < count; k++) {
        Class *class = &classes[k];
        *class = found[k];
        class->tested = class->row >= labelled->rows;
        labelled->untrained += class->tested;
        class->number = class->cell;
        class->text = categories->count ? categories->texts[(int)class->cell] : "";
        if (categories->count && !field_any_number(text_field(class->text), &class->number))
            class->number = HUGE_VAL;
    }
    qsort(classes, (size_t)count, sizeof *classes, by_name);
    for (int k = 0; k < count; k++) {
        char number[NUMBER_SIZE];
        double_format(number, classes[k].cell);
        const char *text = classes[k].text;
        int row = classes[k].row;
        if (!*text)
            text = row < labelled->own_rows
                       ? sheet_spelling(&draft->sheet, labelled->row_numbers[row] - 1, column)
                       : number;
        labelled->labels[row] = words_add(&labelled->classes, text, strlen(text));
    }
    free(classes);
}

static void label_by_column(Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    LabelledTable *labelled = &draft->labelled;
    Class *classes = NEW(Class, MIN(table->rows, CLASS_LIMIT));
    int32_t *firsts = NEW(int32_t, table->rows);
    if (column_classifies(draft, column, classes, firsts)) {
        int count = find_classes(table, table->rows, column, classes, firsts);
        if (count < 0)
            fail("%s: the target %s is past the limit of %d classes: choose another with -C",
                 table->name, table->names.texts[column], CLASS_LIMIT);
        if (count == table->rows && count > 20 && !draft->asked[column])
            refuse(draft, column,
                   "differs in every row, like an identifier: choose another with -C");
        labelled->labels = NEW(int32_t, table->rows);
        name_classes(draft, column, classes, count);
        for (int r = 0; r < table->rows; r++)
            labelled->labels[r] = labelled->labels[firsts[r]];
    }
    free(firsts);
    free(classes);
}

static void label_by_block(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    LabelledTable *labelled = &draft->labelled;
    int32_t *labels = NEW(int32_t, table->rows);
    for (int r = 0; r < table->rows; r++) {
        labels[r] = marked_class(table_row(table, r), draft->targets, draft->target_count);
        if (labels[r] != MARKED_BADLY)
            continue;
        if (r >= labelled->own_rows)
            fail("%s: row %d does not have one 1 among 0s in the target's columns",
                 input_name(r < labelled->rows ? draft->options->added : draft->options->tested),
                 labelled->row_numbers[r]);
        free(labels);
        return;
    }
    labelled->labels = labels;
    for (int k = 0; k < draft->target_count; k++) {
        const char *name = table->names.texts[draft->targets[k]];
        words_add(&labelled->classes, name, strlen(name));
    }
}

void untrained_check(Bytes *notes, const char *name, int count, int rows, const char *label,
                     const char *trained)
{
    if (count == rows)
        fail("%s: no label is a class of the training rows: this file has \"%.60s\", and that one "
             "\"%.60s\"",
             name, label, trained);
    note(notes,
         "warning: %d of the %d test rows have a class that no training row has, such as "
         "\"%.60s\", and count as wrong",
         count, rows, label);
}

static void check_tested_classes(Draft *draft)
{
    const LabelledTable *labelled = &draft->labelled;
    char *const *names = labelled->classes.texts;
    int trained = labelled->classes.count - labelled->untrained, count = 0;
    for (int r = labelled->rows; r < labelled->rows + labelled->test_rows; r++)
        count += labelled->labels[r] >= trained;
    untrained_check(&draft->remarks, input_name(draft->options->tested), count, labelled->test_rows,
                    names[trained], names[0]);
}

void target_label(Draft *draft)
{
    if (draft->options->regression)
        return;
    if (draft->target_count > 1)
        label_by_block(draft);
    else
        label_by_column(draft, draft->targets[0]);
    if (draft->labelled.untrained > 0)
        check_tested_classes(draft);
}

double target_value(const Draft *draft, int row)
{
    const int32_t *labels = draft->labelled.labels;
    return labels ? labels[row] : table_row(&draft->sheet.table, row)[draft->targets[0]];
}
