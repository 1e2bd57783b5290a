#include "csv/cell.h"

#include "base/number.h"

#include <string.h>

enum { NUMBER_LIMIT = 400 };

const char *const gap_spellings[] = {"",    "?",   "NA",   "N/A",  "n/a",  "NaN",
                                     "nan", "NAN", "#N/A", "<NA>", "NULL", NULL};

static const char *const minus_signs[] = {"-", "\xe2\x88\x92", NULL};
static const char *const currencies[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "\xc2\xa5", NULL};
/* Plain, no-break, narrow no-break and thin. */
static const char *const spaces[] = {" ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", NULL};

bool field_is_gap(Field field)
{
    for (const char *const *gap = gap_spellings; field.size <= 4 && *gap; gap++)
        if (field.size == 0 || (**gap == *field.text && strlen(*gap) == field.size &&
                                memcmp(*gap, field.text, field.size) == 0))
            return true;
    return false;
}

static bool take(const char **at, const char *const *choices)
{
    for (; *choices; choices++) {
        size_t size = strlen(*choices);
        if (**at == **choices && strncmp(*at, *choices, size) == 0) {
            *at += size;
            return true;
        }
    }
    return false;
}

static bool take_byte(const char **at, char byte)
{
    bool found = **at == byte;
    *at += found;
    return found;
}

static size_t digit_span(const char *text)
{
    return strspn(text, "0123456789");
}

/* Close up the groups of three digits in a number's whole part. */
static void ungroup(char *number, char grouping)
{
    size_t first = digit_span(number);
    if (first < 1 || first > 3 || *number == '0')
        return;
    for (char *at = number + first;; at += 3) {
        const char *group = at;
        if (!take_byte(&group, grouping) && !take_byte(&group, '\'') && !take(&group, spaces))
            return;
        if (digit_span(group) != 3)
            return;
        memmove(at, group, strlen(group) + 1);
    }
}

bool field_number(Field field, char mark, double *value)
{
    if (!field_may_be_number(field) || field.size >= NUMBER_LIMIT)
        return false;
    char text[NUMBER_LIMIT];
    memcpy(text, field.text, field.size);
    text[field.size] = '\0';
    const char *at = text;
    bool bracketed = take_byte(&at, '(');
    bool negative = bracketed || (!take_byte(&at, '+') && take(&at, minus_signs));
    if (take(&at, currencies)) {
        take(&at, spaces);
        negative = negative || take(&at, minus_signs);
    }
    ungroup(text + (at - text), mark == '.' ? ',' : '.');
    if (*at == '-' || !(at = decimal_scan(at, mark, value)) || at[-1] == ',')
        return false;
    take(&at, spaces);
    if (take_byte(&at, '%'))
        *value /= 100;
    else
        take(&at, currencies);
    if (negative)
        *value = -*value;
    return (!bracketed || take_byte(&at, ')')) && *at == '\0';
}

bool field_is_number(Field field)
{
    double value;
    return field_number(field, '.', &value) || field_number(field, ',', &value);
}

char field_mark(Field field)
{
    double value;
    bool point = field_number(field, '.', &value), comma = field_number(field, ',', &value);
    return (char)(point == comma ? 0 : point ? '.' : ',');
}

const char *field_text(Field field, Bytes *buffer)
{
    buffer->size = 0;
    char *to = bytes_room(buffer, field.size);
    for (uint32_t i = 0; i < field.size; i++) {
        char c = field.text[i];
        i += field.quoted && c == '"';
        /* A line break within a field is the same text whichever system saved it. */
        i += c == '\r' && i + 1 < field.size && field.text[i + 1] == '\n';
        *to++ = (char)(c == '\r' ? '\n' : c);
    }
    bytes_resize(buffer, (size_t)(to - buffer->data));
    return buffer->data;
}

Field text_field(const char *text)
{
    return (Field){text, (uint32_t)strlen(text), false};
}
