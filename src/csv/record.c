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
    free(record->fields);
    free(record->values);
    free(record->others);
    free(record->marks);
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

static Field trimmed(const char *start, const char *end, char escape)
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

/* Counts and pixels are short, so they are worth a path of their own. */
static const char *scan_count(const char *at, char separator, double *value)
{
    Digits digits = {0};
    const char *end = first_digits_scan(at, &digits);
    *value = (double)(int64_t)digits.value;
    bool padded = (*at == '0') & (digits.count > 1);
    return *end == separator && digits.count > 0 && digits.count <= 15 && !padded ? end : NULL;
}

/* Take plain numbers for as long as a separator follows each. Most of the time is spent here. */
static const char *scan_numbers(Record *record, const char *at)
{
    const char separator = record->separator, *marks = record->marks;
    Field *fields = record->fields;
    double *values = record->values;
    ptrdiff_t count = record->count;
    for (ptrdiff_t last = record->capacity - 1; count < last; count++) {
        char mark = marks[count];
        const char *end = mark ? NULL : scan_count(at, separator, &values[count]);
        if (!end) {
            while (*at == ' ')
                at++;
            if (!mark && at[0] == '0' && is_digit(at[1]))
                break;
            end = decimal_scan(at, (char)(!mark || mark == separator ? NO_MARK : mark),
                               &values[count]);
            if (!end || *end != separator || end[-1] == ',')
                break;
        }
        fields[count] = (Field){at, (uint32_t)(end - at), 0};
        at = end + 1;
    }
    record->count = (int)count;
    return at;
}

static const char *scan_fields(Record *record, const char *at)
{
    for (;; at++) {
        record_reserve(record, record->count + 1);
        at = scan_numbers(record, at);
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

bool record_is_empty(const Record *record)
{
    for (int c = 0; c < record->count; c++)
        if (record->fields[c].size > 0)
            return false;
    return !record->fault;
}
