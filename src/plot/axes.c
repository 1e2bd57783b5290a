#include "plot/axes.h"

#include "csv/date.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICK_PITCH = 50, DATE_PITCH = 110, DECADE_LIMIT = 12, TICK_LIMIT = 9 * DECADE_LIMIT + 1 };
enum { TICK_LENGTH = 5, TICK_SIZE = 11 };

/* The shares of an axis at which 0 stands and the logarithmic scale starts. */
static const double zero_at = 0.025, scale_from = 0.08;

typedef struct {
    double value;
    char label[DATE_SIZE]; /* empty on a minor tick */
} Tick;

static double axis_share(const Axis *axis, double value)
{
    if (!axis->logarithmic)
        return (value - axis->low) / (axis->high - axis->low);
    if (value <= 0)
        return zero_at;
    double share = (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    return axis->with_zero ? scale_from + (1 - scale_from) * share : share;
}

void axis_include(Axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

Point frame_point(const Frame *frame, double x, double y)
{
    const Box *box = &frame->box;
    return (Point){box->left + axis_share(&frame->x, x) * (box->right - box->left),
                   box->bottom - axis_share(&frame->y, y) * (box->bottom - box->top)};
}

static Tick plain_tick(double value)
{
    Tick tick = {value, ""};
    snprintf(tick.label, sizeof tick.label, "%s%.12g", value < 0 ? "\u2212" : "", fabs(value));
    return tick;
}

static Tick power_tick(int factor, int exponent)
{
    static const char *const raised[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                         "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    Tick tick = {factor * pow(10, exponent), ""};
    int size = abs(exponent);
    snprintf(tick.label, sizeof tick.label, "%.0d%s10%s%s%s%s", factor > 1 ? factor : 0,
             factor > 1 ? "\u00d7" : "", exponent < 0 ? "\u207b" : "",
             size >= 100 ? raised[size / 100 % 10] : "", size >= 10 ? raised[size / 10 % 10] : "",
             raised[size % 10]);
    return tick;
}

/* Multiples of 1, 2 or 5 times a power of ten; for dates, of some whole days or minutes. */
static int linear_ticks(const Axis *axis, double length, Tick *ticks)
{
    double rough = fmax((axis->high - axis->low) * TICK_PITCH / length, axis->whole);
    double power = pow(10, floor(log10(rough))), ratio = rough / power;
    double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    if (axis->dated) {
        step = rough * DATE_PITCH / TICK_PITCH;
        step = step > 1 ? ceil(step) : ceil(1440 * step) / 1440;
    }
    double first = ceil(axis->low / step);
    int count = 0;
    for (; count < TICK_LIMIT && (first + count) * step <= axis->high; count++) {
        ticks[count] = plain_tick((first + count) * step);
        if (axis->dated)
            date_format(ticks[count].label, ticks[count].value);
    }
    return count;
}

/* Powers of ten, thinned when they are many. Between few, 2 to 9 get ticks, and 2 and 5 labels. */
static int logarithmic_ticks(const Axis *axis, Tick *ticks)
{
    int first = (int)floor(log10(axis->low)), last = (int)ceil(log10(axis->high)), count = 0;
    int stride = DIVIDE_UP(last - first + 1, DECADE_LIMIT);
    bool narrow = axis->high < 400 * axis->low;
    bool plain = axis->low > 1e-4 && axis->high < 1e5;
    if (axis->with_zero)
        ticks[count++] = plain_tick(0);
    for (int exponent = first; exponent <= last; exponent++)
        for (int factor = 1; factor <= (stride == 1 ? 9 : exponent % stride == 0); factor++) {
            Tick tick = power_tick(factor, exponent);
            if (tick.value < axis->low || tick.value > axis->high)
                continue;
            if (factor > 1 && !(narrow && (factor == 2 || factor == 5)))
                tick.label[0] = '\0';
            else if (plain)
                tick = plain_tick(tick.value);
            ticks[count++] = tick;
        }
    return count;
}

static int axis_ticks(const Axis *axis, double length, Tick ticks[TICK_LIMIT])
{
    return axis->logarithmic ? logarithmic_ticks(axis, ticks) : linear_ticks(axis, length, ticks);
}

static const char grid_style[] = "stroke=\"#e4e4e4\"",
                  rule_style[] = "fill=\"none\" stroke=\"" FAINT_INK "\"";

/* A tick stands at a point of the frame, and its grid line runs to the opposite one. */
static void draw_tick(Svg *svg, const Tick *tick, Point at, Point opposite, bool grid)
{
    bool below = at.x == opposite.x;
    double length = tick->label[0] ? TICK_LENGTH : TICK_LENGTH / 2.0;
    svg_line(svg, at, below ? (Point){at.x, at.y + length} : (Point){at.x - length, at.y},
             rule_style);
    if (!tick->label[0])
        return;
    if (grid)
        svg_line(svg, at, opposite, grid_style);
    svg_text(svg, below ? (Point){at.x, at.y + 15} : (Point){at.x - 8, at.y},
             (Type){below ? ALIGN_CENTRE : ALIGN_RIGHT, .size = TICK_SIZE}, tick->label);
}

void frame_draw(Svg *svg, const Frame *frame)
{
    Box box = frame->box;
    Tick ticks[TICK_LIMIT];
    for (int i = 0, count = axis_ticks(&frame->x, box.right - box.left, ticks); i < count; i++) {
        double x = frame_point(frame, ticks[i].value, frame->y.low).x;
        draw_tick(svg, &ticks[i], (Point){x, box.bottom}, (Point){x, box.top}, frame->x.grid);
    }
    svg_text(svg, (Point){(box.left + box.right) / 2, box.bottom + 35},
             (Type){.align = ALIGN_CENTRE}, frame->x.title);
    if (frame->y.title) {
        for (int i = 0, count = axis_ticks(&frame->y, 1.3 * (box.bottom - box.top), ticks);
             i < count; i++) {
            double y = frame_point(frame, frame->x.low, ticks[i].value).y;
            draw_tick(svg, &ticks[i], (Point){box.left, y}, (Point){box.right, y}, frame->y.grid);
        }
        svg_text(svg, (Point){MARGIN + 4, (box.top + box.bottom) / 2},
                 (Type){ALIGN_CENTRE, .upwards = true}, frame->y.title);
    }
    svg_box(svg, box, rule_style);
}
