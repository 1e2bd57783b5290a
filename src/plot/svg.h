/* A picture in the making. Lengths are pixels, and y grows downwards. */
#ifndef BROOD_SVG_H
#define BROOD_SVG_H

#include "base/bytes.h"

enum { MARGIN = 16, TEXT_SIZE = 12, SMALL_SIZE = 10, LABEL_WIDTH = 300 };

#define INK "#222"
#define FAINT_INK "#555"

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, right, bottom;
} Box;

static inline Box box_around(Point centre, double width, double height)
{
    return (Box){centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
                 centre.y + height / 2};
}

/* It starts as {0}, and grows right and down to hold what is drawn. */
typedef struct {
    Bytes body;
    Bytes title, caption; /* plain text, set above and below the body */
    double width, height;
} Svg;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

/* How to set a line of text. Zeros mean TEXT_SIZE, INK and any width. */
typedef struct {
    Align align;
    double size, width;
    const char *colour;
    bool upwards, bold;
} Type;

/* Whatever the bytes of users' text, these make well-formed UTF-8 XML of it, for SVG or HTML. */

/* Append text, fit for an element or a quoted attribute. Bytes that are not UTF-8 become U+FFFD. */
void markup_text(Bytes *markup, const char *text);
/* The same, with an ellipsis for as much of its middle as makes it wider than ems. */
void markup_shortened(Bytes *markup, const char *text, double ems);

/* The width of text in ems, in the widest of the common sans-serif fonts. */
double text_ems(const char *text);
/* Release each text, and the array. */
void texts_free(char **texts, int count);

/* Make the picture reach a point. Text and boxes do this themselves. */
void svg_reach(Svg *svg, Point point);
/* Set text with the middle of its height at the point. */
void svg_text(Svg *svg, Point at, Type type, const char *text);
/* How wide that text would be. */
double svg_text_width(Type type, const char *text);
/* How wide the widest of these would be. */
double svg_widest(Type type, char *const *texts, int count);
/* A style is SVG attributes. */
void svg_line(Svg *svg, Point from, Point to, const char *style);
void svg_box(Svg *svg, Box box, const char *style);
/* Append a point to the path that is being written, as its first or a later one. */
void svg_path_point(Svg *svg, Point point, bool first);

/* Append the whole <svg> element, and free the picture. It has no ids, so a page may hold many. */
void svg_finish(Svg *svg, Bytes *out);

#endif
