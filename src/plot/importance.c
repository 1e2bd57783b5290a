/* A bar for each input, the greatest first. */
#include "base/memory.h"
#include "plot/axes.h"
#include "plot/marker.h"
#include "plot/subject.h"

#include <math.h>

enum { BAR_LIMIT = 30, BAR_PITCH = 19, BARS_WIDTH = 440 };

typedef struct {
    double percent;
    int input;
} Bar;

static int by_length(const void *first, const void *second)
{
    const Bar *a = first, *b = second;
    return a->percent == b->percent ? a->input - b->input : a->percent < b->percent ? 1 : -1;
}

static void draw_bar(Svg *svg, const Frame *frame, int place, double percent, const char *name)
{
    Point start = frame_point(frame, 0, place), end = frame_point(frame, percent, place);
    char text[32];
    snprintf(text, sizeof text, "fill=\"%s\"", series_colour(0, 1).text);
    svg_box(svg, (Box){start.x, start.y - 6.5, end.x, end.y + 6.5}, text);
    svg_text(svg, (Point){start.x - 7, start.y}, (Type){ALIGN_RIGHT, .width = LABEL_WIDTH}, name);
    snprintf(text, sizeof text, "%.1f", percent);
    svg_text(svg, (Point){end.x + 5, end.y}, (Type){.size = SMALL_SIZE, .colour = FAINT_INK}, text);
}

void importance_draw(Svg *svg, const double *shares, char *const *names, int count)
{
    Bar *bars = NEW(Bar, count);
    for (int i = 0; i < count; i++)
        bars[i] = (Bar){100 * shares[i], i};
    qsort(bars, (size_t)count, sizeof *bars, by_length);
    int shown = MIN(count, BAR_LIMIT);
    double left = 0, rest = 0;
    for (int i = 0; i < shown; i++)
        left = fmax(left, svg_text_width((Type){.width = LABEL_WIDTH}, names[bars[i].input]));
    left += MARGIN + 7;
    Frame frame = {{left, FRAME_TOP, left + BARS_WIDTH, FRAME_TOP + (shown + 0.5) * BAR_PITCH},
                   {"importance (%)", 0, fmax(1.12 * bars[0].percent, 0.1), .grid = true},
                   {NULL, shown - 0.25, -0.75, .grid = false}};
    frame_draw(svg, &frame);
    for (int i = 0; i < shown; i++)
        draw_bar(svg, &frame, i, bars[i].percent, names[bars[i].input]);
    for (int i = shown; i < count; i++)
        rest += bars[i].percent;
    bytes_puts(&svg->caption,
               "A bar is a column's share of the model's decisions, over all its categories. ");
    if (shown < count)
        bytes_printf(&svg->caption, "Not shown: %d more, with %.1f%% together.", count - shown,
                     rest);
    free(bars);
}
