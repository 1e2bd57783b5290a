#include "csv/quote.h"

#include <string.h>

/* A sign before nothing but digits and marks, as in -1, -2,5 and +1e-3, runs nothing. */
static bool is_signed_number(const char *text)
{
    const char *rest = text + 1 + strspn(text + 1, "0123456789.,");
    if (rest > text + 1 && (*rest == 'e' || *rest == 'E')) {
        rest += 1 + (rest[1] == '-' || rest[1] == '+');
        rest += strspn(rest, "0123456789");
    }
    return *rest == '\0';
}

static bool passes_for_formula(const char *text)
{
    text += strspn(text, " ");
    if (*text == '-' || *text == '+')
        return !is_signed_number(text);
    return *text && strchr("=@\t\r", *text);
}

void csv_append(Bytes *line, const char *text)
{
    size_t size = strlen(text);
    bool quoted = strpbrk(text, ",;\"\t\r\n") || *text == ' ' || (size && text[size - 1] == ' ');
    if (quoted)
        bytes_puts(line, "\"");
    if (passes_for_formula(text))
        bytes_puts(line, "'");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        bytes_append(line, text, (size_t)(quote - text));
        bytes_puts(line, "\"\"");
    }
    bytes_puts(line, text);
    if (quoted)
        bytes_puts(line, "\"");
}

const char *csv_unguarded(const char *text)
{
    return text + (*text == '\'' && passes_for_formula(text + 1));
}
