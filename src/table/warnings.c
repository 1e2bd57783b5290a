#include "table/warnings.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"
#include "table/columns.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    MANY_CLASSES = 12,
    SPELLER_LIMIT = 4,    /* columns that are tried together */
    CANDIDATE_LIMIT = 20, /* columns that are tried with others */
    COMBINATION_LIMIT = 1 << 12,
    FEWEST_SUBJECTS = 5
};

/* Whether the categories of these columns tell every row's class, each for several rows. */
static bool spell_target(const LabelledTable *labelled, const int32_t *columns, int count)
{
    const Table *table = &labelled->table;
    double size = 1;
    for (int i = 0; i < count; i++)
        size *= table->categories[columns[i]].count + 1;
    if (count > 1 && size > COMBINATION_LIMIT)
        return false;
    int32_t *class_of = NEW(int32_t, size);
    int combinations = 0, r = 0;
    for (; r < labelled->own_rows; r++) {
        int key = 0;
        for (int i = 0; i < count; i++) {
            double cell = table_row(table, r)[columns[i]];
            key =
                key * (table->categories[columns[i]].count + 1) + (isnan(cell) ? 0 : (int)cell + 1);
        }
        if (class_of[key] && class_of[key] != labelled->labels[r] + 1)
            break;
        combinations += !class_of[key];
        class_of[key] = labelled->labels[r] + 1;
    }
    free(class_of);
    return r == labelled->own_rows && 3 * combinations <= r && r - combinations >= 10;
}

/* Try every way to complete a choice of columns from the candidates. */
static bool find_spellers(const LabelledTable *labelled, const int32_t *candidates, int count,
                          int32_t *chosen, int have, int want)
{
    if (have == want)
        return spell_target(labelled, chosen, want);
    for (int i = 0; i < count; i++) {
        chosen[have] = candidates[i];
        if (find_spellers(labelled, candidates + i + 1, count - i - 1, chosen, have + 1, want))
            return true;
    }
    return false;
}

static void advise_grouping(LabelledTable *labelled, int32_t column, const char *separator,
                            int subjects)
{
    Bytes option = {0};
    columns_spell(&option, &labelled->table.names, &column, 1);
    if (*separator)
        bytes_printf(&option, strchr("_-.:/", *separator) ? ":%s" : ":'%s'", separator);
    note(&labelled->comments,
         "warning: %s suggests repeated measurements of %d subjects, which flatter a test that "
         "splits them: keep each on one side with -G %s",
         labelled->table.names.texts[column], subjects, option.data);
    bytes_free(&option);
}

static void advise_exclusion(LabelledTable *labelled, const int32_t *columns, int count,
                             const char *cause)
{
    Bytes names = {0}, option = {0};
    for (int i = 0; i < count; i++)
        bytes_printf(&names, "%s%s", i > 0 ? ", " : "", labelled->table.names.texts[columns[i]]);
    columns_spell(&option, &labelled->table.names, columns, count);
    note(&labelled->comments, "warning: %s %s: leave %s out with -X %s", names.data, cause,
         count > 1 ? "them" : "it", option.data);
    bytes_free(&names);
    bytes_free(&option);
}

static void check_spellers(LabelledTable *labelled, const int32_t *inputs, int input_count)
{
    int32_t *candidates = NEW(int32_t, input_count), chosen[SPELLER_LIMIT];
    int count = 0;
    for (int i = 0; i < input_count; i++)
        if (labelled->table.categories[inputs[i]].count > 1)
            candidates[count++] = inputs[i];
    for (int want = 1; want <= SPELLER_LIMIT && want < input_count; want++) {
        if (!find_spellers(labelled, candidates, want > 1 ? MIN(count, CANDIDATE_LIMIT) : count,
                           chosen, 0, want))
            continue;
        int categories = labelled->table.categories[chosen[0]].count;
        if (want == 1 && !labelled->groups && categories >= 3 * labelled->classes.count)
            advise_grouping(labelled, chosen[0], "", categories);
        else
            advise_exclusion(labelled, chosen, want,
                             want > 1 ? "together spell the target" : "spells the target");
        break;
    }
    free(candidates);
}

/* How many different texts stand before the separator, if all have it; else 0. */
static int count_prefixes(const Words *texts, const char *separator)
{
    Words prefixes = {0};
    int k = 0;
    for (; k < texts->count && 2 * prefixes.count <= texts->count; k++) {
        const char *end = strstr(texts->texts[k], separator);
        if (!end)
            break;
        words_add(&prefixes, texts->texts[k], (size_t)(end - texts->texts[k]));
    }
    int count = k == texts->count && 2 * prefixes.count <= k ? prefixes.count : 0;
    words_free(&prefixes);
    return count;
}

static void check_identifier(LabelledTable *labelled, int column)
{
    static const char *const separators[] = {"_", "-", ".", ":", "/", " ", "#"};
    for (int i = 0; i < LENGTH(separators); i++) {
        int subjects = count_prefixes(&labelled->table.categories[column], separators[i]);
        if (subjects >= FEWEST_SUBJECTS) {
            advise_grouping(labelled, column, separators[i], subjects);
            return;
        }
    }
}

