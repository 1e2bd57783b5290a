/* Learning curves on logarithmic axes: a colour for each file, or for each run of a small one. */
#include "base/memory.h"
#include "plot/axes.h"
#include "plot/marker.h"
#include "plot/tracefile.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 600, HEIGHT = 400, SEED_LIMIT = 7 };

typedef struct {
    const Curve *curve;
    int series;
} Line;

static const char *axis_title(const char *column)
{
    static const char *const titles[][2] = {{"presentations", "patterns presented"},
                                            {"step", "step (epoch or generation)"},
                                            {"evaluations", "evaluations of the fitness"},
                                            {"error", "mean squared error"},
                                            {"wrong", "patterns outside the tolerance"}};
    for (int i = 0; i < LENGTH(titles); i++)
        if (strcmp(column, titles[i][0]) == 0)
            return titles[i][1];
    return column;
}

static void include(Axis *axis, double value)
{
    if (value != 0)
        axis_include(axis, value);
    else
        axis->with_zero = true;
}

/* Leave a margin, and span enough for two ticks. A fitness below 0 needs a linear axis. */
static void widen(Axis *axis)
{
    if (axis->low < 0) {
        axis->logarithmic = false;
        axis->low *= 1.03;
        axis->high = 1.03 * axis->high - 0.03 * axis->low;
        return;
    }
    if (axis->high == 0)
        axis->low = axis->high = 1;
    double span = log(axis->high) - log(axis->low);
    double margin = exp(fmax(0.03 * span, (log(6) - span) / 2));
    axis->low = fmax(axis->low / margin, DBL_MIN);
    axis->high = fmin(axis->high * margin, DBL_MAX);
}

static Frame frame_around(const Line *lines, int count, const TraceFile *trace)
{
    Axis axis = {.low = HUGE_VAL, .logarithmic = true, .grid = true};
    Frame frame = {{FRAME_LEFT, FRAME_TOP, FRAME_LEFT + WIDTH, FRAME_TOP + HEIGHT}, axis, axis};
    frame.x.title = axis_title(trace->columns[TRACE_X]);
    frame.y.title = axis_title(trace->columns[TRACE_Y]);
    for (const Line *line = lines; line < lines + count; line++)
        for (int i = 0; i < line->curve->count; i++) {
            include(&frame.x, line->curve->points[i].x);
            include(&frame.y, line->curve->points[i].y);
        }
    widen(&frame.x);
    widen(&frame.y);
    return frame;
}

/* Of the points in one column of pixels, the highest and the lowest make the whole mark. */
static int draw_column(Svg *svg, const Frame *frame, const Curve *curve, int first, double width)
{
    const Point *points = curve->points;
    double end = frame_point(frame, points[first].x, 0).x + width;
    int low = first, high = first, next = first + 1;
    for (; next < curve->count - 1 && frame_point(frame, points[next].x, 0).x < end; next++) {
        low = points[next].y < points[low].y ? next : low;
        high = points[next].y > points[high].y ? next : high;
    }
    const Point *earlier = &points[MIN(low, high)], *later = &points[MAX(low, high)];
    Point from = frame_point(frame, earlier->x, earlier->y);
    Point to = frame_point(frame, later->x, later->y);
    svg_path_point(svg, from, false);
    if (fabs(to.y - from.y) > width)
        svg_path_point(svg, to, false);
    return next;
}

/* The more lines, the finer, fainter and coarser each one. */
static void draw_line(Svg *svg, const Frame *frame, const Line *line, int lines)
{
    const Curve *curve = line->curve;
    double crowding = sqrt(lines);
    bytes_puts(&svg->body, "<path d=\"");
    svg_path_point(svg, frame_point(frame, curve->points[0].x, curve->points[0].y), true);
    for (int i = 1; i < curve->count;)
        i = draw_column(svg, frame, curve, i, fmax(crowding / 3, 1));
    bytes_printf(&svg->body,
                 "\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\" stroke-opacity=\"%.2f\" "
                 "stroke-linejoin=\"round\"/>\n",
                 series_colour(line->series, 1).text, 0.7 + 1.3 / crowding,
                 fmin(0.3 + 1.5 / crowding, 1));
}

static void draw_legend(Svg *svg, Point corner, TraceFile *const *traces, int series, bool by_seed)
{
    char **names = NEW(char *, series);
    for (int i = 0; i < series; i++) {
        Bytes name = {0};
        bytes_puts(&name, by_seed ? traces[0]->curves[i].seed : traces[i]->name);
        if (!by_seed && traces[i]->count > 1)
            bytes_printf(&name, " (%s%d runs)", traces[i]->more ? "first " : "", traces[i]->count);
        names[i] = name.data;
    }
    legend_draw(svg, corner, HEIGHT, by_seed ? "seed" : "trace", names, series);
    texts_free(names, series);
}

static void describe(Svg *svg, TraceFile *const *traces, int count)
{
    long skipped = 0;
    for (int i = 0; i < count; i++)
        skipped += traces[i]->skipped;
    bytes_printf(&svg->title, "Learning curves%s%s", count == 1 ? ": " : "",
                 count == 1 ? traces[0]->name : "");
    bytes_puts(&svg->caption, "A line is a run. The marker at its end is filled if the last step "
                              "solved the problem, and hollow otherwise. ");
    if (skipped > 0)
        bytes_printf(&svg->caption, "Steps whose value was not finite are left out (%ld).",
                     skipped);
}

void curves_draw(Svg *svg, TraceFile *const *traces, int count)
{
    bool by_seed = count == 1 && traces[0]->count <= SEED_LIMIT;
    Line *lines = NEW(Line, count * RUN_LIMIT);
    int total = 0;
    /* The files take turns, so that none hides the others. */
    for (int run = 0; run < RUN_LIMIT; run++)
        for (int i = 0; i < count; i++)
            if (traces[i]->curves[run].count > 0)
                lines[total++] = (Line){&traces[i]->curves[run], by_seed ? run : i};
    Frame frame = frame_around(lines, total, traces[0]);
    frame_draw(svg, &frame);
    for (int i = 0; i < total; i++)
        draw_line(svg, &frame, &lines[i], total);
    for (const Line *line = lines; line < lines + total; line++)
        marker_draw(svg, frame_point(&frame, line->curve->last.x, line->curve->last.y),
                    line->series, 3.8, line->curve->solved ? MARK_SOLID : MARK_HOLLOW);
    draw_legend(svg, (Point){frame.box.right + 20, FRAME_TOP}, traces,
                by_seed ? traces[0]->count : count, by_seed);
    describe(svg, traces, count);
    free(lines);
}
