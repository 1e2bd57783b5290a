#include "table/labelled.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/note.h"
#include "csv/header.h"
#include "table/append.h"
#include "table/column_types.h"
#include "table/columns.h"
#include "table/describe.h"
#include "table/group.h"
#include "table/identifiers.h"
#include "table/serial.h"
#include "table/target.h"
#include "table/warnings.h"

#include <math.h>
#include <string.h>

void labelled_declare(Command *command, TableOptions *options)
{
    const Option rows[] = {
        {'C', "COLS", "the target (default: the last column)", .text = &options->target},
        {'X', "COLS", "columns to leave out", .text = &options->excluded},
        {'F', "COLS", "columns of categories, whatever they look like",
         .text = &options->categorical},
        {'N', "COLS", "numeric inputs, even if they look like identifiers or codes",
         .text = &options->numeric},
        {'R', NULL, "the target is numeric: regression (default: by its values)",
         .flag = &options->regression},
        {'G', "COL[:SEP]",
         "keep rows that agree here, or before SEP, together; 0 for no groups (default: subjects "
         "and copies)",
         .text = &options->group},
        {'A', "FILE", "more rows, for training only", .input = &options->added},
    };
    COMMAND_ADD(command, rows);
}

static void take_asked(Draft *draft, char option, const char *list, Asked asked)
{
    ColumnList named = columns_parse(draft->sheet.reader, option, list);
    for (int i = 0; i < named.count; i++) {
        int c = named.columns[i];
        if (draft->asked[c] && draft->asked[c] != asked)
            fail("%s: column %s cannot hold both categories (-F) and numbers (-N)",
                 draft->sheet.table.name, draft->sheet.table.names.texts[c]);
        draft->asked[c] = asked;
    }
    free(named.columns);
}

static void take_known(Draft *draft, const KnownColumns *known)
{
    const Table *table = &draft->sheet.table;
    int32_t *places = columns_match(known->heading, known->roles,
                                    (Heading){table->name, &table->names, table->headed});
    draft->known = NEW(const ColumnFormat *, table->columns);
    for (int c = 0; c < known->heading.names->count; c++) {
        if (places[c] >= 0 && known->formats[c]) {
            draft->asked[places[c]] = ASKED_FORMAT;
            draft->known[places[c]] = known->formats[c];
        }
    }
    free(places);
}

static void follow_options(Draft *draft)
{
    const TableOptions *options = draft->options;
    ColumnList excluded = columns_parse(draft->sheet.reader, 'X', options->excluded);
    for (int i = 0; i < excluded.count; i++)
        leave_out(draft, excluded.columns[i], TYPE_EXCLUDED);
    free(excluded.columns);
    take_asked(draft, 'F', options->categorical, ASKED_CATEGORIES);
    take_asked(draft, 'N', options->numeric, ASKED_NUMBERS);
    draft->by_row = options->group && strcmp(options->group, "0") == 0;
    if (options->group && !draft->by_row) {
        draft->grouping = grouping_parse(draft->sheet.reader, options->group);
        leave_out(draft, draft->grouping.column, TYPE_GROUP);
    }
    target_choose(draft);
    if (options->known)
        take_known(draft, options->known);
}

static bool has_target(const Draft *draft, int row)
{
    for (int k = 0; k < draft->target_count; k++)
        if (!isfinite(table_cell(&draft->sheet.table, row, draft->targets[k])))
            return false;
    return true;
}

/* A word such as NA may have been meant as a class. The row is one of the table's own, or -1. */
static void note_unlabelled(Draft *draft, const char *name, int count, int kept, int row)
{
    Bytes advice = {0};
    const char *word = row < 0 ? "" : sheet_spelling(&draft->sheet, row, draft->targets[0]);
    if (*word && *word != '?' && draft->sheet.table.categories[draft->targets[0]].count > 0) {
        bytes_puts(&advice, "; -F ");
        columns_spell(&advice, &draft->sheet.table.names, draft->targets, 1);
        bytes_printf(&advice, " makes \"%.60s\" a class", word);
    }
    note(&draft->remarks, "%spassed over: %d row%s%s%s whose target is missing%s",
         9.0 * count > kept ? "warning: " : "", count, count == 1 ? "" : "s", row < 0 ? " of " : "",
         row < 0 ? name : "", advice.size ? advice.data : "");
    bytes_free(&advice);
}

