#include "table/warnings.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"
#include "table/columns.h"
#include "table/draft.h"
#include "table/spellings.h"
#include "table/target.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    SPELLER_LIMIT = 4,    /* columns that are tried together */
    CANDIDATE_LIMIT = 20, /* columns that are tried with others */
    GLANCE_ROWS = 100
};

/* A combination of values and its class. It is empty unless it is of the latest attempt. */
typedef struct {
    uint64_t key;
    int32_t label, attempt;
} Slot;

/* A search for columns that spell the target. */
typedef struct {
    const Draft *draft;
    int32_t chosen[SPELLER_LIMIT];
    int attempt;
    Slot *slots;
    size_t slot_count;
} Search;

static Slot *find_slot(const Search *search, uint64_t key)
{
    size_t at = (key >> 32) % search->slot_count;
    while (search->slots[at].attempt == search->attempt && search->slots[at].key != key)
        at = (at + 1) % search->slot_count;
    return &search->slots[at];
}

/* Whether the values of the chosen columns tell every row's class, each for several rows. */
static bool spell_target(Search *search, int count)
{
    const LabelledTable *labelled = &search->draft->labelled;
    int rows = labelled->own_rows, combinations = 0, lacking = 0;
    /* Many values for each class are a fine input, and no copy of the target. */
    int most = MIN(rows / 3, (count > 1 ? 2 : 3) * labelled->classes.count - 1);
    search->attempt++;
    for (int i = 0; i < rows; i++) {
        int r = sample_row(i, rows);
        uint64_t key = 0;
        for (int k = 0; k < count; k++)
            key = hash_cell(key, table_row(&search->draft->sheet.table, r)[search->chosen[k]]);
        Slot *slot = find_slot(search, key);
        /* A copy may lack some values. */
        bool missing = isnan(table_row(&search->draft->sheet.table, r)[search->chosen[0]]);
        if (count == 1 && missing && slot->attempt == search->attempt && ++lacking < rows / 4)
            continue;
        if (slot->attempt == search->attempt ? slot->label != labelled->labels[r]
                                             : ++combinations > most)
            return false;
        *slot = (Slot){key, labelled->labels[r], search->attempt};
    }
    return rows - combinations >= 10;
}

/* Try every way to complete a choice of columns from the candidates. */
static bool find_spellers(Search *search, const int32_t *candidates, int count, int have, int want)
{
    if (have == want)
        return spell_target(search, want);
    for (int i = 0; i < count; i++) {
        search->chosen[have] = candidates[i];
        if (find_spellers(search, candidates + i + 1, count - i - 1, have + 1, want))
            return true;
    }
    return false;
}

static void advise_exclusion(Draft *draft, const int32_t *columns, int count, const char *cause)
{
    const Words *all = &draft->sheet.table.names;
    Bytes names = {0}, option = {0};
    for (int i = 0; i < count; i++)
        bytes_printf(&names, "%s%s", i > 0 ? ", " : "", all->texts[columns[i]]);
    columns_spell(&option, all, columns, count);
    note(&draft->labelled.comments, "warning: %s %s: leave %s out with -X %s", names.data, cause,
         count > 1 ? "them" : "it", option.data);
    bytes_free(&names);
    bytes_free(&option);
}

/* Going by a glance at some rows, which keeps wide tables quick. */
static bool has_few_values(const Draft *draft, int column)
{
    uint64_t seen[FEW + 1];
    int count = 0, rows = draft->labelled.own_rows;
    for (int i = 0; i < MIN(rows, GLANCE_ROWS) && count <= FEW; i++) {
        seen[count] = hash_cell(0, table_row(&draft->sheet.table, sample_row(i, rows))[column]);
        int k = 0;
        while (seen[k] != seen[count])
            k++;
        count += k == count;
    }
    return count <= FEW;
}

