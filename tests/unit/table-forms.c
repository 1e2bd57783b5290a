/* A seeded property: a random table, written in a random form, reads back as it was. */
#include "base/fail.h"
#include "base/memory.h"
#include "base/rng.h"
#include "table/sheet.h"
#include "tests/check.h"

#include <string.h>
#include <unistd.h>

enum { TRIALS = 3000, COLUMNS = 9 };

typedef enum { WHOLE, DECIMAL, WORDY } Content;

typedef struct {
    Rng rng;
    int rows, columns;
    Content contents[COLUMNS];
    const char *separator, *line_end, *missing;
    bool comma, grouped, quoted, marked, headed, titled, units, totals, trailing, sparse;
} Form;

static const char *const words[] = {"red", "dark blue", "a,b", "x;y", "say \"hi\"", "two\nlines"};
static int trial;

static const char *pick(Rng *rng, const char *const *choices, int count)
{
    return choices[rng_below(rng, count)];
}

static Form random_form(Rng rng)
{
    static const char *const separators[] = {",", ";", "\t", " ", "   ", ", "};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const char *const missing_texts[] = {"?", "NA", "n/a", "NaN", ""};
    Form form = {.rng = rng_branch(rng, 1)};
    form.rows = 8 + rng_below(&rng, 40);
    form.columns = 3 + rng_below(&rng, COLUMNS - 2);
    for (int c = 0; c < form.columns; c++)
        form.contents[c] = c == 1 || c == 2 ? DECIMAL : (Content)rng_below(&rng, 3);
    form.separator = pick(&rng, separators, LENGTH(separators));
    form.line_end = pick(&rng, line_ends, LENGTH(line_ends));
    bool blanks = *form.separator == ' ';
    form.missing = pick(&rng, missing_texts, LENGTH(missing_texts) - blanks);
    bool *switches[] = {&form.comma,  &form.grouped, &form.quoted, &form.marked,   &form.headed,
                        &form.titled, &form.units,   &form.totals, &form.trailing, &form.sparse};
    for (int i = 0; i < LENGTH(switches); i++)
        *switches[i] = rng_below(&rng, 3) == 0;
    form.headed = !form.headed;
    form.units &= form.headed;
    form.totals &= !blanks;
    form.trailing &= form.headed;
    return form;
}

/* A number, the place of a word, or NaN. No row is all missing, as that is an empty row. */
static double cell_at(const Form *form, int row, int column)
{
    Rng rng = rng_branch(rng_branch(form->rng, (uint64_t)row), (uint64_t)column);
    if (column != 1 && row > 0 && row < form->rows - 2 && rng_below(&rng, 12) == 0)
        return NAN;
    if (form->contents[column] == WORDY)
        return row % (form->rows - 2) < 2 ? 0 : rng_below(&rng, LENGTH(words));
    int number = rng_below(&rng, 400000) - 100000;
    return form->contents[column] == WHOLE ? number : number / 100.0;
}

static void put_field(const Form *form, int column, const char *field, Bytes *text)
{
    bool quoted = form->quoted || strpbrk(field, "\"\n") || strchr(field, *form->separator);
    bytes_printf(text, "%s%s", column > 0 ? form->separator : "", quoted ? "\"" : "");
    for (; *field; field++)
        bytes_printf(text, *field == '"' ? "\"%c" : "%c", *field);
    bytes_puts(text, quoted ? "\"" : "");
    if (column == form->columns - 1)
        bytes_printf(text, "%s%s", form->trailing ? form->separator : "", form->line_end);
}

static void put_number(const Form *form, int column, double value, Bytes *text)
{
    char plain[32], field[40], *to = field;
    snprintf(plain, sizeof plain, form->contents[column] == WHOLE ? "%.0f" : "%.2f", value);
    size_t whole = strcspn(plain, ".");
    for (size_t i = 0; plain[i]; i++) {
        if (form->grouped && i > 0 && plain[i - 1] != '-' && i < whole && (whole - i) % 3 == 0)
            *to++ = form->comma ? '.' : ',';
        *to++ = (char)(plain[i] == '.' && form->comma ? ',' : plain[i]);
    }
    *to = '\0';
    put_field(form, column, field, text);
}

static void put_row(const Form *form, int row, Bytes *text)
{
    for (int c = 0; c < form->columns; c++) {
        double cell = cell_at(form, row, c);
        if (isnan(cell) || form->contents[c] == WORDY)
            put_field(form, c, isnan(cell) ? form->missing : words[(int)cell], text);
        else
            put_number(form, c, cell, text);
    }
    if (form->sparse && row % 3 == 0)
        bytes_printf(text, "%s%s", row % 2 ? form->separator : "", form->line_end);
}

