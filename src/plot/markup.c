#include "plot/markup.h"

#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT = 0xfffd, ELLIPSIS = 0x2026, FIRST_WIDE = 0x2e80 };

/* Step over one character and return it, or REPLACEMENT if XML has no such character. */
static uint32_t next_character(const char **text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)*(*text)++;
    if (code < 0x80)
        return code < ' ' || code == 0x7f ? ' ' : code;
    if (code < 0xc0 || code >= 0xf8)
        return REPLACEMENT;
    int more = 1 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x3fU >> more;
    for (int i = 0; i < more; i++, ++*text) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (uint32_t)(**text & 0x3f);
    }
    bool control = code < 0xa0, surrogate = code >= 0xd800 && code < 0xe000;
    bool beyond = code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least[more] || control || surrogate || beyond ? REPLACEMENT : code;
}

static double character_ems(uint32_t code)
{
    if (code >= 0x80)
        return code >= FIRST_WIDE || code == ELLIPSIS ? 1 : 0.72;
    if (strchr(" !'(),-./:;I[]fijlrt|", (int)code))
        return 0.35;
    if (strchr("#%+<=>@MWmw", (int)code))
        return 0.95;
    return code >= 'A' && code <= 'Z' ? 0.72 : 0.62;
}

double text_ems(const char *text)
{
    double ems = 0;
    while (*text)
        ems += character_ems(next_character(&text));
    return ems;
}

/* Append the next character of text, and step over it. */
static void append_character(Bytes *markup, const char **text)
{
    const char *start = *text;
    uint32_t code = next_character(text);
    if (code == REPLACEMENT || (code < 0x80 && strchr("\"&'<>", (int)code)))
        bytes_printf(markup, "&#%u;", (unsigned)code);
    else if (code == ' ')
        bytes_puts(markup, " ");
    else
        bytes_append(markup, start, (size_t)(*text - start));
}

void markup_text(Bytes *markup, const char *text)
{
    while (*text)
        append_character(markup, &text);
}

/* Long labels tend to differ at one of their ends, so both are kept. */
void markup_shortened(Bytes *markup, const char *text, double ems)
{
    double whole = text_ems(text), kept = (ems - 1) / 2, at = 0;
    bool cut = false;
    while (*text) {
        const char *next = text;
        double width = character_ems(next_character(&next));
        if (whole <= ems || at + width <= kept || at >= whole - kept) {
            append_character(markup, &text);
        } else if (!cut) {
            bytes_printf(markup, "&#%d;", ELLIPSIS);
            cut = true;
        }
        text = next;
        at += width;
    }
}

void texts_free(char **texts, int count)
{
    for (int i = 0; i < count; i++)
        free(texts[i]);
    free(texts);
}
