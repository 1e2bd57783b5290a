#include "table/group.h"

#include "base/doubles.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/note.h"
#include "table/columns.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_ROWS = 2000, ABREAST = 4 };

Grouping grouping_parse(const Reader *reader, const char *option)
{
    Grouping grouping = {.column = column_find(reader, option, strlen(option))};
    for (const char *colon = option; grouping.column < 0 && (colon = strchr(colon, ':')); colon++)
        grouping = (Grouping){column_find(reader, option, (size_t)(colon - option)),
                              colon[1] ? colon + 1 : NULL, 0};
    if (grouping.column < 0)
        column_refuse(reader, 'G', option, strcspn(option, ":"));
    return grouping;
}

size_t grouping_key_size(Grouping grouping, const char *text)
{
    const char *end = grouping.separator ? strstr(text, grouping.separator) : NULL;
    for (int i = 0; end && i < grouping.skipped; i++)
        end = strstr(end + 1, grouping.separator);
    return end ? (size_t)(end - text) : strlen(text);
}

/* For each row, the first of its subject. A row that names none stands alone. */
static int32_t *first_of_subject(const Table *table, Grouping grouping)
{
    uint64_t *keys = NEW(uint64_t, table->rows);
    for (int r = 0; r < table->rows; r++) {
        double cell = table_row(table, r)[grouping.column];
        if (isnan(cell)) {
            keys[r] = hash_cell(HASH_START, r);
        } else if (grouping.separator && table->categories[grouping.column].count > 0) {
            const char *text = table->categories[grouping.column].texts[(int)cell];
            keys[r] = hash_cell(hash_bytes(HASH_START, text, grouping_key_size(grouping, text)), 0);
        } else {
            keys[r] = hash_cell(0, cell);
        }
    }
    int32_t *first = first_with_key(keys, table->rows);
    free(keys);
    return first;
}

static int32_t *first_equal_row(const Table *table, const int32_t *inputs, int count)
{
    uint64_t *keys = NEW(uint64_t, table->rows);
    /* Several rows at a time, so that no hash waits for its last step. */
    int part = DIVIDE_UP(table->rows, ABREAST);
    for (int r = 0; r < part; r++) {
        const double *cells[ABREAST];
        uint64_t hashes[ABREAST] = {0};
        for (int k = 0; k < ABREAST; k++)
            cells[k] = table_row(table, MIN(r + k * part, table->rows - 1));
        for (int i = 0; i < count; i++)
#pragma GCC unroll ABREAST
            for (int k = 0; k < ABREAST; k++)
                hashes[k] = hash_cell(hashes[k], cells[k][inputs[i]]);
        for (int k = 0; k < ABREAST; k++)
            keys[MIN(r + k * part, table->rows - 1)] = hashes[k];
    }
    int32_t *first = first_with_key(keys, table->rows);
    free(keys);
    return first;
}

/* The chance that two of these first rows agree in a column, if neither lacks it. */
static double chance_to_agree(const Table *table, int rows, int column)
{
    double values[SAMPLE_ROWS], pairs = 0;
    int count = 0;
    for (int i = 0; i < MIN(rows, SAMPLE_ROWS); i++) {
        values[count] = table_row(table, sample_row(i, rows))[column];
        count += !isnan(values[count]);
    }
    doubles_sort(values, count);
    for (int i = 1, run = 0; i < count; i++) {
        run = values[i] == values[i - 1] ? run + 1 : 0;
        pairs += run;
    }
    return count < 2 ? 1 : pairs / (count * (count - 1.0) / 2);
}

/*
 * Whether so many pairs of equal rows are to be expected: the rows fill much of the space that
 * their values span, or independent columns would give half as many, or one column of categories
 * decides all others.
 */
static bool equal_by_chance(const Table *table, int rows, const int32_t *inputs, int count,
                            double pairs, int distinct)
{
    double chance = 1, enough = MIN(0.25 / distinct, pairs / rows / (rows - 1));
    bool categories = true, decided = false;
    for (int i = 0; i < count; i++) {
        chance *= chance >= enough ? chance_to_agree(table, rows, inputs[i]) : 1;
        categories &= table->categories[inputs[i]].count > 0;
    }
    for (int i = 0; categories && i < count; i++)
        decided |= table->categories[inputs[i]].count >= distinct &&
                   table_distinct(table, rows, inputs[i]) >= distinct;
    return chance >= enough || decided;
}

/* For each row, the first of which it is a copy; NULL if there are no copies. */
static int32_t *first_copy(const Draft *draft)
{
    const Table *table = &draft->sheet.table;
    int count = 0, rows = draft->labelled.rows, distinct = 0, copies = 0;
    int32_t *inputs = NEW(int32_t, table->columns);
    for (int c = 0; c < table->columns; c++)
        if (is_input(draft, c) && !draft->serial[c])
            inputs[count++] = c;
    int32_t *first = first_equal_row(table, inputs, count), *sizes = NEW(int32_t, table->rows);
    double pairs = 0;
    for (int r = 0; r < rows; r++) {
        distinct += first[r] == r;
        pairs += sizes[first[r]]++;
    }
    /* A row that is so much commoner than the rest is a usual case, such as all zeros. */
    int usual = MAX(MAX(20, rows / 20), 2 * (rows / MAX(distinct, 1)));
    for (int r = 0; r < table->rows; r++) {
        first[r] = sizes[first[r]] > usual ? r : first[r];
        copies += first[r] != r;
    }
    if (copies == 0 || equal_by_chance(table, rows, inputs, count, MAX(pairs, 1), distinct)) {
        free(first);
        first = NULL;
    }
    free(sizes);
    free(inputs);
    return first;
}

