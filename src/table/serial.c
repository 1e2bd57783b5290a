#include "table/serial.h"

#include "base/memory.h"
#include "base/note.h"
#include "table/names.h"
#include "table/target.h"

#include <math.h>

enum { FEWEST_SERIALS = 16 };

/* How a column runs through the table's own rows. */
typedef struct {
    bool ordered; /* it rises, or falls, in 19 steps of 20 */
    bool dense;   /* most steps are of 1 */
    bool fractional;
    double first, last;
} Run;

static Run run_of(const Draft *draft, int column)
{
    Run run = {.first = NAN, .last = NAN};
    int rises = 0, falls = 0, steps = 0, ones = 0, rows = draft->labelled.own_rows;
    /* Most columns show in a few rows that they have no order. */
    for (int r = 0; r < rows && steps - MAX(rises, falls) <= 4 + steps / 10; r++) {
        double value = table_row(&draft->sheet.table, r)[column];
        if (isnan(value))
            continue;
        steps += !isnan(run.last);
        rises += value > run.last;
        falls += value < run.last;
        ones += fabs(value - run.last) == 1;
        run.fractional |= value != trunc(value);
        run.first = isnan(run.first) ? value : run.first;
        run.last = value;
    }
    run.ordered =
        steps + 1 >= MAX(FEWEST_SERIALS, rows / 2) && MAX(rises, falls) >= steps - steps / 20;
    run.dense = 2 * ones > steps;
    return run;
}

static bool holds_serial_numbers(const Draft *draft, int column, Run run)
{
    const Table *table = &draft->sheet.table;
    int rows = draft->labelled.own_rows;
    bool years = MIN(run.first, run.last) >= 1700 && MAX(run.first, run.last) <= 2030;
    if (years || name_is_year(table->names.texts[column]) || draft->types[column] == TYPE_DATE ||
        draft->asked[column] || run.fractional)
        return false;
    /* A count may slip and repeat a number. In a sorted measurement, ties are to be expected. */
    int repeats = -table_distinct(table, rows, column);
    for (int r = 0; r < rows; r++)
        repeats += !isnan(table_row(table, r)[column]);
    return repeats <= (run.dense ? rows / 20 : 0);
}

/* Whether it gives each row a whole number of its own, in any order and with few left over. */
static bool numbers_rows(const Draft *draft, int column)
{
    const Table *table = &draft->sheet.table;
    int rows = draft->labelled.own_rows;
    if (draft->types[column] != TYPE_NUMBER || draft->asked[column] || rows < FEWEST_SERIALS)
        return false;
    /* Most columns show in a few rows that they do not, and need no sorting. */
    double last = NAN;
    for (int r = 0; r < rows; r++) {
        double value = table_row(table, r)[column];
        if (!(fabs(value - table->cells[column]) < 2.0 * rows) || value != trunc(value) ||
            value == last)
            return false;
        last = value;
    }
    return table_distinct(table, rows, column) == rows;
}

static void find_row_numbers(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    for (int c = 0, inputs = count_inputs(draft); c < table->columns; c++) {
        if (!is_input(draft, c) || !numbers_rows(draft, c))
            continue;
        draft->serial[c] = true;
        if (name_is_numbering(table->names.texts[c]) && --inputs > 0)
            leave_out(draft, c, TYPE_ROW_NUMBER);
    }
}

/* Whether classes change half as often as in shuffled rows, or a number hardly turns back. */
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

static void find_sorted_numbers(Draft *draft)
{
    const Table *table = &draft->sheet.table;
    bool classes = draft->labelled.labels != NULL, timed = false;
    int serials = 0;
    for (int c = 0; c < table->columns; c++) {
        Run run = is_input(draft, c) && draft->types[c] <= TYPE_DATE ? run_of(draft, c) : (Run){0};
        if (!run.ordered)
            continue;
        serials += draft->serial[c] = holds_serial_numbers(draft, c, run);
        timed |= !draft->serial[c] || name_is_time(table->names.texts[c]);
    }
    /* In a time series much rises, and tells no more of the order than the time does. */
    if (serials == 0 || (timed && !classes) || !is_sorted_by_target(draft))
        return;
    bool others = count_inputs(draft) > serials;
    for (int c = 0; c < table->columns; c++) {
        if (others && draft->serial[c])
            leave_out(draft, c, TYPE_SERIAL);
        else if (classes && draft->serial[c])
            note(&draft->remarks,
                 "warning: %s runs in order through a file that is sorted by its target: if it is "
                 "a serial number, the score means nothing",
                 table->names.texts[c]);
    }
}

void serial_numbers_find(Draft *draft)
{
    find_sorted_numbers(draft);
    find_row_numbers(draft);
}
