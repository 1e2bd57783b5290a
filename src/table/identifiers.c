#include "table/identifiers.h"

#include "base/note.h"
#include "table/group.h"
#include "table/names.h"

#include <string.h>

enum { FEWEST_SUBJECTS = 5, MOST_SEPARATORS = 4 };

static bool has_long_phrases(const Words *texts)
{
    double blanks = 0;
    for (int k = 0; k < texts->count; k++)
        for (const char *at = texts->texts[k]; (at = strchr(at, ' ')); at++)
            blanks += at[1] != ' ';
    return blanks >= 3.0 * texts->count;
}

ColumnType identifier_type(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    const Words *texts = &table->categories[column];
    ColumnType type = draft->types[column];
    int filled = sheet_filled(&draft->sheet, column);
    bool nominal = draft->sheet.reader->declared[column] == DECLARED_NOMINAL;
    if (filled < (nominal ? 2 * FEW : 2) || draft->asked[column])
        return type;
    if (2 * texts->count > filled && has_long_phrases(texts))
        return TYPE_FREE_TEXT;
    if (texts->count >= filled - filled / 10)
        return TYPE_IDENTIFIER;
    bool blank = table->headed && draft->sheet.reader->unnamed[column];
    if (type != TYPE_NUMBER || !(blank || name_is_identifier(table->names.texts[column])))
        return type;
    int distinct = table_distinct(table, table->rows, column);
    /* R names the copies of row 7 as 7.1 and 7.2. */
    if (!table_is_whole(table, column))
        return blank && column == 0 && distinct > 0.9 * filled ? TYPE_ROW_NUMBER : type;
    /* Tables that were joined end to end repeat their row numbers. */
    if (blank)
        return distinct == filled || (column == 0 && distinct > filled / 10) ? TYPE_ROW_NUMBER
                                                                             : type;
    return distinct == filled ? TYPE_IDENTIFIER : type;
}

/* How many different texts stand before the separator; 0 if most lack it. */
static int count_prefixes(const Words *texts, Grouping grouping)
{
    Words prefixes = {0};
    int lacking = 0;
    for (int k = 0; k < texts->count && lacking <= texts->count / 2; k++) {
        size_t size = grouping_key_size(grouping, texts->texts[k]);
        if (texts->texts[k][size])
            words_add(&prefixes, texts->texts[k], size);
        else
            lacking++;
    }
    int count = lacking <= texts->count / 2 ? prefixes.count + lacking : 0;
    words_free(&prefixes);
    return count;
}

/* The shortest start, as 309 is of 309_1, that several subjects share among their rows. */
static Grouping find_prefix(const Words *texts, int column)
{
    static const char *const separators[] = {"_", "-", ".", ":", "/", "#"};
    for (int i = 0; i < LENGTH(separators); i++) {
        for (int skipped = 0, count = 1; skipped < MOST_SEPARATORS && count > 0; skipped++) {
            Grouping grouping = {column, separators[i], skipped};
            count = count_prefixes(texts, grouping);
            if (count >= FEWEST_SUBJECTS && count <= 0.75 * texts->count)
                return grouping;
            count = count < FEWEST_SUBJECTS ? count : 0;
        }
    }
    return (Grouping){.column = -1};
}

static bool repeats_identifiers(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    bool plain =
        is_input(draft, column) && !draft->asked[column] && draft->types[column] != TYPE_FLAG;
    return plain && name_is_identifier(table->names.texts[column]) &&
           (table->categories[column].count > 0 || table_is_whole(table, column));
}

/* How strongly a column suggests the subject, from 0. Of site_id and cow_id, the finer. */
static double subject_evidence(const Draft *draft, int column, Grouping *grouping)
{
    const Table *table = &draft->sheet.table;
    const Words *texts = &table->categories[column];
    *grouping = (Grouping){.column = column};
    int subjects =
        repeats_identifiers(draft, column) ? table_distinct(table, table->rows, column) : 0;
    double share = (double)subjects / table->rows;
    /* A few are subjects only if they are numbered: three kinds of client are not. */
    bool numbered = texts->count == 0 || strpbrk(texts->texts[0], "0123456789");
    if (name_is_subject(table->names.texts[column]) && subjects >= (numbered ? 3 : FEWEST_SUBJECTS))
        return 4;
    if (subjects >= FEWEST_SUBJECTS && !name_is_kind(table->names.texts[column]))
        return 3 + (share < 0.75 ? share : 0);
    if (draft->types[column] != TYPE_IDENTIFIER || texts->count == 0)
        return 0;
    Grouping prefix = find_prefix(texts, column);
    if (prefix.column < 0)
        return texts->count < sheet_filled(&draft->sheet, column);
    *grouping = prefix;
    return 2;
}

static void find_subject(Draft *draft)
{
    Grouping subject = {.column = -1}, grouping;
    /* Beside -G, only a column that names people is still left out. */
    double most = draft->options->group ? 3.75 : 0;
    for (int c = 0; c < draft->sheet.table.columns; c++) {
        double evidence = subject_evidence(draft, c, &grouping);
        if (evidence > most) {
            most = evidence;
            subject = grouping;
        }
    }
    if (subject.column >= 0 && is_input(draft, subject.column))
        leave_out(draft, subject.column, TYPE_SUBJECT);
    if (!draft->options->group)
        draft->grouping = subject;
}

/* Strings that an ARFF file declares are its inputs, if it has no others. */
static void keep_declared_text(Draft *draft)
{
    bool bare = count_inputs(draft) == 0;
    for (int c = 0; bare && c < draft->sheet.table.columns; c++) {
        if (draft->types[c] != TYPE_FREE_TEXT ||
            draft->sheet.reader->declared[c] != DECLARED_STRING)
            continue;
        draft->labelled.roles[c] = ROLE_INPUT;
        draft->types[c] = TYPE_CATEGORY;
        note(&draft->remarks,
             "warning: %s is free text, and each whole text is one category: to learn "
             "from its words, count them with Weka's filter StringToWordVector",
             draft->sheet.table.names.texts[c]);
    }
}

void identifiers_find(Draft *draft)
{
    Table *table = &draft->sheet.table;
    for (int c = 0; c < table->columns; c++) {
        ColumnType type = is_input(draft, c) ? identifier_type(draft, c) : draft->types[c];
        if (type != draft->types[c])
            leave_out(draft, c, type);
        else if (is_input(draft, c) && sheet_is_blank(&draft->sheet, c))
            leave_out(draft, c, TYPE_CONSTANT);
    }
    if (!draft->by_row)
        find_subject(draft);
    /* Any other numbers that identify something have no order. */
    for (int c = 0; c < table->columns; c++) {
        if (draft->types[c] == TYPE_NUMBER && repeats_identifiers(draft, c) &&
            table_distinct(table, table->rows, c) > 2) {
            draft->types[c] = TYPE_CODE;
            table->formats[c].type = CELLS_CATEGORIES;
        }
    }
    sheet_spell_out(&draft->sheet);
    keep_declared_text(draft);
}
