/* A small network as neurons and links. */
#include "plot/layer.h"
#include "plot/marker.h"

#include <math.h>

enum { UNIT_LIMIT = 20, LINK_LIMIT = 200, NUMBERED_LINK_LIMIT = 12 };
enum { RADIUS = 19, LAYER_GAP = 250, HEADING_HEIGHT = 34, WIDEST_LINK = 4 };
enum { NUMBER_WIDTH = 34, NUMBER_HEIGHT = 14 };

typedef struct {
    double left, height;
    int units[3];
    double greatest;
} Diagram;

static Layer layer_at(const float *weights, int units, int sources)
{
    Layer layer = {weights, units, sources, 0};
    for (int unit = 0; unit < units; unit++)
        for (int source = 0; source < sources; source++)
            layer.greatest = fmax(layer.greatest, fabsf(layer_weight(&layer, unit, source)));
    if (layer.greatest == 0)
        layer.greatest = 1;
    return layer;
}

static Point neuron_at(const Diagram *diagram, int column, int unit)
{
    return (Point){diagram->left + column * LAYER_GAP,
                   HEADING_HEIGHT + diagram->height * (unit + 0.5) / diagram->units[column]};
}

static void draw_number(Svg *svg, Point at, Align align, double value)
{
    char text[32];
    double size = fabs(value);
    snprintf(text, sizeof text, size < 1 ? "%s%.2f" : "%s%.3g", value < 0 ? "\u2212" : "", size);
    svg_text(svg, at, (Type){align, .size = SMALL_SIZE}, text);
}

/* A share runs from -1 to 1. */
static void draw_link(Svg *svg, Point from, Point to, double share)
{
    char style[128];
    snprintf(style, sizeof style, "stroke=\"%s\" stroke-width=\"%.2f\" opacity=\"%.2f\"%s",
             signed_colour(share < 0 ? -0.9 : 0.8).text, 0.3 + WIDEST_LINK * fabs(share),
             0.45 + 0.4 * fabs(share), share < 0 ? " stroke-dasharray=\"7 3\"" : "");
    svg_line(svg, from, to, style);
}

static void draw_links(Svg *svg, const Diagram *diagram, int column, const Layer *layer)
{
    for (int unit = 0; unit < layer->units; unit++)
        for (int source = 0; source < layer->sources; source++)
            draw_link(svg, neuron_at(diagram, column, source), neuron_at(diagram, column + 1, unit),
                      layer_weight(layer, unit, source) / diagram->greatest);
}

/* Links are numbered by unit, then source. */
static Point on_link(const Diagram *diagram, int column, int link, double along)
{
    Point a = neuron_at(diagram, column, link % diagram->units[column]);
    Point b = neuron_at(diagram, column + 1, link / diagram->units[column]);
    return (Point){a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)};
}

/* The point of a link that is furthest from the other links, and clear of the earlier numbers. */
static Point clearest_point(const Diagram *diagram, int column, int link, const Point *earlier)
{
    int links = diagram->units[column] * diagram->units[column + 1];
    double widest = -1;
    Point best = {0, 0};
    for (int percent = 18; percent <= 82; percent += 2) {
        Point at = on_link(diagram, column, link, percent / 100.0);
        double room = 4 * NUMBER_HEIGHT;
        for (int other = 0; other < links; other++) {
            if (other != link)
                room = fmin(room, fabs(on_link(diagram, column, other, percent / 100.0).y - at.y));
            if (other < link && fabs(earlier[other].x - at.x) < NUMBER_WIDTH &&
                fabs(earlier[other].y - at.y) < NUMBER_HEIGHT)
                room = 0;
        }
        if (room > widest) {
            widest = room;
            best = at;
        }
    }
    return best;
}

static void number_links(Svg *svg, const Diagram *diagram, int column, const Layer *layer)
{
    Point places[NUMBERED_LINK_LIMIT];
    for (int link = 0; link < layer->units * layer->sources; link++) {
        Point at = places[link] = clearest_point(diagram, column, link, places);
        svg_box(svg, box_around(at, NUMBER_WIDTH, NUMBER_HEIGHT),
                "rx=\"3\" fill=\"#fff\" fill-opacity=\".92\"");
        draw_number(svg, at, ALIGN_CENTRE,
                    layer_weight(layer, link / layer->sources, link % layer->sources));
    }
}

