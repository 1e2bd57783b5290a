/* A replicant's map. A row's class is its nearest attractor, so the regions are exact polygons. */
#include "base/fail.h"
#include "base/memory.h"
#include "net/apply.h"
#include "plot/axes.h"
#include "plot/marker.h"
#include "plot/plane.h"
#include "plot/regions.h"

#include <math.h>

enum { SIDE = 540, STRIP_HEIGHT = 300, WIDEST_NAME = 100, ATTRACTOR_RADIUS = 7 };

/* With one dimension, the row's number takes the place of the second. */
static Scatter project_rows(const Net *net, const Plane *plane, const Subject *subject)
{
    const Dataset *rows = subject->rows;
    Scatter scatter = scatter_new(subject);
    for (Dot *dot = scatter.dots; dot < scatter.dots + scatter.count; dot++) {
        float state[NET_DIMENSION_LIMIT];
        net_apply_state(net, rows->x + (ptrdiff_t)dot->row * rows->inputs, 1, state);
        dot->at = plane_project(plane, state);
        if (!isfinite(dot->at.x + dot->at.y))
            fail("row %d is too far from the training rows to have a state", dot->row + 1);
        if (plane->dimensions == 1)
            dot->at.y = dot->row + 1;
    }
    return scatter;
}

static void include(Frame *frame, Point point)
{
    axis_include(&frame->x, point.x);
    axis_include(&frame->y, point.y);
}

static double padded_span(const Axis *axis, double padding)
{
    return fmax((axis->high - axis->low) * (1 + 2 * padding), 1e-3 * (1 + fabs(axis->low)));
}

static void set_span(Axis *axis, double span)
{
    axis->low = (axis->low + axis->high - span) / 2;
    axis->high = axis->low + span;
}

/* A frame around all sites and dots. In a plane both axes have one scale, as distance decides. */
static Frame frame_around(const Regions *regions, const Scatter *scatter, int dimensions)
{
    static const char *const titles[][2] = {{"state", "row"},
                                            {"state, first dimension", "state, second dimension"},
                                            {"projected state, x", "projected state, y"}};
    const char *const *title = titles[MIN(dimensions, 3) - 1];
    Frame frame = {{FRAME_LEFT, FRAME_TOP, FRAME_LEFT + SIDE, FRAME_TOP + SIDE},
                   {title[0], .low = HUGE_VAL, .high = -HUGE_VAL},
                   {title[1], .low = HUGE_VAL, .high = -HUGE_VAL, .whole = dimensions == 1}};
    for (int i = 0; i < regions->count; i++)
        include(&frame, regions->sites[i]);
    for (int i = 0; i < scatter->count; i++)
        include(&frame, scatter->dots[i].at);
    double padding = scatter->count > regions->count ? 0.08 : 0.15;
    double across = padded_span(&frame.x, padding), down = padded_span(&frame.y, padding);
    if (dimensions == 1) {
        frame.box.bottom = FRAME_TOP + STRIP_HEIGHT;
        frame.y.title = scatter->count > 0 ? frame.y.title : NULL;
    } else {
        across = fmax(across, down);
        down = fmax(down, across * STRIP_HEIGHT / SIDE);
        frame.box.bottom = FRAME_TOP + SIDE * down / across;
    }
    set_span(&frame.x, across);
    set_span(&frame.y, down);
    return frame;
}

static void describe(Svg *svg, const Shape *shape)
{
    bytes_printf(&svg->title, "Logic replicant: %d hidden unit%s, %d parameters", shape->hidden,
                 shape->hidden == 1 ? "" : "s", shape_weights(shape));
    bytes_puts(&svg->caption, "Large markers are the attractors. ");
    if (shape->dimensions > 2)
        bytes_printf(&svg->caption,
                     "The state has %d dimensions: this is its projection on a plane that keeps "
                     "the attractors apart. Shading shows the nearest attractor in this plane, "
                     "which may not be the nearest in all dimensions. ",
                     shape->dimensions);
    else
        bytes_puts(&svg->caption, "Shading shows the class that the model answers there. ");
    if (shape->dimensions == 1)
        bytes_puts(&svg->caption, "The state has one dimension: height only spreads the rows. ");
}

static void draw_attractors(Svg *svg, const Regions *regions, const Scatter *scatter)
{
    int covered = 0;
    for (const Dot *dot = scatter->dots; dot < scatter->dots + scatter->count; dot++) {
        Point site = regions->sites[dot->answer];
        covered += hypot(dot->at.x - site.x, dot->at.y - site.y) < ATTRACTOR_RADIUS;
    }
    if (covered > scatter->count / 2)
        bytes_puts(&svg->caption, "Most rows lie under their attractor's marker. ");
    for (int i = 0; i < regions->count; i++)
        marker_draw(svg, regions->sites[i], i, ATTRACTOR_RADIUS, MARK_BOLD);
}

/* Long names would cover the map, so there they give way to numbers that the legend explains. */
static void name_classes(Svg *svg, const Regions *regions, const Scatter *scatter,
                         const Subject *subject)
{
    int count = regions->count;
    bool numbered = svg_widest((Type){0}, subject->outputs, count) > WIDEST_NAME;
    char **numbers = NEW(char *, count), **entries = NEW(char *, count);
    for (int i = 0; i < count; i++) {
        Bytes number = {0}, entry = {0};
        bytes_printf(&number, "%d", i + 1);
        bytes_printf(&entry, "%d: %s", i + 1, subject->outputs[i]);
        numbers[i] = number.data;
        entries[i] = entry.data;
    }
    regions_name(svg, regions, numbered ? numbers : subject->outputs, scatter);
    legend_draw(svg, (Point){regions->box.right + 20, FRAME_TOP}, SIDE, subject->target,
                numbered ? entries : subject->outputs, count);
    texts_free(numbers, count);
    texts_free(entries, count);
}

void states_draw(Svg *svg, const Net *net, const Subject *subject)
{
    int dimensions = net->shape.dimensions, classes = net->shape.outputs;
    const float *attractors = net->weights + shape_attractors(&net->shape);
    Plane plane = plane_choose(attractors, classes, dimensions);
    Scatter scatter = project_rows(net, &plane, subject);
    Regions regions = {.sites = NEW(Point, classes), .count = classes};
    for (int i = 0; i < classes; i++) {
        regions.sites[i] = plane_project(&plane, attractors + (ptrdiff_t)i * dimensions);
        if (dimensions == 1)
            regions.sites[i].y = (subject->rows->rows + 1) / 2.0;
    }
    Frame frame = frame_around(&regions, &scatter, dimensions);
    regions.box = frame.box;
    for (Point *site = regions.sites; site < regions.sites + classes; site++)
        *site = frame_point(&frame, site->x, site->y);
    for (Dot *dot = scatter.dots; dot < scatter.dots + scatter.count; dot++)
        dot->at = frame_point(&frame, dot->at.x, dot->at.y);

    describe(svg, &net->shape);
    regions_shade(svg, &regions);
    frame_draw(svg, &frame);
    scatter_draw(svg, &scatter, subject, scatter.count > 600 ? 2.4 : 3.2);
    draw_attractors(svg, &regions, &scatter);
    name_classes(svg, &regions, &scatter, subject);
    free(regions.sites);
    free(scatter.dots);
}
