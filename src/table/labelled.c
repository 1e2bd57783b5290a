#include "table/labelled.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "table/append.h"
#include "table/column_types.h"
#include "table/columns.h"
#include "table/describe.h"
#include "table/group.h"
#include "table/target.h"
#include "table/warnings.h"

#include <math.h>
#include <string.h>

/* A sample in the making. Its table is the sheet's until the end. */
typedef struct {
    LabelledTable labelled;
    Sheet sheet;
    Reason *reasons; /* for each column */
    Grouping grouping;
    Bytes remarks; /* comments that follow those on the columns */
} Draft;

void labelled_declare(Command *command, TableOptions *options)
{
    const Option rows[] = {
        {'C', "COLS", "the target (default: the last column)", .text = &options->target},
        {'X', "COLS", "columns to leave out", .text = &options->excluded},
        {'F', "COLS", "columns of categories, whatever they look like",
         .text = &options->categorical},
        {'N', "COLS", "numeric inputs, even if they look like identifiers or codes",
         .text = &options->numeric},
        {'G', "COL[:SEP]",
         "keep rows that agree here, or before SEP, together; 0 for no groups (default: subjects "
         "and copies)",
         .text = &options->group},
        {'A', "FILE", "more rows, for training only", .input = &options->added},
    };
    COMMAND_ADD(command, rows);
    const Option regression = {'R', NULL, "the target is numeric (default: by its values)",
                               .flag = &options->regression};
    if (!command->summary || !strstr(command->summary, "classes or quantities"))
        command_add(command, &regression, 1);
}

static void leave_out(Draft *draft, int column, Reason reason)
{
    draft->labelled.roles[column] = ROLE_UNUSED;
    draft->reasons[column] = reason;
}

static void follow_options(Draft *draft, const TableOptions *options)
{
    ColumnList excluded = columns_parse(draft->sheet.reader, 'X', options->excluded);
    for (int i = 0; i < excluded.count; i++)
        leave_out(draft, excluded.columns[i], EXCLUDED);
    free(excluded.columns);
    draft->grouping = grouping_parse(draft->sheet.reader, options->group);
    if (options->group)
        leave_out(draft, draft->grouping.column, GROUPING);
    target_choose(&draft->sheet, draft->labelled.roles, options->target);
}

static void settle_used(Draft *draft)
{
    int columns = draft->sheet.table.columns;
    bool *chosen = NEW(bool, columns);
    for (int c = 0; c < columns; c++)
        chosen[c] = draft->labelled.roles[c] != ROLE_UNUSED;
    settle_columns(&draft->sheet, chosen);
    if (draft->grouping.column >= 0) {
        CLEAR(chosen, columns);
        chosen[draft->grouping.column] = true;
        sheet_spell_out(&draft->sheet, chosen);
    }
    free(chosen);
}

static Reason identifier_reason(const Sheet *sheet, int column)
{
    const Table *table = &sheet->table;
    int filled = table->rows - sheet->gaps[column];
    if (filled < 2)
        return USED;
    if (sheet->words[column] > 0)
        return table->categories[column].count >= filled && table_distinct(table, column) == filled
                   ? IDENTIFIER
                   : USED;
    bool blank = table->headed && sheet->reader->unnamed[column];
    if (!(blank || name_is_identifier(table->names.texts[column])) ||
        !table_is_whole(table, column))
        return USED;
    int distinct = table_distinct(table, column);
    /* Tables that were joined end to end repeat their row numbers. */
    if (blank)
        return distinct == filled || (column == 0 && distinct > filled / 10) ? ROW_NUMBERS : USED;
    return distinct == filled ? IDENTIFIER : USED;
}

static void find_identifiers(Draft *draft)
{
    const Sheet *sheet = &draft->sheet;
    for (int c = 0; c < sheet->table.columns; c++) {
        if (draft->labelled.roles[c] != ROLE_INPUT)
            continue;
        Reason reason = identifier_reason(sheet, c);
        if (reason == USED && sheet->reader->unnamed[c] && sheet->gaps[c] == sheet->table.rows)
            reason = CONSTANT;
        if (reason != USED)
            leave_out(draft, c, reason);
    }
}

static void add_rows(Draft *draft, const char *path, Team *team)
{
    Table *table = &draft->sheet.table;
    Sheet added =
        sheet_read(reader_of_text(reader_fetch(path, team), input_name(path), &table->names));
    append_sheet(table, draft->labelled.roles, &added);
    bytes_append(&draft->remarks, added.reader->notes.data, added.reader->notes.size);
    sheet_free(&added);
}

static bool has_target(const double *cells, const int32_t *targets, int count)
{
    for (int k = 0; k < count; k++)
        if (isnan(cells[targets[k]]))
            return false;
    return true;
}

