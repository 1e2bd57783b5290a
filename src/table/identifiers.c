#include "table/identifiers.h"

#include "base/memory.h"
#include "base/note.h"
#include "table/group.h"
#include "table/target.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { FEWEST_SUBJECTS = 5, FEWEST_SERIALS = 16, MOST_SEPARATORS = 4 };

/* Whether a name is one such as patient, Subject# or participant_code. */
static bool names_people(const char *name)
{
    static const char *const people[] = {"subject", "subj",       "patient",    "participant",
                                         "person",  "individual", "respondent", "volunteer",
                                         "proband", "speaker",    "donor",      "mouse",
                                         "user",    "customer",   "client",     "student"};
    static const char *const endings[] = {"id",     "no",   "no.",  "nr",  "nbr", "num",
                                          "number", "code", "name", "key", "#",   NULL};
    for (int i = 0; i < LENGTH(people); i++) {
        if (strncasecmp(name, people[i], strlen(people[i])) != 0)
            continue;
        const char *rest = name + strlen(people[i]);
        rest += strspn(rest, "_ .-");
        if (!*rest || field_is_among(text_field(rest), endings))
            return true;
    }
    return false;
}

bool name_is_identifier(const char *name)
{
    static const char *const whole[] = {"id", "pid", "uid", "ptid", "usubjid", NULL};
    size_t size = strlen(name);
    if (names_people(name) || field_is_among(text_field(name), whole))
        return true;
    if (size < 3 || strcasecmp(name + size - 2, "id") != 0)
        return strncasecmp(name, "id_", 3) == 0;
    return strchr("_ .-", name[size - 3]) ||
           (name[size - 2] == 'I' && islower((unsigned char)name[size - 3]));
}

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
    if (type != TYPE_NUMBER || !(blank || name_is_identifier(table->names.texts[column])) ||
        !table_is_whole(table, column))
        return type;
    int distinct = table_distinct(table, column);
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

/* How strongly a column suggests the subject, from 0. Of two such as site_id and cow_id, the finer.
 */
static double subject_evidence(const Draft *draft, int column, Grouping *grouping)
{
    const Table *table = &draft->sheet.table;
    const Words *texts = &table->categories[column];
    *grouping = (Grouping){.column = column};
    int subjects = repeats_identifiers(draft, column) ? table_distinct(table, column) : 0;
    double share = (double)subjects / table->rows;
    if (subjects >= FEWEST_SUBJECTS)
        return names_people(table->names.texts[column]) ? 4 : 3 + (share < 0.75 ? share : 0);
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

static int count_inputs(const Draft *draft)
{
    int count = 0;
    for (int c = 0; c < draft->sheet.table.columns; c++)
        count += is_input(draft, c);
    return count;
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
            table_distinct(table, c) > 2) {
            draft->types[c] = TYPE_CODE;
            table->formats[c].type = CELLS_CATEGORIES;
        }
    }
    sheet_spell_out(&draft->sheet);
    keep_declared_text(draft);
}

static bool holds_years(const char *name, double first, double last)
{
    static const char *const names[] = {"year",       "yr",  "jahr", "ann\xc3\xa9\x65",
                                        "a\xc3\xb1o", "ano", "anno", NULL};
    bool named =
        field_is_among(text_field(name), names) || strstr(name, "year") || strstr(name, "Year");
    return named || (MIN(first, last) >= 1700 && MAX(first, last) <= 2030);
}

static bool holds_serial_numbers(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    if (!is_input(draft, column) || draft->types[column] != TYPE_NUMBER || draft->asked[column])
        return false;
    double first = NAN, last = NAN;
    int rises = 0, falls = 0;
    for (int r = 0; r < draft->labelled.own_rows; r++) {
        double value = table_row(table, r)[column];
        rises += value > last;
        falls += value < last;
        if (value == last || fabs(value - trunc(value)) > 0 || (rises > 0 && falls > 0))
            return false;
        first = isnan(first) ? value : first;
        last = isnan(value) ? last : value;
    }
    return rises + falls + 1 >= MAX(FEWEST_SERIALS, draft->labelled.own_rows / 2) &&
           !holds_years(table->names.texts[column], first, last);
}

/* Whether classes change half as often as in shuffled rows, or a numeric target hardly turns back.
 */
static bool is_sorted_by_target(const Draft *draft)
{
    const LabelledTable *labelled = &draft->labelled;
    int rows = labelled->own_rows, rises = 0, falls = 0;
    for (int r = 1; r < rows; r++) {
        rises += target_value(draft, r) > target_value(draft, r - 1);
        falls += target_value(draft, r) < target_value(draft, r - 1);
    }
    if (!labelled->labels)
        return 20.0 * MIN(rises, falls) < rises + falls;
    int32_t *seen = NEW(int32_t, labelled->classes.count);
    double unlike_pairs = 0;
    for (int r = 0; r < rows; r++)
        unlike_pairs += r - seen[labelled->labels[r]]++;
    free(seen);
    return rises + falls <= unlike_pairs / rows;
}

void serial_numbers_find(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    int serials = 0;
    for (int c = 0; c < table->columns; c++)
        serials += draft->serial[c] = holds_serial_numbers(draft, c);
    if (serials == 0 || !is_sorted_by_target(draft))
        return;
    bool others = count_inputs(draft) > serials;
    for (int c = 0; c < table->columns; c++) {
        if (others && draft->serial[c])
            leave_out(draft, c, TYPE_SERIAL);
        else if (draft->labelled.labels && draft->serial[c])
            note(&draft->remarks,
                 "warning: %s runs in order through a file that is sorted by its target: if it is "
                 "a serial number, the score means nothing",
                 table->names.texts[c]);
    }
}
