#include "csv/cell.h"

#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_LIMIT = 400 };

const char *const missing_words[] = {"",    "?",   "NA",   "N/A",  "n/a",  "NaN",
                                     "nan", "NAN", "#N/A", "<NA>", "NULL", NULL};

const char *const filler_words[] = {
    "na",           "n/a",          "n.a.",    "nan",    "-nan",      "nat",    "null",   "none",
    "nil",          "missing",      "unknown", "-",      "--",        "---",    ".",      "..",
    "\\n",          "#div/0!",      "#value!", "#num!",  "#ref!",     "#name?", "#null!", "n.a",
    "n.d.",         "n/d",          "(null)",  "<null>", "undefined", "??",     "*",      "#nv",
    "\xe2\x80\x93", "\xe2\x80\x94", NULL};
const char *const true_words[] = {"1", "true", "yes", "t", "y", "1.0", NULL};
const char *const false_words[] = {"0", "false", "no", "f", "n", "0.0", NULL};

static const char *const infinities[] = {"inf", "infinity", "\xe2\x88\x9e", NULL};
static const char *const minus_signs[] = {"-", "\xe2\x88\x92", NULL};
static const char *const currencies[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "\xc2\xa5", NULL};
/* Plain, no-break (also as one byte), narrow no-break and thin. */
static const char *const spaces[] = {" ", "\xc2\xa0", "\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", NULL};

bool field_is_missing(Field field)
{
    /* Most words are turned away by their size or their last byte. */
    char last = (char)(field.size > 0 ? field.text[field.size - 1] : 0);
    if (field.size > 4 || (last > 'a' && last != 'n'))
        return false;
    for (const char *const *word = missing_words; *word; word++)
        if (field.size == 0 || (**word == *field.text && strlen(*word) == field.size &&
                                memcmp(*word, field.text, field.size) == 0))
            return true;
    return false;
}

bool field_is_among(Field field, const char *const *words)
{
    for (; field.size > 0 && *words; words++)
        if ((**words | ' ') == (*field.text | ' ') && strlen(*words) == field.size &&
            strncasecmp(*words, field.text, field.size) == 0)
            return true;
    return false;
}

bool field_stand_in(Field field, double *value)
{
    /* Most cells are turned away by their first or last byte. */
    if (field.size == 0 || field.size > 9 || is_digit(field.text[field.size - 1]) ||
        !strchr("nNmMuUiI(<?*-+.\\#\xe2", *field.text))
        return false;
    uint32_t sign = *field.text == '-' || *field.text == '+';
    if (field_is_among((Field){field.text + sign, field.size - sign, 0}, infinities))
        *value = *field.text == '-' ? -INFINITY : INFINITY;
    else if (field_is_among(field, filler_words))
        *value = NAN;
    else
        return false;
    return true;
}

bool field_tells_nothing(Field field)
{
    double value;
    return field_is_missing(field) || field_stand_in(field, &value);
}

int field_truth(Field field)
{
    return field_is_among(field, true_words) ? 1 : field_is_among(field, false_words) ? 0 : -1;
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

/* Close up a whole part's groups of three digits, or of two before them, as in India. */
static void ungroup(char *number, char grouping)
{
    size_t first = digit_span(number);
    if (first < 1 || first > 3 || *number == '0')
        return;
    for (char *at = number + first;;) {
        const char *group = at;
        if (!take_byte(&group, grouping) && !take_byte(&group, '\'') && !take(&group, spaces))
            return;
        size_t size = digit_span(group);
        if (size != 3 && !(size == 2 && *at == ',' && group[2] == ','))
            return;
        memmove(at, group, strlen(group) + 1);
        at += size;
    }
}

bool field_may_be_number(Field field)
{
    const char *text = field.text;
    if (field.size == 0 || is_ascii_letter(*text) || is_ascii_letter(text[field.size - 1]))
        return false;
    for (uint32_t i = 1; i + 1 < field.size; i++) {
        char c = text[i];
        if (c == '/' || c == ':' || (is_ascii_letter(c) && (c | ' ') != 'e') ||
            (c == '-' && is_digit(text[i - 1]) && is_digit(text[i + 1])) ||
            (c == '.' && i >= 3 && text[i - 3] == '.'))
            return false;
    }
    return field.size < NUMBER_LIMIT;
}

bool field_number(Field field, char mark, double *value)
{
    if (!field_may_be_number(field))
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
    /* Accounts put the minus last, but 10- may be a range. */
    if (!negative && strchr(text, mark))
        negative = take(&at, minus_signs);
    take(&at, spaces);
    if (take_byte(&at, '%'))
        *value /= 100;
    else
        take(&at, currencies);
    if (negative)
        *value = -*value;
    return (!bracketed || take_byte(&at, ')')) && *at == '\0';
}

bool field_any_number(Field field, double *value)
{
    return field_number(field, '.', value) || field_number(field, ',', value);
}

bool field_is_number(Field field)
{
    return field_any_number(field, &(double){0});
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
        if (c == field.escape && i + 1 < field.size && strchr("\"'\\%", field.text[i + 1]))
            c = field.text[++i];
        /* A line break within a field is the same text whichever system saved it. */
        i += c == '\r' && i + 1 < field.size && field.text[i + 1] == '\n';
        *to++ = (char)(c == '\r' ? '\n' : c);
    }
    bytes_resize(buffer, (size_t)(to - buffer->data));
    return buffer->data;
}

Field text_field(const char *text)
{
    return (Field){text, (uint32_t)strlen(text), 0};
}
