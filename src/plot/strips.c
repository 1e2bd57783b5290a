#include "plot/strips.h"

#include "plot/axes.h"
#include "plot/marker.h"

#include <math.h>

enum { PITCH = 34, WIDTH = 560, DOT_LIMIT = 200 };

static Axis axis_around(const double *percents, int count)
{
    double low = 100, high = 0;
    for (int i = 0; i < count; i++) {
        low = fmin(low, percents[i]);
        high = fmax(high, percents[i]);
    }
    double margin = fmax(0.04 * (high - low), 0.25);
    return (Axis){"test accuracy (%)", low - margin, high + margin, .grid = true};
}

static void draw_strip(Svg *svg, const Frame *frame, int model, const double *percents, int splits)
{
    int dots = MIN(splits, DOT_LIMIT);
    double mean = 0;
    for (int split = 0; split < splits; split++)
        mean += percents[split] / splits;
    for (int split = 0; split < dots; split++) {
        double offset = 0.5 * ((split + 0.5) / dots - 0.5);
        marker_draw(svg, frame_point(frame, percents[split], model + offset), 0, 3, MARK_SOLID);
    }
    svg_line(svg, frame_point(frame, mean, model - 0.38), frame_point(frame, mean, model + 0.38),
             "stroke=\"" INK "\" stroke-width=\"2\"");
}

void strips_draw(Svg *svg, char *const *names, int models, const double *percents, int splits)
{
    Type type = {ALIGN_RIGHT, .width = LABEL_WIDTH};
    double left = MARGIN + svg_widest(type, names, models) + 8;
    Frame frame = {{left, FRAME_TOP, left + WIDTH, FRAME_TOP + models * PITCH},
                   axis_around(percents, models * splits),
                   {.low = models - 0.5, .high = -0.5}};
    for (int model = 1; model < models; model += 2)
        svg_box(
            svg,
            (Box){left, FRAME_TOP + model * PITCH, left + WIDTH, FRAME_TOP + (model + 1) * PITCH},
            "fill=\"#f4f4f4\"");
    frame_draw(svg, &frame);
    for (int model = 0; model < models; model++) {
        svg_text(svg, (Point){left - 8, frame_point(&frame, 0, model).y}, type, names[model]);
        draw_strip(svg, &frame, model, percents + (ptrdiff_t)model * splits, splits);
    }
    bytes_puts(&svg->title, "Test accuracy on each split");
    bytes_puts(&svg->caption, "A dot is a split, and the bar is the mean. ");
    if (splits > DOT_LIMIT)
        bytes_printf(&svg->caption, "The first %d of the %d splits have dots.", DOT_LIMIT, splits);
}