static Bytes written(const Form *form)
{
    static const char *const names[COLUMNS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    Bytes text = {0};
    bytes_puts(&text, form->marked ? "\xef\xbb\xbf" : "");
    if (form->titled)
        bytes_printf(&text, "Measurements%s%s", form->line_end, form->line_end);
    for (int c = 0; form->headed && c < form->columns; c++)
        put_field(form, c, names[c], &text);
    for (int c = 0; form->units && c < form->columns; c++)
        put_field(form, c, "[mm]", &text);
    for (int r = 0; r < form->rows; r++)
        put_row(form, r, &text);
    for (int c = 0; form->totals && c < form->columns; c++)
        put_field(form, c, c == 0 ? "Total" : c == 1 ? "17" : "", &text);
    if (form->marked)
        bytes_resize(&text, text.size - strlen(form->line_end));
    return text;
}

static bool reads_back(const Form *form, const Table *table)
{
    if (table->rows != form->rows || table->columns != form->columns ||
        table->headed != form->headed || (form->headed && strcmp(table->names.texts[0], "a") != 0))
        return false;
    for (int i = 0; i < form->rows * form->columns; i++) {
        int c = i % form->columns;
        double got = table->cells[i], cell = cell_at(form, i / form->columns, c);
        if (isnan(got) != isnan(cell) ||
            (table->categories[c].count > 0) != (form->contents[c] == WORDY))
            return false;
        if (!isnan(cell) &&
            (form->contents[c] == WORDY
                 ? strcmp(table->categories[c].texts[(int)got], words[(int)cell]) != 0
                 : got != cell))
            return false;
    }
    return true;
}

static void name_trial(const char *cause)
{
    printf("# trial %d: %s\n", trial, cause);
}

static void every_form_reads_back(void)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Form form = random_form(rng_seeded((uint64_t)trial));
        Sheet sheet = sheet_read(reader_of_text(written(&form), "table", NULL));
        bool same = reads_back(&form, &sheet.table);
        CHECK(same);
        if (!same)
            name_trial("read otherwise");
        sheet_free(&sheet);
    }
}

static bool same_row(const Reader *a, const Reader *b)
{
    for (int c = 0; c < a->columns; c++)
        if (a->row.fields[c].size != b->row.fields[c].size ||
            memcmp(a->row.fields[c].text, b->row.fields[c].text, a->row.fields[c].size) != 0)
            return false;
    return a->line == b->line;
}

/* The tables are long enough to be cut, wherever chance has it, into several chunks. */
static void a_stream_gives_the_rows_of_the_whole(void)
{
    for (trial = 0; trial < 12; trial++) {
        Form form = random_form(rng_seeded((uint64_t)trial));
        form.rows = 20000;
        Bytes text = written(&form);
        char path[] = "/tmp/brood-table-XXXXXX";
        int file = mkstemp(path), rows = 0;
        CHECK(write(file, text.data, text.size) == (ssize_t)text.size && close(file) == 0);
        Reader *whole = reader_of_text(text, "table", NULL),
               *stream = reader_of_table(path, team_solo(), NULL);
        unlink(path);
        Place places[20] = {0};
        for (; reader_next(whole); rows++) {
            CHECK(reader_next(stream) && same_row(whole, stream));
            places[rows / 1001] = (Place){stream->offset, stream->line};
        }
        CHECK(!reader_next(stream) && rows == form.rows + form.totals);
        for (int i = 0; i < LENGTH(places); i++) {
            Place place = places[i * 7 % LENGTH(places)];
            reader_revisit(whole, place.offset, place.line);
            reader_revisit(stream, place.offset, place.line);
            CHECK(same_row(whole, stream));
        }
        reader_close(whole);
        reader_close(stream);
    }
}

/* Past a thousand categories they are numbered in batches, and here the last batch is not full. */
static void many_categories_keep_their_rows(void)
{
    Bytes text = {0};
    char name[16];
    bytes_puts(&text, "shop,x\n");
    for (int r = 0; r < 9001; r++)
        bytes_printf(&text, r % 5 == 0 ? ",1\n" : r % 2 ? "s%d,1\n" : "\"s%d\",1\n", r * r % 4001);
    Sheet sheet = sheet_read(reader_of_text(text, "table", NULL));
    CHECK(sheet.table.rows == 9001 && sheet.table.categories[0].count > 1500);
    for (int r = 0; r < sheet.table.rows; r++) {
        double cell = table_row(&sheet.table, r)[0];
        int size = snprintf(name, sizeof name, "s%d", r * r % 4001);
        CHECK(r % 5 == 0 ? isnan(cell)
                         : cell == words_find(sheet.table.categories, name, (size_t)size));
    }
    sheet_free(&sheet);
}

int main(void)
{
    fail_handler_set(name_trial);
    RUN(every_form_reads_back);
    RUN(a_stream_gives_the_rows_of_the_whole);
    RUN(many_categories_keep_their_rows);
    return 0;
}
