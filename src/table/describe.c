#include "table/describe.h"

#include "base/memory.h"
#include "base/note.h"
#include "encode/encoding.h"

#include <stdio.h>

enum { NAMES_SHOWN = 12, RUN_SHOWN = 5 };

static const char *const reason_texts[REASONS] = {
    [EXCLUDED] = "by -X",
    [GROUPING] = "the groups of -G",
    [ROW_NUMBERS] = "row numbers",
    [IDENTIFIER] = "an identifier: it differs in every row",
    [CONSTANT] = "the same in every row",
};

/* Note a list of columns, where a long run of neighbours shows only its ends. */
static void note_columns(LabelledTable *labelled, const char *start, const int32_t *columns,
                         int count, const char *end)
{
    char *const *names = labelled->table.names.texts;
    Bytes list = {0};
    int i = 0;
    for (int shown = 0; i < count && shown < NAMES_SHOWN; i++, shown++) {
        int run = 1;
        while (i + run < count && columns[i + run] == columns[i] + run)
            run++;
        bytes_printf(&list, "%s%.100s", i > 0 ? ", " : "", names[columns[i]]);
        if (run > RUN_SHOWN) {
            i += run - 1;
            bytes_printf(&list, " .. %.100s", names[columns[i]]);
        }
    }
    if (i < count)
        bytes_printf(&list, " and %d more", count - i);
    if (count > 0)
        note(&labelled->comments, "%s: %s (%s)", start, list.data, end);
    bytes_free(&list);
}

static void describe_target(LabelledTable *labelled)
{
    int count;
    int32_t *columns = role_columns(labelled->roles, labelled->table.columns, ROLE_TARGET, &count);
    char kind[32];
    snprintf(kind, sizeof kind, "%d classes", labelled->classes.count);
    note_columns(labelled, "target", columns, count,
                 labelled->labels ? kind
                 : count > 1      ? "quantities"
                                  : "a quantity");
    free(columns);
}

static void describe_inputs(LabelledTable *labelled, const Reason *reasons, int32_t *columns,
                            bool wordy)
{
    const Table *table = &labelled->table;
    int count = 0;
    for (int c = 0; c < table->columns; c++)
        if (labelled->roles[c] == ROLE_INPUT && reasons[c] == USED &&
            (table->categories[c].count > 0) == wordy)
            columns[count++] = c;
    char kind[48];
    snprintf(kind, sizeof kind, "%d column%s of %s", count, count == 1 ? "" : "s",
             wordy ? "categories" : "numbers");
    note_columns(labelled, "inputs", columns, count, kind);
    int limit = category_limit(labelled->rows), crowded = 0;
    for (int i = 0; i < count; i++)
        if (table->categories[columns[i]].count > limit)
            columns[crowded++] = columns[i];
    snprintf(kind, sizeof kind, "past the %d commonest", limit);
    note_columns(labelled, "rare categories count as gaps in", columns, crowded, kind);
}

void describe(LabelledTable *labelled, const Reason *reasons)
{
    const Table *table = &labelled->table;
    int32_t *columns = NEW(int32_t, table->columns);
    describe_target(labelled);
    describe_inputs(labelled, reasons, columns, false);
    describe_inputs(labelled, reasons, columns, true);
    for (Reason reason = EXCLUDED; reason < REASONS; reason++) {
        int count = 0;
        for (int c = 0; c < table->columns; c++)
            if (reasons[c] == reason)
                columns[count++] = c;
        note_columns(labelled, "left out", columns, count, reason_texts[reason]);
    }
    free(columns);
}
