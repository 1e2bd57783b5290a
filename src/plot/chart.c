#include "plot/chart.h"

#include "base/memory.h"
#include "plot/marker.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A chart is narrow enough to be read on a phone. */
enum { LEFT = 84, WIDTH = 290, HEIGHT = 200, NAME_WIDTH = 200, NAME_PITCH = 20, LEGEND_PITCH = 17 };
enum { DOT_LIMIT = 1000 };

static const Type name_type = {ALIGN_RIGHT, .width = NAME_WIDTH};
static const char guide_style[] = "stroke=\"#888\" stroke-dasharray=\"4 3\"";

static void pad(Axis *axis, double share)
{
    double span = axis->high - axis->low, size = fmax(fabs(axis->low), fabs(axis->high));
    double margin = span > 1e-9 * size ? share * span : size > 0 ? 0.01 * size : 1;
    axis->low -= margin;
    axis->high += margin;
}

static void fit_axis(Axis *axis, const Series *series, int count, bool of_x, bool of_y)
{
    if (axis->low == axis->high) {
        axis->low = HUGE_VAL;
        axis->high = -HUGE_VAL;
    }
    for (int s = 0; s < count; s++)
        for (const Point *p = series[s].points; p < series[s].points + series[s].count; p++) {
            axis_include(axis, of_x ? p->x : p->y);
            axis_include(axis, of_y ? p->y : p->x);
        }
    pad(axis, 0.04);
    axis->grid = true;
}

/* Draw a frame with a row for each name. */
static Frame frame_of_names(Svg *svg, Axis x, char *const *names, int count, double pitch)
{
    double left = MARGIN + svg_widest(name_type, names, count) + 8;
    Frame frame = {{left, FRAME_TOP, left + WIDTH, FRAME_TOP + count * pitch},
                   x,
                   {.low = count - 0.5, .high = -0.5}};
    for (int i = 0; i < count; i++) {
        double top = FRAME_TOP + i * pitch;
        if (i % 2)
            svg_box(svg, (Box){left, top, left + WIDTH, top + pitch}, "fill=\"#f4f4f4\"");
        svg_text(svg, (Point){left - 8, top + pitch / 2}, name_type, names[i]);
    }
    frame_draw(svg, &frame);
    if (x.low < 0 && x.high > 0)
        svg_line(svg, frame_point(&frame, 0, -0.5), frame_point(&frame, 0, count - 0.5),
                 guide_style);
    return frame;
}

static void draw_line(Svg *svg, const Frame *frame, const Series *series)
{
    bytes_puts(&svg->body, "<path d=\"");
    Point last = {0, 0};
    for (int i = 0; i < series->count; i++) {
        Point at = frame_point(frame, series->points[i].x, series->points[i].y);
        if (i == 0 || i == series->count - 1 || hypot(at.x - last.x, at.y - last.y) >= 1)
            svg_path_point(svg, last = at, i == 0);
    }
    bytes_printf(&svg->body, "\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.7\"/>\n",
                 series_colour(series->colour, 1).text);
}

static void draw_series(Svg *svg, const Frame *frame, const Series *series)
{
    if (series->style == SERIES_LINE || series->style == SERIES_MARKED_LINE)
        draw_line(svg, frame, series);
    for (int i = 0; i < series->count; i++) {
        Point at = frame_point(frame, series->points[i].x, series->points[i].y);
        /* A plain line has one marker, so that it does not hang on colour alone. */
        int marked = (int)(series->count * (0.2 + 0.07 * (series->colour % 8)));
        if (series->style == SERIES_TICKS)
            svg_line(svg, (Point){at.x, at.y - 11}, (Point){at.x, at.y + 11},
                     "stroke=\"" INK "\" stroke-width=\"2\"");
        else if (series->style != SERIES_LINE || i == marked)
            marker_draw(svg, at, series->colour,
                        series->style == SERIES_DOTS && series->count > 300 ? 1.7 : 3, MARK_SOLID);
    }
}

/* The entries flow in lines below the frame. */
static void draw_legend(Svg *svg, const Box *box, const Series *series, int count)
{
    Type type = {.width = WIDTH};
    Point at = {box->left, box->bottom + 58};
    for (int s = 0; s < count; s++) {
        if (!series[s].name)
            continue;
        double width = 14 + svg_text_width(type, series[s].name);
        if (at.x > box->left && at.x + width > box->right)
            at = (Point){box->left, at.y + LEGEND_PITCH};
        marker_draw(svg, (Point){at.x + 4, at.y}, series[s].colour, 4, MARK_SOLID);
        svg_text(svg, (Point){at.x + 14, at.y}, type, series[s].name);
        at.x += width + 12;
    }
}

