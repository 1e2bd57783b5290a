#include "table/column_types.h"

#include "base/fail.h"
#include "table/names.h"
#include "table/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The different texts of a column, by what they look like. Fillers are none of the others. */
typedef struct {
    int fillers, numbers, words;
    int fractions;    /* numbers with a mark */
    int near_numbers; /* words with a digit and no letter, such as <0.5 */
    bool one_width;
} Census;

static bool has_letter(const char *text)
{
    while (*text && !is_ascii_letter(*text))
        text++;
    return *text != '\0';
}

static Census take_census(const Words *texts)
{
    Census census = {.one_width = true};
    size_t width = 0;
    for (int k = 0; k < texts->count; k++) {
        Field field = text_field(texts->texts[k]);
        if (field_tells_nothing(field)) {
            census.fillers++;
        } else if (field_is_number(field)) {
            census.one_width &= census.numbers++ == 0 || field.size == width;
            census.fractions += strpbrk(field.text, ".,") != NULL;
            width = field.size;
        } else {
            census.words++;
            census.near_numbers += !has_letter(field.text) && strpbrk(field.text, "0123456789");
        }
    }
    return census;
}

/* Numbers among words are choices, as in 1, 2, 3+, or codes, as in 113803, PC17599. */
static bool holds_categories(const Census *census, double numbers, double words)
{
    if (numbers == 0 && census->numbers == 0)
        return true;
    if (census->words == 0 || (census->fractions > 0 && 2 * census->near_numbers > census->words))
        return false;
    if (census->numbers > FEW) {
        bool codes = census->words - census->near_numbers > FEW;
        return codes && (census->fractions ? words > 4 * numbers : words > numbers / 10);
    }
    return words > numbers || (census->fractions == 0 && words >= 5 && words > numbers / 20);
}

/* Leading zeros mark codes, unless they are a rare slip among numbers of all widths. */
static bool holds_codes(const Sheet *sheet, int column, const Census *census)
{
    int padded = sheet->counts[column].padded;
    return padded > 0 && census->numbers > 0 && census->fractions == 0 &&
           (census->one_width || padded > sheet_numbers(sheet, column) / 20);
}

/*
 * Results of races have 59:12 beside 1:02:03, but so may a list of hours worked. Times of day go
 * no higher than 24, and some show themselves, as 14:02:03 and 1:02:03 PM do.
 */
static void refuse_doubtful_minutes(const Table *table, int column)
{
    const Words *texts = &table->categories[column];
    const char *two_parts = NULL, *three_parts = NULL;
    long greatest = 0;
    bool of_day = false;
    for (int k = 0; k < texts->count; k++) {
        const char *text = texts->texts[k], *colon = text + strspn(text, "0123456789");
        if (*colon != ':')
            continue;
        long lead = strtol(text, NULL, 10);
        if (strchr(colon + 1, ':')) {
            three_parts = text;
            of_day |= colon > text + 1 || colon[strspn(colon, "0123456789:.,")] != '\0';
        } else if (strlen(colon) == 3 && lead > greatest) {
            two_parts = text;
            greatest = lead;
        }
    }
    if (two_parts && three_parts && (greatest > 24 || !of_day))
        fail("%s: column %d (%s): \"%s\" may be minutes or hours, beside \"%s\": give every time "
             "its hours, minutes and seconds, or leave the column out with -X",
             table->name, column + 1, table->names.texts[column], two_parts, three_parts);
}

/* A few cells that are no dates do not count against it: they will be refused. */
static bool find_dates(Draft *draft, int column, const Census *census)
{
    const Words *texts = &draft->sheet.table.categories[column];
    Reader *reader = draft->sheet.reader;
    bool declared = reader->declared[column] == DECLARED_DATE;
    int spare = (census->words + census->numbers) / 5;
    DateSurvey survey = {0};
    for (int k = 0; k < texts->count && (spare >= 0 || declared); k++)
        spare -= !date_survey(&survey, text_field(texts->texts[k])) &&
                 !field_tells_nothing(text_field(texts->texts[k]));
    if (!declared && (spare < 0 || census->words == 0))
        return false;
    refuse_doubtful_minutes(&draft->sheet.table, column);
    if (!declared && date_order(&survey))
        reader->orders[column] = date_order(&survey);
    draft->sheet.table.formats[column] = (ColumnFormat){
        CELLS_DATES, .order = survey.ordered > 0 ? reader->orders[column] : ORDER_UNKNOWN};
    return true;
}

