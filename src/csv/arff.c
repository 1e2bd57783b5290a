#include "csv/arff.h"

#include "base/fail.h"
#include "base/memory.h"
#include "csv/record.h"

#include <string.h>
#include <strings.h>

static bool starts_with(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0;
}

/* The first text of a line, past blanks and a byte-order mark. */
static const char *line_text(const char *line)
{
    line += starts_with(line, "\xef\xbb\xbf") ? 3 : 0;
    return line + strspn(line, " \t");
}

/* NULL if the text has nothing else. */
static const char *past_comments(const char *text)
{
    while (text && strchr("%\r\n", *line_text(text)))
        text = next_line(text);
    return text;
}

bool arff_in_doubt(const char *text)
{
    return !(text = past_comments(text)) || !next_line(text);
}

bool arff_starts(const char *text)
{
    return (text = past_comments(text)) && starts_with(line_text(text), "@relation");
}

static const char *take_name(const char *at, Field *name)
{
    char quote = *at;
    if (quote != '"' && quote != '\'') {
        *name = (Field){at, (uint32_t)strcspn(at, " \t{\r\n"), 0};
        return at + name->size;
    }
    const char *start = ++at;
    while (*at != quote && !strchr("\r\n", *at))
        at += 1 + (*at == '\\' && at[1] == quote);
    *name = (Field){start, (uint32_t)(at - start), '\\'};
    return at + (*at == quote);
}

/* The order in a pattern such as dd/MM/yyyy. */
static DateOrder pattern_order(const char *pattern)
{
    char first = pattern[strcspn(pattern, "dMy\r\n")];
    return first == 'd'   ? DAY_FIRST
           : first == 'M' ? MONTH_FIRST
           : first == 'y' ? YEAR_FIRST
                          : ORDER_UNKNOWN;
}

static Attribute parse_attribute(const char *at, const char *name, long line)
{
    Attribute attribute = {0};
    at = line_text(take_name(line_text(at), &attribute.name));
    if (*at == '{')
        attribute.type = DECLARED_NOMINAL;
    else if (starts_with(at, "numeric") || starts_with(at, "real") || starts_with(at, "integer"))
        attribute.type = DECLARED_NUMERIC;
    else if (starts_with(at, "string"))
        attribute.type = DECLARED_STRING;
    else if (starts_with(at, "date"))
        attribute = (Attribute){attribute.name, DECLARED_DATE, pattern_order(at + strlen("date"))};
    else if (starts_with(at, "relational"))
        fail("%s:%ld: this is relational ARFF: convert it with Weka's filter "
             "MultiInstanceToPropositional",
             name, line);
    else
        fail("%s:%ld: expected an ARFF attribute's name and type: numeric, string, date or {...}",
             name, line);
    return attribute;
}

bool arff_parse(const char *text, const char *name, ArffHeader *header)
{
    *header = (ArffHeader){0};
    int capacity = 0;
    for (const char *line = text, *next; (next = next_line(line)); line = next) {
        const char *at = line_text(line);
        header->lines++;
        if (starts_with(at, "@data")) {
            if (header->count == 0)
                fail("%s: this ARFF file has no @attribute line", name);
            header->size = (size_t)(next - text);
            return true;
        }
        if (!starts_with(at, "@attribute"))
            continue;
        if (header->count == COLUMN_LIMIT)
            fail("%s: the header is past the limit of %d columns", name, COLUMN_LIMIT);
        if (header->count == capacity)
            RESIZE(header->attributes, capacity = 2 * capacity + 16);
        header->attributes[header->count++] =
            parse_attribute(at + strlen("@attribute"), name, header->lines);
    }
    free(header->attributes);
    return false;
}