/* Drop those of a file's rows, which start here, that lack the target. Returns how many stay. */
static int keep_labelled_rows(Draft *draft, int start, const char *name)
{
    Table *table = &draft->sheet.table;
    int32_t *numbers = draft->labelled.row_numbers;
    int kept = start, dropped = -1;
    for (int r = start; r < table->rows; r++) {
        if (!has_target(draft, r)) {
            dropped = dropped < 0 ? r : dropped;
            continue;
        }
        numbers[kept] = r - start + 1;
        if (kept++ < r)
            COPY(table_row(table, kept - 1), table_row(table, r), table->columns);
    }
    if (kept == start)
        fail("%s: the target %s is missing in every row%s", name,
             table->names.texts[draft->targets[0]], start == 0 ? ": choose another with -C" : "");
    if (dropped >= 0)
        note_unlabelled(draft, name, table->rows - kept, kept - start, start == 0 ? dropped : -1);
    table->rows = kept;
    return kept - start;
}

static int add_rows(Draft *draft, const char *path, Team *team)
{
    if (!path)
        return 0;
    int start = draft->sheet.table.rows;
    append_file(draft, path, team);
    return keep_labelled_rows(draft, start, input_name(path));
}

/* That a value is missing counts as another value. */
static bool varies(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    double first = table->cells[column];
    for (int r = 1; r < draft->labelled.rows; r++) {
        double value = table_row(table, r)[column];
        if (isnan(first) ? !isnan(value) : value != first)
            return true;
    }
    return false;
}

static void check_learnable(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    bool has_inputs = false, target_varies = false;
    for (int c = 0; c < table->columns; c++) {
        if (is_input(draft, c) && !varies(draft, c))
            draft->types[c] = TYPE_CONSTANT;
        has_inputs |= is_input(draft, c);
        target_varies |= draft->labelled.roles[c] == ROLE_TARGET && varies(draft, c);
    }
    const char *name = table->names.texts[draft->targets[0]];
    if (!target_varies)
        fail("%s: the target %s is the same in every row: choose another with -C", table->name,
             name);
    if (!has_inputs)
        fail("%s: no input is left: every column but the target %s is constant, an identifier, "
             "free text or left out; -F and -N make inputs",
             table->name, name);
}

static void comment(Draft *draft)
{
    Bytes *comments = &draft->labelled.comments;
    const Bytes *notes = &draft->sheet.reader->notes;
    describe(draft);
    bytes_append(comments, notes->data, notes->size);
    bytes_append(comments, draft->remarks.data, draft->remarks.size);
    warnings_find(draft);
}

/* Each step may rest on those before it. Only the table's own rows decide its columns' types. */
static void prepare(Draft *draft, Team *team)
{
    LabelledTable *labelled = &draft->labelled;
    follow_options(draft);
    column_types_decide(draft);
    target_check(draft);
    identifiers_find(draft);
    labelled->own_rows = keep_labelled_rows(draft, 0, draft->sheet.table.name);
    labelled->rows = labelled->own_rows + add_rows(draft, draft->options->added, team);
    labelled->test_rows = add_rows(draft, draft->options->tested, team);
    target_label(draft);
    check_learnable(draft);
    serial_numbers_find(draft);
    groups_find(draft);
    comment(draft);
}

static LabelledTable labelled_read(Reader *reader, const TableOptions *options, Team *team)
{
    if (reader->columns == 1)
        fail("%s: the table has only one column: separate the fields by commas, semicolons, tabs "
             "or spaces, and put fewer than %d lines of notes above it",
             reader->name, PREAMBLE_LIMIT);
    Draft draft = {.options = options,
                   .sheet = sheet_read(reader),
                   .types = NEW(ColumnType, reader->columns),
                   .asked = NEW(Asked, reader->columns),
                   .serial = NEW(bool, reader->columns),
                   .grouping.column = -1};
    draft.labelled.roles = NEW(Role, reader->columns);
    draft.labelled.row_numbers = NEW(int32_t, draft.sheet.rows);
    prepare(&draft, team);
    draft.labelled.table = draft.sheet.table;
    draft.sheet.table = (Table){0};
    sheet_free(&draft.sheet);
    FREE_ALL(draft.types, draft.asked, draft.known, draft.serial, draft.targets);
    bytes_free(&draft.remarks);
    return draft.labelled;
}

LabelledTable labelled_load(const char *path, const TableOptions *options, Team *team)
{
    LabelledTable labelled = labelled_read(reader_of_table(path, team, NULL), options, team);
    warnings_echo(&labelled.comments);
    return labelled;
}

LabelledTable labelled_parse(Bytes text, const char *name, const TableOptions *options)
{
    return labelled_read(reader_of_text(text, name, NULL), options, team_solo());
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