/* The words of a column that are a number with an affix. */
typedef struct {
    Affix affix; /* that of most, if most have one */
    int count, sharing, fractions;
    char mark;
} Amounts;

static bool split_amount(const char *text, Affix *affix, char bare[BARE_SIZE])
{
    return !field_is_number(text_field(text)) && affix_split(text_field(text), affix, bare) &&
           field_is_number(text_field(bare));
}

static Amounts survey_amounts(const Words *texts, int count)
{
    Amounts amounts = {0};
    Affix affix;
    char bare[BARE_SIZE];
    /* A majority vote in one pass, and then its count. */
    for (int k = 0, lead = 0; k < count; k++) {
        if (!split_amount(texts->texts[k], &affix, bare))
            continue;
        amounts.affix = lead == 0 ? affix : amounts.affix;
        lead += affix_same(&affix, &amounts.affix) ? 1 : -1;
        amounts.count += affix_is_unit(&affix);
        amounts.fractions += strpbrk(bare, ".,") != NULL;
        amounts.mark = (char)(amounts.mark ? amounts.mark : field_mark(text_field(bare)));
    }
    for (int k = 0; k < count; k++)
        amounts.sharing +=
            split_amount(texts->texts[k], &affix, bare) && affix_same(&affix, &amounts.affix);
    return amounts;
}

/* Where many amounts do not all share their affix, the odd ones will be refused. */
static bool holds_amounts(const Amounts *amounts, const Census *census, int cells)
{
    const Affix *affix = &amounts->affix;
    bool fractional = 2 * amounts->fractions > census->words;
    if (amounts->sharing < census->words)
        return affix_is_unit(affix) && census->words > FEW &&
               (fractional ? amounts->count : amounts->sharing - 1) > 0.9 * census->words;
    if (prefix_is_currency(affix->prefix))
        return true;
    /* Letters before a number make a code, as in A11 and E11.9, but not in Ft 12.50 or R 12.50. */
    if (*affix->prefix)
        return fractional && (affix->prefix[1] || *affix->prefix == 'R') && census->words > FEW;
    bool short_list = census->words <= 5 && 2 * census->words <= cells && !fractional;
    return affix_is_unit(affix) && !short_list;
}

static bool find_amounts(Draft *draft, int column, const Census *census, bool asked)
{
    Sheet *sheet = &draft->sheet;
    int cells = sheet->counts[column].words;
    if (census->words == 0 || (!asked && cells < sheet_numbers(sheet, column)))
        return false;
    /* A glance spares a long column of names the full survey. */
    const Words *texts = &sheet->table.categories[column];
    Amounts amounts = survey_amounts(texts, MIN(texts->count, 100));
    if (!asked && amounts.count + amounts.fractions == 0)
        return false;
    amounts = survey_amounts(texts, texts->count);
    if (asked ? amounts.sharing == 0 : !holds_amounts(&amounts, census, cells))
        return false;
    sheet->table.formats[column] = (ColumnFormat){CELLS_NUMBERS, .affix = amounts.affix};
    if (amounts.mark)
        sheet->reader->row.marks[column] = amounts.mark;
    return true;
}

/* Of single characters only one pair may occur: f, n and t are no truth values. */
static bool holds_booleans(const Words *texts, const Census *census)
{
    static const char *const pairs[] = {"01", "ynYN", "tfTF"};
    unsigned truths = 0, used = 0;
    for (int k = 0; k < texts->count; k++) {
        Field field = text_field(texts->texts[k]);
        int truth = field_truth(field);
        if (truth < 0 && (census->fillers > 1 || !field_is_among(field, filler_words)))
            return false;
        truths |= truth < 0 ? 0 : 1U << truth;
        for (int i = 0; i < LENGTH(pairs) && field.size == 1; i++)
            used |= strchr(pairs[i], *field.text) ? 1U << i : 0;
    }
    return truths == 3 && (used & (used - 1)) == 0;
}

static bool may_be_flag(const Draft *draft, int column)
{
    return draft->labelled.roles[column] == ROLE_INPUT && !draft->asked[column];
}