/* Move the rows that have a target from the sheet to the sample. */
static void keep_labelled_rows(Draft *draft)
{
    LabelledTable *labelled = &draft->labelled;
    Table *table = &draft->sheet.table;
    int count, own_rows = labelled->own_rows;
    int32_t *targets = role_columns(labelled->roles, table->columns, ROLE_TARGET, &count);
    labelled->row_numbers = NEW(int32_t, own_rows);
    labelled->own_rows = 0;
    for (int r = 0; r < table->rows; r++) {
        if (!has_target(table_row(table, r), targets, count))
            continue;
        if (r < own_rows)
            labelled->row_numbers[labelled->own_rows++] = r + 1;
        if (labelled->labels)
            labelled->labels[labelled->rows] = labelled->labels[r];
        if (labelled->rows++ < r)
            COPY(table_row(table, labelled->rows - 1), table_row(table, r), table->columns);
    }
    if (labelled->own_rows == 0)
        fail("%s: the target %s is empty in every row: choose another with -C", table->name,
             table->names.texts[targets[0]]);
    if (labelled->rows < table->rows)
        note(&draft->remarks, "passed over: %d row%s with a gap for a target",
             table->rows - labelled->rows, table->rows - labelled->rows == 1 ? "" : "s");
    free(targets);
    table->rows = labelled->rows;
    labelled->table = *table;
    *table = (Table){0};
}

static bool varies(const Table *table, int column)
{
    double first = NAN;
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        if (isnan(first))
            first = value;
        else if (fabs(value - first) > 0)
            return true;
    }
    return false;
}

/* Constant columns keep their role, and so their place in a file with no header. */
static void check_learnable(Draft *draft)
{
    const LabelledTable *labelled = &draft->labelled;
    const Table *table = &labelled->table;
    int inputs = 0, target = 0;
    bool target_varies = false;
    for (int c = 0; c < table->columns; c++) {
        if (labelled->roles[c] == ROLE_INPUT && !varies(table, c))
            draft->reasons[c] = CONSTANT;
        inputs += labelled->roles[c] == ROLE_INPUT && draft->reasons[c] == USED;
        if (labelled->roles[c] == ROLE_TARGET) {
            target_varies |= varies(table, c);
            target = c;
        }
    }
    const char *name = table->names.texts[target];
    if (table->columns == 1)
        fail("%s: the table has only one column: separate the fields by commas, semicolons, tabs "
             "or spaces",
             table->name);
    if (!target_varies)
        fail("%s: the target %s is the same in every row: choose another with -C", table->name,
             name);
    if (labelled->classes.count == labelled->rows && labelled->rows > 20 &&
        table->categories[target].count)
        fail("%s: the target %s differs in every row, like an identifier: choose another with -C",
             table->name, name);
    if (inputs == 0)
        fail("%s: no input is left: every column but the target %s is constant, an identifier or "
             "left out",
             table->name, name);
}

static void comment(Draft *draft)
{
    LabelledTable *labelled = &draft->labelled;
    const Table *table = &labelled->table;
    Bytes size = {0};
    bytes_printf(&size, "%d rows of %d columns%s", labelled->own_rows, table->columns,
                 table->headed ? "" : ", with no header");
    if (labelled->groups)
        bytes_printf(&size, ", in %d groups", labelled->own_groups);
    if (labelled->rows > labelled->own_rows)
        bytes_printf(&size, ", and %d rows for training only", labelled->rows - labelled->own_rows);
    note(&labelled->comments, "table: %s", size.data);
    bytes_free(&size);
    describe(labelled, draft->reasons);
    const Bytes *notes = &draft->sheet.reader->notes;
    bytes_append(&labelled->comments, notes->data, notes->size);
    bytes_append(&labelled->comments, draft->remarks.data, draft->remarks.size);
    advise(labelled, draft->reasons);
}

static LabelledTable sample_of(Reader *reader, const TableOptions *options, Team *team)
{
    TableOptions own = *options;
    own.group = own.group && strcmp(own.group, "0") == 0 ? NULL : own.group;
    options = &own;
    Draft draft = {.sheet = sheet_read(reader), .reasons = NEW(Reason, reader->columns)};
    LabelledTable *labelled = &draft.labelled;
    Table *table = &draft.sheet.table;
    labelled->roles = NEW(Role, table->columns);
    labelled->own_rows = table->rows;
    follow_options(&draft, options);
    settle_used(&draft);
    find_identifiers(&draft);
    if (options->added)
        add_rows(&draft, options->added, team);
    for (int c = 0; c < table->columns; c++)
        if (table->categories[c].count > 1 &&
            (labelled->roles[c] != ROLE_UNUSED || c == draft.grouping.column))
            settle_letter_case(table, c, &draft.remarks);
    if (target_classifies(&draft.sheet, labelled->roles, options))
        target_label(labelled, &draft.sheet);
    keep_labelled_rows(&draft);
    check_learnable(&draft);
    if (options->group)
        grouping_apply(draft.grouping, labelled);
    labelled->table.formats = NEW(ColumnFormat, labelled->table.columns);
    for (int c = 0; c < labelled->table.columns; c++)
        if (labelled->table.categories[c].count > 0)
            labelled->table.formats[c].type = CELLS_CATEGORIES;
    comment(&draft);
    sheet_free(&draft.sheet);
    free(draft.reasons);
    bytes_free(&draft.remarks);
    return *labelled;
}

LabelledTable labelled_load(const char *path, const TableOptions *options, Team *team)
{
    return sample_of(reader_of_text(reader_fetch(path, team), input_name(path), NULL), options,
                     team);
}

LabelledTable labelled_parse(Bytes text, const char *name, const TableOptions *options)
{
    return sample_of(reader_of_text(text, name, NULL), options, team_solo());
}

void labelled_free(LabelledTable *labelled)
{
    table_free(&labelled->table);
    free(labelled->row_numbers);
    free(labelled->roles);
    words_free(&labelled->classes);
    free(labelled->labels);
    free(labelled->groups);
    bytes_free(&labelled->comments);
    *labelled = (LabelledTable){0};
}
