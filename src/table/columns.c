#include "table/columns.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/number.h"

#include <string.h>

/* The column that the digits at *text number, or -1. */
static int take_number(const Reader *reader, const char **text)
{
    Digits digits = {0};
    *text = digits_scan(*text, &digits);
    bool valid = digits.count <= 9 && digits.value <= (uint64_t)reader->columns;
    return valid ? (int)digits.value - 1 : -1;
}

int column_find(const Reader *reader, const char *text, size_t size)
{
    const char *end = text;
    int column = take_number(reader, &end);
    return column >= 0 && end == text + size ? column : words_match(&reader->names, text, size);
}

void column_refuse(const Reader *reader, char option, const char *text, size_t size)
{
    fail("%s: -%c: there is no column \"%.*s\": the table has %s%d columns", reader->name, option,
         (int)size, text, reader->headed ? "" : "no header and ", reader->columns);
}

static void add_range(ColumnList *list, int first, int last)
{
    RESIZE(list->columns, list->count + last - first + 1);
    for (int column = first; column <= last; column++)
        list->columns[list->count++] = column;
}

/* Take one item, or one name that has commas in it, and return its size. */
static size_t take_item(const Reader *reader, char option, const char *text, ColumnList *list)
{
    size_t size = strcspn(text, ",");
    for (size_t longer = size;; longer += 1 + strcspn(text + longer + 1, ",")) {
        int column = column_find(reader, text, longer);
        if (column >= 0) {
            add_range(list, column, column);
            return longer;
        }
        if (!text[longer])
            break;
    }
    const char *at = text;
    int first = take_number(reader, &at);
    if (first < 0 || *at++ != '-')
        column_refuse(reader, option, text, size);
    int last = take_number(reader, &at);
    if (last < first || at != text + size)
        column_refuse(reader, option, text, size);
    add_range(list, first, last);
    return size;
}

ColumnList columns_parse(const Reader *reader, char option, const char *list)
{
    ColumnList found = {0};
    while (list) {
        list += strspn(list, " ");
        list += take_item(reader, option, list, &found);
        list = *list ? list + 1 : NULL;
    }
    return found;
}

/* A name that a shell leaves alone, and that cannot be taken for a number or an option. */
static bool is_plain(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    for (const char *c = name; *c; c++)
        if (!strchr(letters, *c) && (c == name || !strchr("0123456789.-", *c)))
            return false;
    return true;
}

void columns_spell(Bytes *text, const Words *names, const int32_t *columns, int count)
{
    for (int i = 0; i < count; i++) {
        bytes_puts(text, i > 0 ? "," : "");
        if (is_plain(names->texts[columns[i]]))
            bytes_puts(text, names->texts[columns[i]]);
        else
            bytes_printf(text, "%d", columns[i] + 1);
    }
}