static ColumnType decide_categories(Draft *draft, int column, ColumnType type)
{
    Table *table = &draft->sheet.table;
    const Words *texts = &table->categories[column];
    /* Among identifiers, letter case may be all that differs. */
    bool identifies = texts->count == table->rows && table->rows > 2 * FEW;
    if (table->formats[column].type == CELLS_CATEGORIES && !identifies)
        spellings_merge(table, column, draft->options->former_rule, &draft->remarks);
    if (texts->count == 0)
        table->formats[column].type = CELLS_NUMBERS;
    if (texts->count != 1 || draft->sheet.counts[column].missing == 0 ||
        !may_be_flag(draft, column))
        return type;
    Field tick = text_field(texts->texts[0]);
    if (field_truth(tick) == 0 || field_tells_nothing(tick))
        return type;
    table->formats[column].type = CELLS_TICKS;
    return TYPE_FLAG;
}

static bool must_be_numbers(const Draft *draft, int column)
{
    return draft->asked[column] == ASKED_NUMBERS ||
           draft->sheet.reader->declared[column] == DECLARED_NUMERIC ||
           (draft->options->regression && draft->labelled.roles[column] == ROLE_TARGET);
}

/* Whether the column names rows or subjects, and so may mix numbers and words as it likes. */
static bool holds_names(const Draft *draft, int column)
{
    return draft->types[column] == TYPE_GROUP ||
           (may_be_flag(draft, column) &&
            name_is_identifier(draft->sheet.table.names.texts[column]));
}

static ColumnType decide_texts(Draft *draft, int column)
{
    Sheet *sheet = &draft->sheet;
    ColumnFormat *format = &sheet->table.formats[column];
    const Words *texts = &sheet->table.categories[column];
    int words = sheet->counts[column].words;
    if (draft->asked[column] == ASKED_CATEGORIES || holds_names(draft, column))
        return decide_categories(draft, column, TYPE_CATEGORY);
    Census census = take_census(texts);
    bool booleans = holds_booleans(texts, &census);
    if (booleans && may_be_flag(draft, column)) {
        format->type = CELLS_BOOLEANS;
        return TYPE_FLAG;
    }
    if (format->type == CELLS_LITERALS)
        return decide_categories(draft, column, TYPE_CATEGORY);
    if (booleans && !must_be_numbers(draft, column)) {
        spellings_merge(&sheet->table, column, draft->options->former_rule, &draft->remarks);
        spellings_merge_truths(&sheet->table, column, &draft->remarks);
        return TYPE_CATEGORY;
    }
    if (find_dates(draft, column, &census))
        return TYPE_DATE;
    if (find_amounts(draft, column, &census, draft->asked[column] == ASKED_NUMBERS))
        return TYPE_AMOUNT;
    if (holds_codes(sheet, column, &census) && !must_be_numbers(draft, column))
        return decide_categories(draft, column, TYPE_CODE);
    bool numbers_only =
        draft->labelled.roles[column] == ROLE_INPUT && must_be_numbers(draft, column);
    if (!numbers_only && (sheet->reader->declared[column] == DECLARED_STRING ||
                          holds_categories(&census, sheet_numbers(sheet, column), words)))
        return decide_categories(draft, column, TYPE_CATEGORY);
    if (words > 0)
        sheet_refuse_words(sheet, column);
    format->type = CELLS_NUMBERS;
    return TYPE_NUMBER;
}

/* Whether a column has one number, which is not 0, and is otherwise missing. */
static bool holds_ticks(const Table *table, int column)
{
    double tick = NAN;
    bool lacking = false;
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        tick = isnan(tick) ? value : tick;
        lacking |= isnan(value);
        if (!isnan(value) && (value != tick || value == 0))
            return false;
    }
    return lacking && isfinite(tick);
}

static bool holds_date_numbers(const Table *table, int column)
{
    double days;
    for (int r = 0; r < table->rows; r++) {
        double value = table_row(table, r)[column];
        if (!isnan(value) && !date_of_number(value, &days))
            return false;
    }
    return true;
}

static ColumnType decide_numbers(Draft *draft, int column)
{
    Table *table = &draft->sheet.table;
    if (table->formats[column].type == CELLS_DATES)
        return TYPE_DATE;
    if (!may_be_flag(draft, column) || holds_names(draft, column) ||
        sheet_numbers(&draft->sheet, column) == 0)
        return TYPE_NUMBER;
    bool ticks = holds_ticks(table, column);
    if (!ticks && !holds_date_numbers(table, column))
        return TYPE_NUMBER;
    table->formats[column].type = ticks ? CELLS_TICKS : CELLS_DATES;
    for (int r = 0; r < table->rows; r++) {
        double *cell = &table_row(table, r)[column];
        if (ticks)
            *cell = !isnan(*cell);
        else
            date_of_number(*cell, cell);
    }
    return ticks ? TYPE_FLAG : TYPE_DATE;
}

