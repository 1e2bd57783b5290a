#include "plot/marker.h"

#include <math.h>
#include <stdio.h>

enum { LEGEND_PITCH = 19, LEGEND_COLUMNS = 3, LEGEND_INDENT = 18 };

/* After Okabe and Ito, and Paul Tol. Those that share a shape differ in more than red or green. */
static const uint32_t colours[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
                                   0x332288, 0xf0e442, 0x882255, 0x888888, 0xaa4499, 0xffaabb,
                                   0x225522, 0x999933, 0x44aa99, 0xbbcc33, 0x663333};

/* Corners go round a centre; a second radius puts dents between them. The areas are alike. */
static const struct {
    int corners;
    double turn, radius, dent;
} shapes[] = {
    {0, 0, 1, 0},      {4, 0.125, 1.25, 0},   {3, 0, 1.4, 0},
    {4, 0, 1.3, 0},    {3, 0.5, 1.4, 0},      {5, 0, 1.55, 0.68},
    {3, 0.25, 1.4, 0}, {4, 0.125, 1.6, 0.58}, {3, 0.75, 1.4, 0},
};

static Colour blend(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |=
            (uint32_t)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share)
            << shift;
    Colour colour;
    snprintf(colour.text, sizeof colour.text, "#%06x", (unsigned)(mixed & 0xffffff));
    return colour;
}

Colour series_colour(int series, double strength)
{
    return blend(0xffffff, series == NO_SERIES ? 0x444444 : colours[series % LENGTH(colours)],
                 strength);
}

Colour signed_colour(double value)
{
    static const uint32_t ramps[2][3] = {{0xf7f7f7, 0x67a9cf, 0x17508f},
                                         {0xf7f7f7, 0xef8a62, 0x9c1127}};
    const uint32_t *ramp = ramps[value > 0];
    double place = 2 * fmin(fabs(value), 1);
    return place < 1 ? blend(ramp[0], ramp[1], place) : blend(ramp[1], ramp[2], place - 1);
}

static void open_shape(Svg *svg, Point at, int shape, double radius)
{
    int points = shapes[shape].corners * (shapes[shape].dent > 0 ? 2 : 1);
    if (points == 0) {
        bytes_printf(&svg->body, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"", at.x, at.y, radius);
        return;
    }
    bytes_puts(&svg->body, "<path d=\"");
    for (int i = 0; i < points; i++) {
        double angle = 2 * M_PI * (shapes[shape].turn + (double)i / points);
        bool dented = shapes[shape].dent > 0 && i % 2;
        double reach = radius * (dented ? shapes[shape].dent : shapes[shape].radius);
        svg_path_point(svg, (Point){at.x + reach * sin(angle), at.y - reach * cos(angle)}, i == 0);
    }
    bytes_puts(&svg->body, "z\"");
}

void marker_draw(Svg *svg, Point at, int series, double radius, Mark mark)
{
    Colour colour = series_colour(series, 1);
    int shape = series == NO_SERIES ? 0 : series % LENGTH(shapes);
    /* A halo sets a bold marker off from those around it, and the rows beneath it show through. */
    if (mark == MARK_BOLD) {
        open_shape(svg, at, shape, radius);
        bytes_puts(
            &svg->body,
            " fill=\"none\" stroke=\"#fff\" stroke-width=\"4\" stroke-linejoin=\"round\"/>\n");
    }
    open_shape(svg, at, shape, radius);
    if (mark == MARK_HOLLOW)
        bytes_printf(&svg->body, " fill=\"#fff\" stroke=\"%s\" stroke-width=\"1.5\"/>\n",
                     colour.text);
    else
        bytes_printf(&svg->body, " fill=\"%s\" stroke=\"" INK "\" %s/>\n", colour.text,
                     mark == MARK_BOLD ? "stroke-width=\"1.6\" fill-opacity=\".55\""
                                       : "stroke-width=\".4\"");
}

void marker_ring(Svg *svg, Point at, double radius)
{
    open_shape(svg, at, 0, 1.6 * radius + 1.2);
    bytes_puts(&svg->body, " fill=\"none\" stroke=\"#000\"/>\n");
}

void legend_draw(Svg *svg, Point corner, double height, const char *heading, char *const *names,
                 int count)
{
    Type type = {.width = LABEL_WIDTH};
    int room = MAX((int)(height / LEGEND_PITCH) - 1, 2);
    int lines = MIN(count, room * LEGEND_COLUMNS), rows = DIVIDE_UP(lines, DIVIDE_UP(lines, room));
    double column_width = svg_widest(type, names, lines) + 2 * LEGEND_INDENT;
    corner.y += TEXT_SIZE / 2.0;
    svg_text(svg, corner, (Type){.bold = true, .width = LABEL_WIDTH}, heading);
    for (int i = 0; i < lines; i++) {
        int column = i / rows, row = i % rows + 1;
        Point at = {corner.x + column * column_width, corner.y + row * LEGEND_PITCH};
        if (i == lines - 1 && lines < count) {
            char rest[32];
            snprintf(rest, sizeof rest, "and %d more", count - i);
            svg_text(svg, at, type, rest);
        } else {
            marker_draw(svg, (Point){at.x + 6, at.y}, i, 4.5, MARK_SOLID);
            svg_text(svg, (Point){at.x + LEGEND_INDENT, at.y}, type, names[i]);
        }
    }
}
