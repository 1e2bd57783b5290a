#include "plot/tracefile.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

/* A bin of x ends this many times further than it starts: about a pixel, over 3 decades. */
static const double bin_ratio = 1.012;

TraceFile *trace_file_new(const char *name, const char *x, const char *y)
{
    TraceFile *trace = NEW(TraceFile, 1);
    *trace = (TraceFile){.name = name, .columns = {"seed", "step", "wrong", x, y}};
    return trace;
}

static void keep(Curve *curve, Point point)
{
    int latest = curve->count - 1;
    if (latest >= 0 && curve->points[latest].x == point.x && curve->points[latest].y == point.y)
        return;
    if (curve->count == curve->capacity)
        RESIZE(curve->points, curve->capacity += curve->capacity + 16);
    curve->points[curve->count++] = point;
}

static void close_bin(Curve *curve)
{
    bool rising = curve->low.x < curve->high.x;
    keep(curve, rising ? curve->low : curve->high);
    keep(curve, rising ? curve->high : curve->low);
}

static void extend(Curve *curve, Point point)
{
    if (curve->count == 0 || point.x > curve->bin_end) {
        if (curve->count == 0)
            keep(curve, point);
        else
            close_bin(curve);
        curve->low = curve->high = point;
        curve->bin_end = point.x * bin_ratio;
    }
    if (point.y < curve->low.y)
        curve->low = point;
    if (point.y > curve->high.y)
        curve->high = point;
    curve->last = point;
}

/* Seeds may take turns. One whose steps start again is a new run, as in files joined by cat. */
static Curve *curve_of(TraceFile *trace, const char *seed, double step)
{
    int at = trace->count - 1;
    while (at >= 0 &&
           (trace->curves[at].seed[0] != seed[0] || strcmp(trace->curves[at].seed, seed) != 0))
        at--;
    if (at >= 0 && step >= trace->curves[at].step)
        return &trace->curves[at];
    if (trace->count == RUN_LIMIT) {
        if (at >= 0)
            trace->curves[at].step = HUGE_VAL;
        trace->more = true;
        return NULL;
    }
    trace->curves[trace->count].seed = text_copy(seed);
    return &trace->curves[trace->count++];
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Cut off the next cell; NULL at the end of the line or at a comment. */
static char *next_cell(char **rest)
{
    char *cell = *rest;
    while (is_blank(*cell))
        cell++;
    if (!*cell || *cell == '#')
        return NULL;
    char *end = cell;
    while (*end && !is_blank(*end))
        end++;
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return cell;
}

static void read_names(TraceFile *trace, char *line)
{
    for (int field = 0; field < TRACE_FIELDS; field++)
        trace->places[field] = -1;
    if (strchr("#", line[strspn(line, " \t\r\n")]))
        return;
    if (!trace->columns[TRACE_Y])
        trace->columns[TRACE_Y] = strstr(line, " fitness") ? "fitness" : "error";
    for (const char *name; (name = next_cell(&line)); trace->width++)
        for (int field = 0; field < TRACE_FIELDS; field++)
            if (strcmp(name, trace->columns[field]) == 0)
                trace->places[field] = trace->width;
    for (int field = 0; trace->width > 0 && field < TRACE_FIELDS; field++)
        if (trace->places[field] < 0)
            fail("%s:%ld: %s: there is no column named %s", trace->name, trace->line,
                 field <= TRACE_STEP ? "neither a model nor a trace that -l wrote" : "bad trace",
                 trace->columns[field]);
    if (trace->width > 0)
        trace->cells = NEW(char *, trace->width);
}

/* A run that diverged has an error of nan or inf. */
static double value_of(const TraceFile *trace, int field)
{
    const char *cell = trace->cells[trace->places[field]];
    double value;
    if (real_parse(cell, &value) && (value >= 0 || strcmp(trace->columns[field], "fitness") == 0))
        return value;
    const char *size = cell + (*cell == '-');
    if (field != TRACE_Y || (strcmp(size, "nan") != 0 && strcmp(size, "inf") != 0))
        fail("%s:%ld: %s is \"%.40s\", not a number from 0 up", trace->name, trace->line,
             trace->columns[field], cell);
    return NAN;
}

static void read_row(TraceFile *trace)
{
    const char *seed = trace->cells[trace->places[TRACE_SEED]];
    if (strcmp(seed, trace->columns[TRACE_SEED]) == 0)
        return;
    double step = value_of(trace, TRACE_STEP), wrong = value_of(trace, TRACE_WRONG);
    Point point = {value_of(trace, TRACE_X), value_of(trace, TRACE_Y)};
    Curve *curve = curve_of(trace, seed, step);
    if (!curve)
        return;
    curve->step = step;
    curve->solved = wrong == 0;
    if (isnan(point.y))
        trace->skipped++;
    else
        extend(curve, point);
}

void trace_file_read(TraceFile *trace, char *line)
{
    trace->line++;
    if (trace->width == 0) {
        read_names(trace, line);
        return;
    }
    bool ended = strchr(line, '\n');
    int width = 0;
    for (char *cell; (cell = next_cell(&line)); width++)
        if (width < trace->width)
            trace->cells[width] = cell;
    if (width == trace->width)
        read_row(trace);
    else if (width > 0 && width < trace->width && !ended)
        notice("%s:%ld: the last row is unfinished, and is left out", trace->name, trace->line);
    else if (width > 0)
        fail("%s:%ld: expected %d columns, found %d", trace->name, trace->line, trace->width,
             width);
}

void trace_file_finish(TraceFile *trace)
{
    bool empty = true;
    for (Curve *curve = trace->curves; curve < trace->curves + trace->count; curve++)
        if (curve->count > 0) {
            close_bin(curve);
            keep(curve, curve->last);
            empty = false;
        }
    if (empty)
        fail("%s: there are no rows to draw", trace->name);
}

void trace_file_free(TraceFile *trace)
{
    for (int i = 0; i < trace->count; i++) {
        free(trace->curves[i].seed);
        free(trace->curves[i].points);
    }
    free(trace->cells);
    free(trace);
}