static void draw_neurons(Svg *svg, const Diagram *diagram, int column, const Layer *layer)
{
    for (int unit = 0; unit < layer->units; unit++) {
        Point at = neuron_at(diagram, column, unit);
        bytes_printf(&svg->body,
                     "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"#fff\" stroke=\"" INK
                     "\" stroke-width=\"1.3\"/>\n",
                     at.x, at.y, RADIUS);
        draw_number(svg, at, ALIGN_CENTRE, layer_weight(layer, unit, BIAS));
    }
}

static void draw_ends(Svg *svg, const Diagram *diagram, const Subject *subject)
{
    for (int i = 0; i < diagram->units[0]; i++) {
        Point at = neuron_at(diagram, 0, i);
        svg_box(svg, box_around(at, 12, 12), "fill=\"" FAINT_INK "\"");
        svg_text(svg, (Point){at.x - 13, at.y}, (Type){ALIGN_RIGHT, .width = LABEL_WIDTH},
                 subject->inputs[i]);
    }
    for (int i = 0; i < diagram->units[2]; i++) {
        Point at = neuron_at(diagram, 2, i);
        svg_text(svg, (Point){at.x + RADIUS + 7, at.y}, (Type){.width = LABEL_WIDTH},
                 subject->outputs[i]);
    }
}

static void draw_key(Svg *svg, const Diagram *diagram)
{
    static const double shares[] = {-1, -0.25, 0.25, 1};
    Point at = {diagram->left, HEADING_HEIGHT + diagram->height + 18};
    svg_text(svg, at, (Type){.size = SMALL_SIZE}, "weight");
    for (int i = 0; i < LENGTH(shares); i++) {
        double x = at.x + 55 + 112 * i;
        draw_link(svg, (Point){x, at.y}, (Point){x + 47, at.y}, shares[i]);
        draw_number(svg, (Point){x + 53, at.y}, ALIGN_LEFT, shares[i] * diagram->greatest);
    }
}

static void draw_diagram(Svg *svg, const Layer layers[2], const Subject *subject)
{
    static const char *const headings[] = {"inputs", "hidden units", "outputs"};
    int inputs = layers[0].sources, hidden = layers[0].units, outputs = layers[1].units;
    bool numbered = hidden * MAX(inputs, outputs) <= NUMBERED_LINK_LIMIT;
    double names = svg_widest((Type){.width = LABEL_WIDTH}, subject->inputs, inputs);
    Diagram diagram = {MARGIN + 13 + fmax(names, 10),
                       fmax(MAX(hidden, outputs) * (2 * RADIUS + 8), inputs * 30),
                       {inputs, hidden, outputs},
                       fmax(layers[0].greatest, layers[1].greatest)};
    diagram.height =
        fmax(diagram.height, numbered ? 120 + 28 * hidden * MAX(inputs, outputs) : 340);
    for (int column = 0; column < 3; column++)
        svg_text(svg, (Point){neuron_at(&diagram, column, 0).x, HEADING_HEIGHT / 2.0},
                 (Type){ALIGN_CENTRE, .colour = FAINT_INK}, headings[column]);
    for (int i = 0; i < 2; i++)
        draw_links(svg, &diagram, i, &layers[i]);
    for (int i = 0; i < 2; i++) {
        draw_neurons(svg, &diagram, i + 1, &layers[i]);
        if (numbered)
            number_links(svg, &diagram, i, &layers[i]);
    }
    draw_ends(svg, &diagram, subject);
    draw_key(svg, &diagram);
    bytes_puts(&svg->caption, "A link's width is its weight, dashed if "
                              "negative. The number in a neuron is its bias. ");
}

void network_draw(Svg *svg, const Net *net, const Subject *subject)
{
    const Shape *shape = &net->shape;
    Layer layers[2] = {
        layer_at(net->weights, shape->hidden, shape->inputs),
        layer_at(net->weights + shape_second_layer(shape), shape->outputs, shape->hidden)};
    bytes_printf(&svg->title, "Network %d-%d-%d: %s hidden units, %s outputs", shape->inputs,
                 shape->hidden, shape->outputs, activation_names[shape->activation],
                 head_names[shape->head]);
    if (MAX(MAX(shape->inputs, shape->hidden), shape->outputs) <= UNIT_LIMIT &&
        shape->hidden * (shape->inputs + shape->outputs) <= LINK_LIMIT)
        draw_diagram(svg, layers, subject);
    else
        matrices_draw(svg, layers, subject);
}
