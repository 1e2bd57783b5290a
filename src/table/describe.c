#include "table/describe.h"

#include "base/memory.h"
#include "base/note.h"
#include "table/columns.h"

enum { NAMES_SHOWN = 12, RUN_SHOWN = 5 };

/* What a type is called, and the option that decides otherwise, with its effect. */
static const struct {
    const char *text, *option, *effect;
} type_texts[TYPES] = {
    [TYPE_NUMBER] = {"numbers", NULL, NULL},
    [TYPE_AMOUNT] = {"numbers with a currency or unit", "-F", "for categories"},
    [TYPE_DATE] = {"dates or times", "-F", "for categories"},
    [TYPE_FLAG] = {"yes or no", "-F", "for categories"},
    [TYPE_CATEGORY] = {"categories", NULL, NULL},
    [TYPE_CODE] = {"codes, read as categories", "-N", "for numbers"},
    [TYPE_EXCLUDED] = {"by -X", NULL, NULL},
    [TYPE_GROUP] = {"the groups of -G", NULL, NULL},
    [TYPE_SUBJECT] = {"the subject", "-F", "for an input"},
    [TYPE_ROW_NUMBER] = {"row numbers", "-N", "for an input"},
    [TYPE_SERIAL] = {"serial numbers, in a file that is sorted by its target", "-N",
                     "for an input"},
    [TYPE_IDENTIFIER] = {"an identifier: it differs in every row, or nearly", "-F", "for an input"},
    [TYPE_FREE_TEXT] = {"free text", "-F", "for an input"},
    [TYPE_CONSTANT] = {"the same in every row", NULL, NULL},
};

/* A comment about some columns, in the making. */
typedef struct {
    Draft *draft;
    int32_t *columns;
    int count;
    Bytes text; /* which follows their names */
} Line;

static void add_option(Line *line, const char *option, const char *effect)
{
    bytes_printf(&line->text, "; %s ", option);
    if (line->count > NAMES_SHOWN)
        bytes_puts(&line->text, "COLS");
    else
        columns_spell(&line->text, &line->draft->sheet.table.names, line->columns, line->count);
    bytes_printf(&line->text, " %s", effect);
}

/* Note it unless it has no columns, and start afresh. A long run of neighbours shows its ends. */
static void finish(Line *line, const char *start)
{
    char *const *names = line->draft->sheet.table.names.texts;
    const int32_t *columns = line->columns;
    Bytes list = {0};
    int i = 0;
    for (int shown = 0; i < line->count && shown < NAMES_SHOWN; i++, shown++) {
        int run = 1;
        while (i + run < line->count && columns[i + run] == columns[i] + run)
            run++;
        bytes_printf(&list, "%s%.100s", i > 0 ? ", " : "", names[columns[i]]);
        if (run > RUN_SHOWN) {
            i += run - 1;
            bytes_printf(&list, " .. %.100s", names[columns[i]]);
        }
    }
    if (i < line->count)
        bytes_printf(&list, " and %d more", line->count - i);
    if (line->count > 0)
        note(&line->draft->labelled.comments, "%s: %s %s", start, list.data, line->text.data);
    bytes_free(&list);
    bytes_free(&line->text);
    line->count = 0;
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

static void describe_size(Draft *draft)
{
    LabelledTable *labelled = &draft->labelled;
    const Table *table = &draft->sheet.table;
    Bytes size = {0};
    bytes_printf(&size, "%d rows of %d columns%s", labelled->own_rows, table->columns,
                 table->headed ? "" : ", with no header");
    if (labelled->groups)
        bytes_printf(&size, ", in %d groups", labelled->own_groups);
    if (labelled->rows > labelled->own_rows)
        bytes_printf(&size, ", and %d rows for training only", labelled->rows - labelled->own_rows);
    note(&labelled->comments, "table: %s", size.data);
    bytes_free(&size);
}

static void describe_target(Line *line)
{
    const Draft *draft = line->draft;
    const Table *table = &draft->sheet.table;
    int first = draft->targets[0];
    line->count = draft->target_count;
    COPY(line->columns, draft->targets, line->count);
    if (draft->labelled.labels) {
        bytes_printf(&line->text, "(%d classes)", draft->labelled.classes.count);
        if (draft->types[first] != TYPE_CATEGORY)
            bytes_puts(&line->text, "; -R for regression");
    } else {
        bytes_puts(&line->text, "(numeric)");
        if (line->count == 1 && !draft->options->regression && table_is_whole(table, first))
            add_option(line, "-F", "for classes");
    }
    finish(line, "target");
}

static void describe_type(Line *line, ColumnType type)
{
    const Draft *draft = line->draft;
    const Table *table = &draft->sheet.table;
    unsigned orders = 0;
    bool numbers = true;
    for (int c = 0; c < table->columns; c++) {
        if (draft->types[c] != type || draft->labelled.roles[c] == ROLE_TARGET)
            continue;
        line->columns[line->count++] = c;
        orders |= table->formats[c].order ? 1U << table->formats[c].order : 0;
        numbers &= sheet_numbers(&draft->sheet, c) > 0 && draft->sheet.counts[c].words == 0;
    }
    bytes_puts(&line->text, "(");
    if (type < TYPE_EXCLUDED)
        bytes_printf(&line->text, "%d column%s of ", line->count, plural(line->count));
    bytes_puts(&line->text, type_texts[type].text);
    for (DateOrder order = DAY_FIRST; order < ORDERS; order++)
        if (orders >> order & 1)
            bytes_printf(&line->text, ", %s", date_order_names[order]);
    bytes_puts(&line->text, ")");
    if (numbers && (type == TYPE_IDENTIFIER || type == TYPE_DATE))
        add_option(line, "-N", "for numbers");
    else if (type_texts[type].option)
        add_option(line, type_texts[type].option, type_texts[type].effect);
    finish(line, type < TYPE_EXCLUDED ? "inputs" : "left out");
}

static void describe_missing(Line *line)
{
    const Draft *draft = line->draft;
    const Table *table = &draft->sheet.table;
    double missing = 0, fillers = 0, infinities = 0;
    for (int c = 0; c < table->columns; c++) {
        int lacking = draft->sheet.rows - sheet_filled(&draft->sheet, c);
        if (!is_input(draft, c) || table->formats[c].type == CELLS_TICKS || lacking == 0)
            continue;
        line->columns[line->count++] = c;
        missing += lacking;
        fillers += lacking - draft->sheet.counts[c].missing;
    }
    bytes_printf(&line->text, "(%.0f cell%s", missing, plural(missing));
    if (fillers > 0)
        bytes_printf(&line->text, ", %.0f of them spelled as null, none, - or the like", fillers);
    bytes_puts(&line->text, ")");
    finish(line, "missing values");
    for (int c = 0; c < table->columns; c++) {
        if (!is_input(draft, c) || table->categories[c].count > 0 ||
            draft->sheet.counts[c].infinities == 0)
            continue;
        line->columns[line->count++] = c;
        infinities += draft->sheet.counts[c].infinities;
    }
    bytes_printf(&line->text, "(%.0f cell%s, past the greatest or least number)", infinities,
                 plural(infinities));
    finish(line, "infinite values");
}

void describe(Draft *draft)
{
    Line line = {.draft = draft, .columns = NEW(int32_t, draft->sheet.table.columns)};
    describe_size(draft);
    describe_target(&line);
    for (ColumnType type = TYPE_NUMBER; type < TYPES; type++)
        describe_type(&line, type);
    describe_missing(&line);
    free(line.columns);
}
