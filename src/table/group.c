#include "table/group.h"

#include "base/fail.h"
#include "base/memory.h"
#include "table/columns.h"

#include <math.h>
#include <string.h>

Grouping grouping_parse(const Reader *reader, const char *option)
{
    if (!option)
        return (Grouping){.column = -1};
    Grouping grouping = {.column = column_find(reader, option, strlen(option))};
    for (const char *colon = option; grouping.column < 0 && (colon = strchr(colon, ':')); colon++)
        grouping = (Grouping){column_find(reader, option, (size_t)(colon - option)),
                              colon[1] ? colon + 1 : NULL};
    if (grouping.column < 0)
        column_refuse(reader, 'G', option, strcspn(option, ":"));
    return grouping;
}

static void check_groups(Grouping grouping, const LabelledTable *labelled)
{
    const Table *table = &labelled->table;
    const char *name = table->names.texts[grouping.column];
    if (labelled->own_groups == labelled->own_rows)
        fail("%s: -G: every group of %s is one row, so none is kept together: name the text that "
             "ends the shared part, as in -G COL:_",
             table->name, name);
    if (labelled->own_groups == 1)
        fail("%s: -G: all rows are in one group of %s, so they cannot be split", table->name, name);
}

void grouping_apply(Grouping grouping, LabelledTable *labelled)
{
    const Table *table = &labelled->table;
    Words keys = {0};
    int32_t *group_of_key = NEW(int32_t, labelled->rows), groups = 0;
    labelled->groups = NEW(int32_t, labelled->rows);
    for (int r = 0; r < labelled->rows; r++) {
        double cell = table_row(table, r)[grouping.column];
        if (isnan(cell)) {
            labelled->groups[r] = groups++;
        } else {
            const char *text = table->categories[grouping.column].texts[(int)cell];
            const char *end = grouping.separator ? strstr(text, grouping.separator) : NULL;
            int known = keys.count;
            int key = words_add(&keys, text, end ? (size_t)(end - text) : strlen(text));
            if (key == known)
                group_of_key[key] = groups++;
            labelled->groups[r] = group_of_key[key];
        }
        if (r < labelled->own_rows)
            labelled->own_groups = groups;
    }
    words_free(&keys);
    free(group_of_key);
    check_groups(grouping, labelled);
}