/* A forest in which each row points to an earlier one of its group, or to itself. */
static int root_of(int32_t *parents, int row)
{
    while (parents[row] != row)
        row = parents[row] = parents[parents[row]];
    return row;
}

static int count_roots(const int32_t *parents, int rows)
{
    int count = 0;
    for (int r = 0; r < rows; r++)
        count += parents[r] == r;
    return count;
}

static int largest_group(int32_t *parents, int rows)
{
    int32_t *sizes = NEW(int32_t, rows), most = 0;
    for (int r = 0; r < rows; r++) {
        int size = ++sizes[root_of(parents, r)];
        most = MAX(most, size);
    }
    free(sizes);
    return most;
}

/* Join the subjects that copied training rows link, or return NULL if that would chain many. */
static int32_t *join_subjects(const Draft *draft, int32_t *subjects, const int32_t *copies)
{
    const LabelledTable *labelled = &draft->labelled;
    int rows = draft->sheet.table.rows, own = labelled->own_rows;
    int32_t *parents = NEW(int32_t, rows);
    COPY(parents, subjects, rows);
    for (int r = 0; r < rows; r++) {
        int a = root_of(parents, r), b = root_of(parents, copies[r]);
        if (r < labelled->rows || MAX(a, b) >= labelled->rows)
            parents[MAX(a, b)] = MIN(a, b);
    }
    if (largest_group(parents, own) <= MAX(largest_group(subjects, own), own / 4))
        return parents;
    free(parents);
    return NULL;
}

static void check_given_groups(const Draft *draft, int count)
{
    const Table *table = &draft->sheet.table;
    const char *name = table->names.texts[draft->grouping.column];
    if (count == draft->labelled.own_rows)
        fail("%s: -G: every group of %s is one row, so none is kept together: name the text that "
             "ends the shared part, as in -G COL:_",
             table->name, name);
    if (count == 1)
        fail("%s: -G: all rows are in one group of %s, so they cannot be split", table->name, name);
}

/* Whether the subjects are just the classes, so that none could be both learned and tested. */
static bool are_classes(const LabelledTable *labelled, const int32_t *subjects, int count)
{
    if (!labelled->labels || count > labelled->classes.count)
        return false;
    for (int r = 0; r < labelled->own_rows; r++)
        if (labelled->labels[r] != labelled->labels[subjects[r]])
            return false;
    return true;
}

static int32_t *find_subjects(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    Grouping *grouping = &draft->grouping;
    int32_t *subjects = first_of_subject(table, *grouping);
    int count = count_roots(subjects, draft->labelled.own_rows);
    if (draft->options->group) {
        check_given_groups(draft, count);
    } else if (count < 2 || count == draft->labelled.own_rows ||
               are_classes(&draft->labelled, subjects, count)) {
        grouping->column = -1;
        free(subjects);
        return NULL;
    } else {
        note(&draft->remarks,
             "groups: the rows of each of %d subjects stay together, by %s%s; -G 0 splits by row",
             count, grouping->separator ? "the start of " : "",
             table->names.texts[grouping->column]);
    }
    return subjects;
}

static void number_groups(Draft *draft, const int32_t *parents)
{
    LabelledTable *labelled = &draft->labelled;
    int32_t *groups = NEW(int32_t, draft->sheet.table.rows);
    int count = 0, shared = 0, trained = count_roots(parents, labelled->rows);
    for (int r = 0; r < draft->sheet.table.rows; r++) {
        groups[r] = parents[r] == r ? count++ : groups[parents[r]];
        shared += r >= labelled->rows && groups[r] < trained;
    }
    if (shared > 0)
        note(&draft->remarks,
             "warning: %d of the %d test rows are copies of training rows or share their subject, "
             "which may flatter the score",
             shared, labelled->test_rows);
    if (trained < labelled->rows) {
        labelled->groups = groups;
        labelled->own_groups = count_roots(parents, labelled->own_rows);
    } else {
        free(groups);
    }
}

void groups_find(Draft *draft)
{
    if (draft->by_row)
        return;
    const LabelledTable *labelled = &draft->labelled;
    int32_t *subjects = draft->grouping.column >= 0 ? find_subjects(draft) : NULL;
    int32_t *copies = first_copy(draft);
    int32_t *joined = subjects && copies ? join_subjects(draft, subjects, copies) : NULL;
    const int32_t *both = subjects ? joined : copies;
    bool usable = both && count_roots(both, labelled->own_rows) >= 2;
    int count = usable ? labelled->rows - count_roots(copies, labelled->rows) : 0;
    if (count > 0)
        note(&draft->remarks,
             "groups: %d row%s the inputs of an earlier one, and copies stay together; -G 0 splits "
             "by row",
             count, count == 1 ? " repeats" : "s repeat");
    if (usable || subjects)
        number_groups(draft, usable ? both : subjects);
    FREE_ALL(subjects, copies, joined);
}
