#include "plot/svg.h"

#include <math.h>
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

enum { TITLE_SIZE = 15, TITLE_HEIGHT = 30, CAPTION_SIZE = 11, CAPTION_PITCH = 15 };
enum { LEAST_WIDTH = 380, LEAST_TITLE_WIDTH = 780 };

void svg_reach(Svg *svg, Point point)
{
    svg->width = fmax(svg->width, point.x);
    svg->height = fmax(svg->height, point.y);
}

static double type_size(Type type)
{
    return type.size > 0 ? type.size : TEXT_SIZE;
}

static double type_em(Type type)
{
    return type_size(type) * (type.bold ? 1.13 : 1);
}

double svg_text_width(Type type, const char *text)
{
    return fmin(text_ems(text) * type_em(type), type.width > 0 ? type.width : HUGE_VAL);
}

double svg_widest(Type type, char *const *texts, int count)
{
    double widest = 0;
    for (int i = 0; i < count; i++)
        widest = fmax(widest, svg_text_width(type, texts[i]));
    return widest;
}

static void open_text(Bytes *body, Point at, Type type)
{
    /* Not every renderer knows dominant-baseline. */
    double drop = 0.35 * type_size(type);
    if (type.upwards)
        bytes_printf(body, "<text transform=\"translate(%.1f %.1f) rotate(-90)\"", at.x + drop,
                     at.y);
    else
        bytes_printf(body, "<text x=\"%.1f\" y=\"%.1f\"", at.x, at.y + drop);
    if (type.align != ALIGN_LEFT)
        bytes_printf(body, " text-anchor=\"%s\"", type.align == ALIGN_RIGHT ? "end" : "middle");
    if (type.size > 0)
        bytes_printf(body, " font-size=\"%g\"", type.size);
    if (type.colour)
        bytes_printf(body, " fill=\"%s\"", type.colour);
    bytes_puts(body, type.bold ? " font-weight=\"bold\">" : ">");
}

void svg_text(Svg *svg, Point at, Type type, const char *text)
{
    open_text(&svg->body, at, type);
    if (type.width > 0 && text_ems(text) * type_em(type) > type.width) {
        markup_shortened(&svg->body, text, type.width / type_em(type));
        bytes_puts(&svg->body, "<title>");
        markup_text(&svg->body, text);
        bytes_puts(&svg->body, "</title>");
    } else {
        markup_text(&svg->body, text);
    }
    bytes_puts(&svg->body, "</text>\n");
    double ahead = svg_text_width(type, text) * (ALIGN_RIGHT - type.align) / 2;
    svg_reach(svg, (Point){at.x + (type.upwards ? 0 : ahead), at.y + type_size(type) / 2});
}

void svg_path_point(Svg *svg, Point point, bool first)
{
    bytes_printf(&svg->body, "%c%.1f %.1f", first ? 'M' : ' ', point.x, point.y);
}

void svg_line(Svg *svg, Point from, Point to, const char *style)
{
    bytes_puts(&svg->body, "<path d=\"");
    svg_path_point(svg, from, true);
    svg_path_point(svg, to, false);
    bytes_printf(&svg->body, "\" %s/>\n", style);
}

void svg_box(Svg *svg, Box box, const char *style)
{
    bytes_printf(&svg->body, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n",
                 box.left, box.top, box.right - box.left, box.bottom - box.top, style);
    svg_reach(svg, (Point){box.right, box.bottom});
}

/* Cut off the words that fit in a width, and return the rest. */
static char *break_line(char *text, Type type)
{
    char *last_break = NULL;
    for (char *end = text;; end++) {
        end += strcspn(end, " ");
        char next = *end;
        *end = '\0';
        bool fits = text_ems(text) * type_em(type) <= type.width;
        *end = next;
        if (!fits && last_break) {
            *last_break = '\0';
            return last_break + 1;
        }
        if (!next)
            return end;
        last_break = end;
    }
}

static void set_caption(Svg *svg)
{
    Type type = {.size = CAPTION_SIZE, .colour = FAINT_INK, .width = svg->width - MARGIN};
    double y = svg->height + 6;
    for (char *line = svg->caption.data, *rest; line && *line; line = rest) {
        rest = break_line(line, type);
        svg_text(svg, (Point){MARGIN, y += CAPTION_PITCH}, type, line);
    }
}

void svg_finish(Svg *svg, Bytes *out)
{
    Type heading = {.size = TITLE_SIZE, .bold = true, .width = fmax(svg->width, LEAST_TITLE_WIDTH)};
    svg_text(svg, (Point){MARGIN, -TITLE_SIZE / 2.0}, heading, svg->title.data);
    svg_reach(svg, (Point){LEAST_WIDTH, 0});
    set_caption(svg);
    int width = (int)svg->width + MARGIN, height = (int)svg->height + TITLE_HEIGHT + MARGIN;
    bytes_printf(out,
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                 "viewBox=\"0 0 %d %d\" role=\"img\" fill=\"" INK "\" font-size=\"%d\" "
                 "font-family=\"Helvetica, Arial, sans-serif\">\n<title>",
                 width, height, width, height, TEXT_SIZE);
    markup_text(out, svg->title.data);
    bytes_printf(out,
                 "</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
                 "<g transform=\"translate(0 %d)\">\n",
                 width, height, TITLE_HEIGHT);
    bytes_append(out, svg->body.data, svg->body.size);
    bytes_puts(out, "</g>\n</svg>\n");
    bytes_free(&svg->body);
    bytes_free(&svg->title);
    bytes_free(&svg->caption);
}