static ColumnType decide_known(Draft *draft, int column)
{
    const ColumnFormat *format = draft->known[column];
    draft->sheet.table.formats[column] = *format;
    if (format_has_categories(format))
        return decide_categories(draft, column, TYPE_CATEGORY);
    if (format->type == CELLS_NUMBERS)
        return affix_is_empty(&format->affix) ? TYPE_NUMBER : TYPE_AMOUNT;
    return format->type == CELLS_DATES ? TYPE_DATE : TYPE_FLAG;
}

/* How to read a column at first: as text, unless it plainly holds numbers or dates. */
static CellType first_reading(Draft *draft, int column)
{
    Sheet *sheet = &draft->sheet;
    const Counts *counts = &sheet->counts[column];
    Declared declared = sheet->reader->declared[column];
    int numbers = sheet_numbers(sheet, column);
    if (draft->asked[column] == ASKED_FORMAT && draft->known[column]->type != CELLS_NUMBERS)
        return draft->known[column]->type == CELLS_LITERALS ? CELLS_LITERALS : CELLS_CATEGORIES;
    if (draft->asked[column] == ASKED_FORMAT)
        return counts->words > 0 ? CELLS_CATEGORIES : CELLS_NUMBERS;
    if (draft->asked[column] == ASKED_CATEGORIES ||
        (declared == DECLARED_NOMINAL && !draft->asked[column]))
        return CELLS_LITERALS;
    if (draft->types[column] == TYPE_GROUP || declared == DECLARED_STRING)
        return CELLS_CATEGORIES;
    if (counts->dates > 0 && counts->dates + counts->missing + counts->fillers == sheet->rows &&
        !draft->asked[column] && !holds_names(draft, column))
        return CELLS_DATES;
    bool may_be_text = !must_be_numbers(draft, column);
    /* A double has too few digits to tell long identifiers apart. */
    if (may_be_text && holds_names(draft, column) && sheet->table.cells[column] > 1e15)
        return CELLS_CATEGORIES;
    if (counts->words == 0)
        return may_be_text &&
                       (numbers > 0 ? counts->padded > 0 : counts->missing < sheet->table.rows)
                   ? CELLS_CATEGORIES
                   : CELLS_NUMBERS;
    /* So few words are a mistake whatever they are, and need no second pass to show it. */
    if (counts->words <= numbers / 20 && counts->padded == 0 && !holds_names(draft, column))
        sheet_refuse_words(sheet, column);
    return CELLS_CATEGORIES;
}

/* A model keeps the order that another column lent, as new rows may not show it again. */
static void share_date_orders(Sheet *sheet)
{
    Table *table = &sheet->table;
    DateOrder *orders = sheet->reader->orders;
    date_orders_share(orders, table->columns);
    for (int c = 0; c < table->columns; c++) {
        ColumnFormat *format = &table->formats[c];
        bool lent = format->type == CELLS_DATES && !format->order && orders[c];
        DateSurvey survey = {0};
        for (int k = 0; lent && k < table->categories[c].count && survey.ordered == 0; k++)
            date_survey(&survey, text_field(table->categories[c].texts[k]));
        if (survey.ordered > 0)
            format->order = orders[c];
    }
}

void column_types_decide(Draft *draft)
{
    Sheet *sheet = &draft->sheet;
    Table *table = &sheet->table;
    sheet->reader->advice = "; -F reads a column as categories, and -X leaves it out";
    for (int c = 0; c < table->columns; c++) {
        if (draft->types[c] != TYPE_EXCLUDED)
            table->formats[c].type = first_reading(draft, c);
        else
            words_free(&table->categories[c]);
    }
    sheet_spell_out(sheet);
    for (int c = 0; c < table->columns; c++) {
        if (draft->types[c] == TYPE_EXCLUDED)
            continue;
        ColumnType type = draft->asked[c] == ASKED_FORMAT             ? decide_known(draft, c)
                          : format_has_categories(&table->formats[c]) ? decide_texts(draft, c)
                                                                      : decide_numbers(draft, c);
        draft->types[c] = draft->types[c] == TYPE_GROUP ? TYPE_GROUP : type;
    }
    share_date_orders(sheet);
    sheet_evaluate(sheet);
}
