#include "csv/affix.h"

#include <string.h>

static const char no_break[] = "\xc2\xa0", narrow_no_break[] = "\xe2\x80\xaf";
static const char minus[] = "\xe2\x88\x92";

static size_t size_of_start(const char *at, const char *end, const char *start)
{
    size_t size = strlen(start);
    return (size_t)(end - at) >= size && memcmp(at, start, size) == 0 ? size : 0;
}

static size_t blank_size(const char *at, const char *end)
{
    return size_of_start(at, end, " ") + size_of_start(at, end, no_break) +
           size_of_start(at, end, narrow_no_break);
}

/* The end of a run of digits, with single marks, blanks or an exponent's start between them. */
static const char *digits_end(const char *at, const char *end)
{
    for (;;) {
        while (at < end && is_digit(*at))
            at++;
        size_t mark = at + 1 < end && (*at | ' ') == 'e' && strchr("+-", at[1]) ? 2
                      : at < end && strchr(".,'\xa0", *at)                      ? 1
                                                           : blank_size(at, end);
        if (mark == 0 || at + mark >= end || !is_digit(at[mark]))
            return at;
        at += mark;
    }
}

/* Copy a text without its outer blanks and, if there is a flag for them, without its signs. */
static bool copy_affix(const char *at, const char *end, char text[AFFIX_SIZE], bool *negative)
{
    size_t size = 0, kept = 0;
    for (; at < end; at++) {
        size_t blank = blank_size(at, end);
        size_t sign = !negative ? 0 : strchr("-+(", *at) ? 1 : size_of_start(at, end, minus);
        if (sign > 0)
            *negative |= *at != '+';
        else if (size == AFFIX_SIZE - 1)
            return false;
        else if (blank == 0 || size > 0)
            text[size++] = (char)(blank > 0 ? ' ' : *at);
        kept = blank + sign == 0 ? size : kept;
        at += MAX(blank + sign, 1) - 1;
    }
    text[kept] = '\0';
    return true;
}

bool affix_split(Field field, Affix *affix, char bare[BARE_SIZE])
{
    const char *start = field.text, *end = start + field.size, *first = start;
    while (first < end && !is_digit(*first))
        first++;
    if (first == end)
        return false;
    const char *last = digits_end(first, end);
    /* The point of .5 is the number's, and that of Rs.5 is not. */
    if (first > start && first[-1] == '.' && (first - 1 == start || strchr(" -$", first[-2])))
        first--;
    end -= memchr(start, '(', (size_t)(first - start)) && end > last && end[-1] == ')';
    bool negative = false;
    *affix = (Affix){0};
    if (last - first >= BARE_SIZE - 1 || !copy_affix(start, first, affix->prefix, &negative) ||
        !copy_affix(last, end, affix->suffix, NULL))
        return false;
    *bare = '-';
    memcpy(bare + negative, first, (size_t)(last - first));
    bare[negative + (last - first)] = '\0';
    return true;
}

bool affix_same(const Affix *a, const Affix *b)
{
    size_t same = 0;
    while (a->suffix[same] && a->suffix[same] == b->suffix[same])
        same++;
    const char *rest = a->suffix[same] ? a->suffix + same : b->suffix + same;
    bool one_ends = !a->suffix[same] || !b->suffix[same];
    return strcmp(a->prefix, b->prefix) == 0 && one_ends &&
           (!*rest || (same > 2 && strcmp(rest, "s") == 0));
}

/* Whether its last byte is past ASCII, and not of an accented, Greek, Cyrillic or CJK letter. */
static bool ends_in_sign(const char *text)
{
    const unsigned char *end = (const unsigned char *)text + strlen(text);
    if (!*text || end[-1] < 0x80)
        return false;
    size_t size = strlen(text);
    return !(size >= 2 && end[-2] >= 0xc3 && end[-2] <= 0xdf) &&
           !(size >= 3 && end[-3] >= 0xe3 && end[-3] <= 0xed);
}

bool prefix_is_currency(const char *prefix)
{
    static const char codes[] =
        "AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR "
        "ILS INR JPY KES KRW MXN MYR NGN NOK NZD PHP PKR PLN RMB RON RUB SAR "
        "SEK SGD THB TRY TWD UAH USD VND ZAR";
    static const char *const names[] = {"rs",  "rs.", "rp",        "rp.",       "kr", "kr.", "fr.",
                                        "sfr", "ksh", "rm",        "ft",        "tl", "tk",  "lei",
                                        "s/",  "s/.", "z\xc5\x82", "k\xc4\x8d", NULL};
    if (strlen(prefix) == 3 && !strchr(prefix, ' ') && strstr(codes, prefix))
        return true;
    return strchr(prefix, '$') || ends_in_sign(prefix) || field_is_among(text_field(prefix), names);
}

bool affix_is_unit(const Affix *affix)
{
    char first = *affix->suffix;
    if (*affix->prefix || !first)
        return prefix_is_currency(affix->prefix);
    return is_ascii_letter(first) || (unsigned char)first >= 0x80 || strchr("%$\"'/", first) ||
           (strchr(".,", first) && affix->suffix[1] == '-');
}
