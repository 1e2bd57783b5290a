#include "csv/record.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

/* Stands in for a mark that is not known yet: it cannot follow a run of digits. */
enum { NO_MARK = '0' };

const char unclosed_quote[] = "a quote is never closed";

void record_reserve(Record *record, int count)
{
    if (count <= record->capacity)
        return;
    int capacity = MAX(count, MIN(2 * record->capacity + 16, COLUMN_LIMIT + 1));
    RESIZE(record->fields, capacity);
    RESIZE(record->values, capacity);
    RESIZE(record->others, capacity);
    RESIZE(record->marks, capacity);
    CLEAR(record->marks + record->capacity, capacity - record->capacity);
    record->capacity = capacity;
}

void record_free(Record *record)
{
    FREE_ALL(record->fields, record->values, record->others, record->marks);
}

static bool is_blank(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *skip_blanks(const char *at, char separator)
{
    while (is_blank(*at, separator))
        at++;
    return at;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool ends_field(char c, char separator)
{
    return c == separator || ends_line(c) || (c == '\t' && separator == ' ');
}

static bool starts_comment(const Record *record, char c)
{
    return c == '%' && record->quoting == QUOTES_ARFF;
}

static bool is_no_break_space(const char *at)
{
    return at[0] == '\xc2' && at[1] == '\xa0';
}

static inline Field trimmed(const char *start, const char *end, char escape)
{
    while (start < end && (is_blank(*start, ' ') || is_no_break_space(start)))
        start += is_blank(*start, ' ') ? 1 : 2;
    while (start < end &&
           (is_blank(end[-1], ' ') || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_blank(end[-1], ' ') ? 1 : 2;
    return (Field){start, (uint32_t)(end - start), escape};
}

static const char *scan_quoted(Record *record, const char *at, Field *field)
{
    char quote = *at++, escape = record->quoting == QUOTES_DOUBLED ? '"' : '\\';
    const char *start = at;
    for (; *at; at++) {
        if (*at == escape && (at[1] == quote || (escape == '\\' && at[1] == '\\')))
            at++;
        else if (*at == quote)
            break;
        record->lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    *field = trimmed(start, at, escape);
    if (!*at) {
        record->fault = unclosed_quote;
        return at;
    }
    at = record->separator == ' ' ? at + 1 : skip_blanks(at + 1, record->separator);
    if (!ends_field(*at, record->separator) && !starts_comment(record, *at))
        record->fault = "text follows a closing quote (within quotes, write a quote twice)";
    return at;
}

/* Take a field of any form, and return its end. */
static const char *scan_field(Record *record, const char *at)
{
    char separator = record->separator, mark = record->marks[record->count];
    Field *field = &record->fields[record->count];
    const char *start = at = skip_blanks(at, separator);
    bool quoted = *at == '"' || (*at == '\'' && record->quoting == QUOTES_ARFF);
    if (quoted)
        at = scan_quoted(record, at, field);
    /* But for a semicolon, whatever ends a field comes before the comma in ASCII, or is it. */
    while (((unsigned char)*at > ',' && *at != ';') ||
           (!ends_field(*at, separator) && !starts_comment(record, *at)))
        at++;
    if (!quoted)
        *field = trimmed(start, at, 0);
    const char *end =
        decimal_scan(field->text, (char)(mark ? mark : NO_MARK), &record->values[record->count]);
    if (end != field->text + field->size || end[-1] == ',')
        record->others[record->other_count++] = record->count;
    record->padded |= field_is_padded(*field);
    record->count++;
    return at;
}

/*
 * Take digits, with no leading zero, and the byte that must follow them; or return NULL. Finding
 * where the next field starts is what takes the time, so one or two digits hang on a single byte,
 * and on no branch.
 */
static inline const char *scan_digits_to(const char *at, char stop, Digits *digits)
{
    uint64_t first = (unsigned char)at[0] - (uint64_t)'0';
    if (first > 9)
        return NULL;
    uint64_t two = at[1] != stop, second = ((unsigned char)at[1] - (uint64_t)'0') & -two;
    if (second > 9 || first < two)
        return NULL;
    *digits = (Digits){first + (first * 9 & -two) + second, 0};
    const char *next = at + 2 + two;
    if (__builtin_expect(next[-1] == stop, 1))
        return next;
    next = digits_scan(at + 2, digits) + 1;
    return next[-1] == stop && next - at <= EXACT_DIGITS + 1 ? next : NULL;
}

/* Take numbers such as 12 and -3.45 while a separator follows each. Most time goes here. */
__attribute__((noinline)) static const char *scan_short_numbers(Record *record, const char *at)
{
    const char separator = record->separator, *marks = record->marks;
    Field *fields = record->fields;
    double *values = record->values;
    ptrdiff_t count = record->count;
    for (ptrdiff_t last = record->capacity - 1; count < last; count++) {
        Digits digits;
        const char *next;
        if (!marks[count]) {
            if (!(next = scan_digits_to(at, separator, &digits)))
                break;
            values[count] = (double)(int64_t)digits.value;
        } else {
            bool negative = *at == '-';
            const char *fraction = scan_digits_to(at + negative, marks[count], &digits);
            if (!fraction || marks[count] == separator)
                break;
            next = digits_scan(fraction, &digits) + 1;
            if (next[-1] != separator || next - 1 == fraction || next - at > EXACT_DIGITS + 2)
                break;
            values[count] = decimal_value(negative, digits, next - 1 - fraction);
        }
        fields[count] = (Field){at, (uint32_t)(next - 1 - at), 0};
        at = next;
    }
    record->count = (int)count;
    return at;
}

/* The same for plain numbers of any form. */
static const char *scan_numbers(Record *record, const char *at)
{
    const char separator = record->separator;
    int count = record->count;
    for (; count < record->capacity - 1; count++) {
        char mark = record->marks[count];
        while (*at == ' ')
            at++;
        if (!mark && at[0] == '0' && is_digit(at[1]))
            break;
        const char *end = decimal_scan(at, (char)(!mark || mark == separator ? NO_MARK : mark),
                                       &record->values[count]);
        if (!end || *end != separator || end[-1] == ',')
            break;
        record->fields[count] = (Field){at, (uint32_t)(end - at), 0};
        at = end + 1;
    }
    record->count = count;
    return at;
}

static const char *scan_fields(Record *record, const char *at)
{
    for (;; at++) {
        record_reserve(record, record->count + 1);
        if (!is_ascii_letter(*at))
            at = scan_numbers(record, scan_short_numbers(record, at));
        if (record->separator == ' ' && ends_line(*(at = skip_blanks(at, ' '))))
            return at;
        if (record->count == COLUMN_LIMIT) {
            record->fault = "a row is past the limit of 1000000 columns";
            return at;
        }
        at = scan_field(record, at);
        if (ends_line(*at) || starts_comment(record, *at))
            return at;
    }
}

const char *record_scan(Record *record, const char *text, const char *end)
{
    record->count = record->other_count = record->lines = 0;
    record->fault = NULL;
    record->padded = false;
    /* Any line may have a byte-order mark, in files that were joined end to end. */
    const char *at = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    if (record->separator != ' ' || *at != '#')
        at = scan_fields(record, at);
    while (!ends_line(*at))
        at++;
    if (at == end)
        return end;
    if (*at == '\0')
        record->fault = "a NUL byte stands in the text";
    record->lines++;
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return *line ? line + 1 + (line[0] == '\r' && line[1] == '\n') : NULL;
}

bool record_is_empty(const Record *record)
{
    for (int c = 0; c < record->count; c++)
        if (record->fields[c].size > 0)
            return false;
    return !record->fault;
}