void chart_draw(Svg *svg, Chart chart, const Series *series, int count)
{
    fit_axis(&chart.x, series, count, true, chart.diagonal);
    fit_axis(&chart.y, series, count, chart.diagonal, true);
    Frame frame = {{LEFT, FRAME_TOP, LEFT + WIDTH, FRAME_TOP + (chart.diagonal ? WIDTH : HEIGHT)},
                   chart.x,
                   chart.y};
    if (chart.names)
        frame = frame_of_names(svg, chart.x, chart.names, chart.name_count,
                               chart.name_count > 12 ? NAME_PITCH : 1.5 * NAME_PITCH);
    else
        frame_draw(svg, &frame);
    for (int s = 0; s < count; s++)
        draw_series(svg, &frame, &series[s]);
    if (chart.diagonal)
        svg_line(svg, (Point){frame.box.left, frame.box.bottom},
                 (Point){frame.box.right, frame.box.top}, guide_style);
    draw_legend(svg, &frame.box, series, count);
}

void predictions_draw(Svg *svg, const Point *points, int count, const char *target)
{
    int shown = MIN(count, DOT_LIMIT);
    Point *dots = NEW(Point, shown);
    for (int64_t i = 0; i < shown; i++)
        dots[i] = points[i * count / shown];
    Bytes title = {0};
    bytes_printf(&title, "true %s", target);
    chart_draw(svg, (Chart){{.title = title.data}, {.title = "predicted"}, .diagonal = true},
               &(Series){.style = SERIES_DOTS, .points = dots, .count = shown}, 1);
    bytes_puts(&svg->caption, "A dot is a row, and on the dashed line it is predicted exactly. ");
    if (shown < count)
        bytes_printf(&svg->caption, "Of the %d, %d are drawn. ", count, shown);
    bytes_free(&title);
    free(dots);
}

static int by_length(const void *first, const void *second)
{
    const Bar *a = first, *b = second;
    if (fabs(a->value) == fabs(b->value))
        return strcmp(a->name, b->name);
    return fabs(a->value) < fabs(b->value) ? 1 : -1;
}

void bars_sort(Bar *bars, int count)
{
    qsort(bars, (size_t)count, sizeof *bars, by_length);
}

static void draw_bar(Svg *svg, const Frame *frame, int place, Bar bar, int decimals)
{
    double error = fmax(bar.error, 0);
    Point start = frame_point(frame, fmin(bar.value, 0), place);
    Point end = frame_point(frame, fmax(bar.value, 0), place);
    char text[32];
    snprintf(text, sizeof text, "fill=\"%s\"", series_colour(bar.value < 0, 0.85).text);
    svg_box(svg, (Box){start.x, start.y - 6.5, end.x, end.y + 6.5}, text);
    Point reach = frame_point(frame, bar.value + error, place);
    if (error > 0)
        svg_line(svg, frame_point(frame, bar.value - error, place), reach, "stroke=\"" INK "\"");
    snprintf(text, sizeof text, decimals ? "%s%.*f" : "%s%.*g", bar.value < 0 ? "\u2212" : "",
             decimals ? decimals : 3, fabs(bar.value));
    svg_text(svg, (Point){fmax(end.x, reach.x) + 5, end.y},
             (Type){.size = SMALL_SIZE, .colour = FAINT_INK}, text);
}

void bars_draw(Svg *svg, const Bar *bars, int count, const char *axis_title, int decimals)
{
    int shown = MIN(count, BAR_LIMIT);
    char *names[BAR_LIMIT] = {NULL};
    Axis axis = {axis_title, .grid = true};
    for (int i = 0; i < shown; i++) {
        names[i] = (char *)bars[i].name;
        axis_include(&axis, bars[i].value - fmax(bars[i].error, 0));
        axis_include(&axis, bars[i].value + fmax(bars[i].error, 0));
    }
    axis.high += axis.high > axis.low ? 0.2 * (axis.high - axis.low) : 1;
    axis.low *= 1.05;
    Frame frame = frame_of_names(svg, axis, names, shown, NAME_PITCH);
    for (int i = 0; i < shown; i++)
        draw_bar(svg, &frame, i, bars[i], decimals);
    if (shown < count)
        bytes_printf(&svg->caption, "Not shown: %d more. ", count - shown);
}