static bool names_subjects(const char *name)
{
    static const char *const starts[] = {"subject", "patient", "participant"};
    for (int i = 0; i < LENGTH(starts); i++)
        if (strcasecmp(name, starts[i]) == 0)
            return true;
    return name_is_identifier(name);
}

static bool counts_rows(const LabelledTable *labelled, int column)
{
    const Table *table = &labelled->table;
    int steps = 0;
    for (int r = 1; r < labelled->own_rows; r++, steps++)
        if (table_row(table, r)[column] - table_row(table, r - 1)[column] !=
            labelled->row_numbers[r] - labelled->row_numbers[r - 1])
            return false;
    return steps >= 20 && table->categories[column].count == 0;
}

static void check_input(LabelledTable *labelled, int32_t column, int input_count)
{
    const Table *table = &labelled->table;
    if (input_count > 1 && counts_rows(labelled, column)) {
        advise_exclusion(labelled, &column, 1, "numbers the rows, whose order may tell the target");
    } else if (!labelled->groups && names_subjects(table->names.texts[column])) {
        int subjects = table_distinct(table, column);
        if (subjects >= FEWEST_SUBJECTS && subjects < labelled->own_rows)
            advise_grouping(labelled, column, "", subjects);
    }
}

/* Totals at the end have been dropped; among the rows, the word may be a true category. */
static void check_subtotals(LabelledTable *labelled, int column)
{
    static const char *const labels[] = {"subtotal", "total"};
    const Words *categories = &labelled->table.categories[column];
    for (int i = 0; i < LENGTH(labels); i++) {
        int k = words_find_any_case(categories, labels[i], strlen(labels[i]));
        if (k < 0)
            continue;
        int32_t *counts = table_tally(&labelled->table, column);
        if (counts[k] > 0 && 4 * counts[k] < labelled->rows)
            note(&labelled->comments,
                 "warning: rows with \"%s\" in %s are learned like the rest: "
                 "delete them if they are sums",
                 categories->texts[k], labelled->table.names.texts[column]);
        free(counts);
    }
}

/* A text without its punctuation and its accented Latin letters, however those are composed. */
static void skeleton(const char *text, Bytes *bones)
{
    bytes_resize(bones, 0);
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c == 0xcc && bones->size > 0)
            bytes_resize(bones, bones->size - 1);
        if ((c == 0xcc || (c >= 0xc3 && c <= 0xc5)) && text[1])
            text++;
        else if (!strchr(" .,;:!'\"_", c))
            bytes_append(bones, text, 1);
    }
}

/* Warn of the first rare category that has the skeleton of a common one. */
static void check_spelling(LabelledTable *labelled, int column)
{
    const Words *categories = &labelled->table.categories[column];
    int32_t *counts = NULL, *first = NEW(int32_t, categories->count);
    Words skeletons = {0};
    Bytes bones = {0};
    for (int k = 0; k < categories->count; k++) {
        skeleton(categories->texts[k], &bones);
        int known = skeletons.count, same = words_add(&skeletons, bones.data, bones.size);
        if (same == known) {
            first[same] = k;
            continue;
        }
        counts = counts ? counts : table_tally(&labelled->table, column);
        int rare = counts[k] < counts[first[same]] ? k : first[same],
            usual = k + first[same] - rare;
        if (counts[rare] > 0 && 5 * counts[rare] <= counts[usual]) {
            note(&labelled->comments,
                 "warning: in %s, \"%s\" may be a misspelling of \"%s\", and counts apart from it",
                 labelled->table.names.texts[column], categories->texts[rare],
                 categories->texts[usual]);
            break;
        }
    }
    words_free(&skeletons);
    bytes_free(&bones);
    free(counts);
    free(first);
}

static void check_classes(LabelledTable *labelled)
{
    int count;
    int32_t *targets = role_columns(labelled->roles, labelled->table.columns, ROLE_TARGET, &count);
    if (count == 1 && labelled->table.categories[targets[0]].count == 0 &&
        labelled->classes.count > MANY_CLASSES)
        note(&labelled->comments,
             "warning: the %d classes of %s look like a quantity: learn it as one with tabback -R",
             labelled->classes.count, labelled->table.names.texts[targets[0]]);
    free(targets);
}

void advise(LabelledTable *labelled, const Reason *reasons)
{
    int count;
    int32_t *inputs = role_columns(labelled->roles, labelled->table.columns, ROLE_INPUT, &count);
    if (labelled->labels) {
        check_spellers(labelled, inputs, count);
        check_classes(labelled);
    }
    for (int i = 0; i < count; i++)
        check_input(labelled, inputs[i], count);
    for (int c = 0; c < labelled->table.columns; c++) {
        if (reasons[c] == IDENTIFIER && !labelled->groups)
            check_identifier(labelled, c);
        if (labelled->roles[c] != ROLE_UNUSED && labelled->table.categories[c].count > 1)
            check_spelling(labelled, c);
        check_subtotals(labelled, c);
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
