#include "table/column_types.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"

#include <math.h>
#include <string.h>

/* More different numbers than this are measurements, or codes, but no list of choices. */
enum { FEW = 12 };

static const char remedy[] = ", or leave the column out with -X";

/* The different texts of a column, by what they look like. */
typedef struct {
    int numbers, fractions, words;
    int near_numbers; /* words with a digit and no letter, such as <0.5 */
    int measures;     /* words such as 12.5 kg, with the unit of the first of them */
    const char *measure;
} Census;

static bool has_letter(const char *text)
{
    for (; *text; text++)
        if ((*text | ' ') >= 'a' && (*text | ' ') <= 'z')
            return true;
    return false;
}

/* What follows the number that a word starts with, if it has no digit; or NULL. */
static const char *unit_of(const char *text)
{
    size_t number = strspn(text, "-0123456789.,");
    bool has_digit = strcspn(text, "0123456789") < number;
    return has_digit && text[number] && !strpbrk(text + number, "0123456789") ? text + number
                                                                              : NULL;
}

static Census take_census(const Words *categories)
{
    Census census = {0};
    for (int k = 0; k < categories->count; k++) {
        const char *text = categories->texts[k], *unit = unit_of(text);
        if (field_is_number(text_field(text))) {
            census.numbers++;
            census.fractions += strpbrk(text, ".,") != NULL;
            continue;
        }
        census.words++;
        census.near_numbers += !has_letter(text) && strpbrk(text, "0123456789");
        if (unit && !census.measure)
            census.measure = text;
        census.measures += unit && strcmp(unit, unit_of(census.measure)) == 0;
    }
    return census;
}

/* Numbers among words are choices, as in 1, 2, 3+, or codes, as in 113803, PC17599. */
static bool holds_categories(const Census *census, double numbers, double words)
{
    if (census->words == 0 || (census->fractions > 0 && 2 * census->near_numbers > census->words))
        return false;
    if (census->numbers > FEW) {
        bool codes = census->words - census->near_numbers > FEW;
        return codes && (census->fractions ? words > 4 * numbers : words > numbers / 10);
    }
    return words > numbers || (census->fractions == 0 && words >= 5 && words > numbers / 20);
}

static void settle_column(Sheet *sheet, int column)
{
    const Table *table = &sheet->table;
    Census census = take_census(&table->categories[column]);
    if (!holds_categories(&census, sheet_numbers(sheet, column), sheet->words[column]))
        sheet_refuse_word(sheet, column, remedy);
    if (census.measures > 2 * FEW && census.measures > 0.9 * census.words)
        fail("%s: column %d (%s) holds numbers with a unit, such as \"%s\": remove the unit%s",
             table->name, column + 1, table->names.texts[column], census.measure, remedy);
}

void settle_columns(Sheet *sheet, const bool *chosen)
{
    int columns = sheet->table.columns;
    bool *wordy = NEW(bool, columns);
    for (int c = 0; c < columns; c++) {
        wordy[c] = chosen[c] && sheet->words[c] > 0;
        /* So few words are a mistake whatever they are, and need no second pass to show it. */
        if (wordy[c] && sheet->words[c] <= sheet_numbers(sheet, c) / 20)
            sheet_refuse_word(sheet, c, remedy);
    }
    sheet_spell_out(sheet, wordy);
    for (int c = 0; c < columns; c++)
        if (wordy[c])
            settle_column(sheet, c);
    free(wordy);
}

/* Letter case carries meaning in short codes such as a and A, or AA and Aa, if both are common. */
static bool differ_on_purpose(const char *text, int count, int usual_count)
{
    return strlen(text) <= 2 && count >= 5 && 4 * count >= usual_count;
}

/* For each category, the commonest of those that differ from it in letter case alone. */
static int32_t *usual_spellings(const Words *categories, const int32_t *counts)
{
    int32_t *first = NEW(int32_t, categories->count), *usual = NEW(int32_t, categories->count);
    for (int k = 0; k < categories->count; k++) {
        const char *text = categories->texts[k];
        first[k] = words_find_any_case(categories, text, strlen(text));
        if (first[k] == k || counts[k] > counts[usual[first[k]]])
            usual[first[k]] = k;
    }
    for (int k = 0; k < categories->count; k++)
        first[k] = usual[first[k]];
    free(usual);
    return first;
}

static bool has_doubles(const Words *categories)
{
    for (int k = 0; k < categories->count; k++)
        if (words_find_any_case(categories, categories->texts[k], strlen(categories->texts[k])) !=
            k)
            return true;
    return false;
}

void settle_letter_case(Table *table, int column, Bytes *notes)
{
    const Words *categories = &table->categories[column];
    if (!has_doubles(categories))
        return;
    int32_t *counts = table_tally(table, column), *usual = usual_spellings(categories, counts);
    bool noted[2] = {false, false};
    for (int k = 0; k < categories->count; k++) {
        if (usual[k] == k || counts[k] == 0)
            continue;
        bool apart = differ_on_purpose(categories->texts[k], counts[k], counts[usual[k]]);
        if (!noted[apart])
            note(notes,
                 "%s: in %s, \"%s\" and \"%s\" differ only in letter case or spacing, and count as "
                 "%s",
                 apart ? "warning" : "note", table->names.texts[column],
                 categories->texts[usual[k]], categories->texts[k],
                 apart ? "two: if they are one, spell them alike" : "one");
        noted[apart] = true;
        usual[k] = apart ? k : usual[k];
    }
    for (int r = 0; noted[false] && r < table->rows; r++) {
        double *cell = &table_row(table, r)[column];
        if (!isnan(*cell))
            *cell = usual[(int)*cell];
    }
    free(counts);
    free(usual);
}