static void check_spellers(Draft *draft, const int32_t *inputs, int input_count)
{
    Search search = {draft, .slot_count = 8 * (size_t)draft->labelled.classes.count};
    search.slots = NEW(Slot, search.slot_count);
    int32_t candidates[CANDIDATE_LIMIT];
    int count = 0;
    for (int i = 0; i < input_count; i++)
        if (find_spellers(&search, &inputs[i], 1, 0, 1))
            advise_exclusion(draft, &inputs[i], 1, "spells the target");
        else if (count < CANDIDATE_LIMIT && has_few_values(draft, inputs[i]))
            candidates[count++] = inputs[i];
    for (int want = 2; want <= SPELLER_LIMIT && want < input_count; want++) {
        if (find_spellers(&search, candidates, count, 0, want)) {
            advise_exclusion(draft, search.chosen, want, "together spell the target");
            break;
        }
    }
    free(search.slots);
}

/* Whether an input and a numeric target lie on a line, but for rounding. */
static bool copies_target(const Draft *draft, int column)
{
    int rows = draft->labelled.own_rows, count = 0;
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (int i = 0; i < rows && (count < GLANCE_ROWS || xy * xy >= 0.99 * xx * yy); i++) {
        int r = sample_row(i, rows);
        double x = table_row(&draft->sheet.table, r)[column], y = target_value(draft, r);
        if (!isfinite(x))
            continue;
        double dx = x - mean_x, dy = y - mean_y;
        mean_x += dx / ++count;
        mean_y += dy / count;
        xx += dx * (x - mean_x);
        xy += dx * (y - mean_y);
        yy += dy * (y - mean_y);
    }
    return count >= 20 && xy * xy > 0.99999 * xx * yy;
}

static bool counts_rows(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    const int32_t *numbers = draft->labelled.row_numbers;
    if (draft->types[column] != TYPE_NUMBER || draft->asked[column] ||
        table->cells[column] > numbers[0])
        return false;
    for (int r = 1; r < draft->labelled.own_rows; r++)
        if (table_row(table, r)[column] - table_row(table, r - 1)[column] !=
            numbers[r] - numbers[r - 1])
            return false;
    return draft->labelled.own_rows > 20;
}

/* Totals at the end have been dropped; among the rows, the word may be a true category. */
static void check_subtotals(Draft *draft, int column)
{
    static const char *const labels[] = {"subtotal", "total"};
    const Table *table = &draft->sheet.table;
    const Words *categories = &table->categories[column];
    for (int i = 0; i < LENGTH(labels); i++) {
        int k = words_find_any_case(categories, labels[i], strlen(labels[i]));
        if (k < 0)
            continue;
        int32_t *counts = table_tally(table, column);
        if (counts[k] > 0 && 4 * counts[k] < table->rows)
            note(&draft->labelled.comments,
                 "warning: rows with \"%s\" in %s are learned like the rest: "
                 "delete them if they are sums",
                 categories->texts[k], table->names.texts[column]);
        free(counts);
    }
}

void warnings_find(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    int32_t *inputs = NEW(int32_t, table->columns);
    int count = 0;
    for (int c = 0; c < table->columns; c++)
        if (is_input(draft, c))
            inputs[count++] = c;
    if (draft->labelled.labels && count > 1)
        check_spellers(draft, inputs, count);
    for (int i = 0; i < count && count > 1; i++) {
        if (counts_rows(draft, inputs[i]))
            advise_exclusion(draft, &inputs[i], 1,
                             "numbers the rows, whose order may tell the target");
        else if (!draft->labelled.labels && copies_target(draft, inputs[i]))
            advise_exclusion(draft, &inputs[i], 1, "spells the target");
    }
    for (int c = 0; c < table->columns; c++) {
        if (draft->labelled.roles[c] != ROLE_UNUSED && table->categories[c].count > 1)
            spellings_check(table, c, &draft->labelled.comments);
        check_subtotals(draft, c);
    }
    free(inputs);
}

void warnings_echo(const Bytes *comments)
{
    static const char start[] = "# warning: ";
    if (comments->size == 0 || isatty(STDOUT_FILENO))
        return;
    for (const char *line = comments->data; *line; line += *line == '\n') {
        size_t size = strcspn(line, "\n");
        if (strncmp(line, start, strlen(start)) == 0)
            notice("%.*s", (int)size - 2, line + 2);
        line += size;
    }
}
