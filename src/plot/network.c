/* A small network as neurons and links, and a large one as two grids of weights. */
#include "plot/marker.h"
#include "plot/subject.h"

#include <math.h>

/* A layer of a network that has biases: units, each fed by all sources. */
typedef struct {
    const float *weights;
    int units, sources;
    double greatest; /* size of a weight, biases aside; above 0 */
} Layer;

enum { BIAS = -1 };

/* The weight from a source, or BIAS, to a unit. */
static float layer_weight(const Layer *layer, int unit, int source)
{
    return layer->weights[unit * (layer->sources + 1) + 1 + source];
}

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

/* The grids have a column for each hidden unit, and a row for each input or output. */
enum { SHOWN_ROW_LIMIT = 80, COLUMN_LIMIT = 128, SIDE_BY_SIDE_LIMIT = 24 };
enum { ROW_PITCH = 11, GRID_WIDTH = 640, BIAS_GAP = 5, LEVELS = 12, KEY_STEP = 7 };

/* Every stride-th of some units. */
typedef struct {
    int count, stride;
} Choice;

typedef struct {
    const Layer *layer;
    bool to_outputs; /* then the rows are the layer's units, not its sources */
    char *const *names;
    Choice rows, columns;
    Point corner;
    double pitch; /* of the columns */
} Grid;

static Choice choose(int units, int limit)
{
    int stride = DIVIDE_UP(units, limit);
    return (Choice){DIVIDE_UP(units, stride), stride};
}

static void draw_cell(Svg *svg, Point corner, double width, double share)
{
    bytes_printf(&svg->body, "<path d=\"M%g %gh%g\" stroke=\"%s\"/>\n", corner.x,
                 corner.y + ROW_PITCH / 2.0, width, signed_colour(share).text);
}

static int level_at(const Grid *grid, int row, int column)
{
    int named = row * grid->rows.stride, hidden = column * grid->columns.stride;
    float weight = grid->to_outputs ? layer_weight(grid->layer, named, hidden)
                                    : layer_weight(grid->layer, hidden, named);
    return (int)lround(LEVELS * (weight / grid->layer->greatest));
}

/* One path for each colour keeps the file small. */
static void draw_weights(Svg *svg, const Grid *grid)
{
    bytes_printf(&svg->body, "<g transform=\"translate(%g %g) scale(%g %d)\" stroke-width=\"1\">\n",
                 grid->corner.x, grid->corner.y + ROW_PITCH / 2.0, grid->pitch, ROW_PITCH);
    for (int level = -LEVELS; level <= LEVELS; level++) {
        bytes_puts(&svg->body, "<path d=\"M0 0");
        for (int row = 0; row < grid->rows.count; row++)
            for (int column = 0; column < grid->columns.count; column++)
                if (level_at(grid, row, column) == level)
                    bytes_printf(&svg->body, "M%d %dh1", column, row);
        bytes_printf(&svg->body, "\" stroke=\"%s\"/>\n",
                     signed_colour((double)level / LEVELS).text);
    }
    bytes_puts(&svg->body, "</g>\n");
}

/* The hidden units' biases are one more row, and the outputs' one more column. */
static Point bias_corner(const Grid *grid, int place)
{
    Point at = grid->corner;
    if (grid->to_outputs)
        return (Point){at.x + grid->columns.count * grid->pitch + BIAS_GAP,
                       at.y + place * ROW_PITCH};
    return (Point){at.x + place * grid->pitch, at.y + grid->rows.count * ROW_PITCH + BIAS_GAP};
}

static void draw_cells(Svg *svg, const Grid *grid, Point key)
{
    Choice units = grid->to_outputs ? grid->rows : grid->columns;
    bytes_printf(&svg->body,
                 "<g fill=\"none\" stroke-width=\"%d\" shape-rendering=\"crispEdges\">\n",
                 ROW_PITCH);
    draw_weights(svg, grid);
    for (int i = 0; i < units.count; i++)
        draw_cell(svg, bias_corner(grid, i), grid->to_outputs ? ROW_PITCH : grid->pitch,
                  layer_weight(grid->layer, i * units.stride, BIAS) / grid->layer->greatest);
    for (int level = -LEVELS; level <= LEVELS; level++)
        draw_cell(svg, (Point){key.x + (level + LEVELS) * KEY_STEP, key.y}, KEY_STEP,
                  (double)level / LEVELS);
    bytes_puts(&svg->body, "</g>\n");
}

static void label_key(Svg *svg, const Grid *grid, Point key)
{
    for (int sign = -1; sign <= 1; sign++) {
        char text[32];
        snprintf(text, sizeof text, "%s%.3g", sign < 0 ? "\u2212" : "",
                 sign ? grid->layer->greatest : 0);
        svg_text(svg, (Point){key.x + ((sign + 1) * LEVELS + 0.5) * KEY_STEP, key.y + 20},
                 (Type){ALIGN_CENTRE, .size = SMALL_SIZE}, text);
    }
}

static const Type row_name = {ALIGN_RIGHT, .size = 9.5, .width = 0.75 * LABEL_WIDTH};

static void label_grid(Svg *svg, const Grid *grid)
{
    Type small = {ALIGN_CENTRE, .size = row_name.size};
    Point at = grid->corner, bias = bias_corner(grid, 0);
    for (int row = 0; row < grid->rows.count; row++)
        svg_text(svg, (Point){at.x - 5, at.y + (row + 0.5) * ROW_PITCH}, row_name,
                 grid->names[(ptrdiff_t)row * grid->rows.stride]);
    for (int column = 0; column < grid->columns.count; column += (int)ceil(30 / grid->pitch)) {
        char number[16];
        snprintf(number, sizeof number, "%d", column * grid->columns.stride + 1);
        svg_text(svg, (Point){at.x + (column + 0.5) * grid->pitch, at.y - 8}, small, number);
    }
    svg_text(svg, (Point){at.x + grid->columns.count * grid->pitch / 2, at.y - 22}, small,
             "hidden unit");
    if (grid->to_outputs)
        svg_text(svg, (Point){bias.x + 1, at.y - 8}, (Type){.size = small.size}, "bias");
    else
        svg_text(svg, (Point){at.x - 5, bias.y + ROW_PITCH / 2.0}, row_name, "bias");
}

static void draw_grid(Svg *svg, const Grid *grid)
{
    Point key = {grid->corner.x, grid->corner.y + (grid->rows.count + 1) * ROW_PITCH};
    key.y += grid->to_outputs ? 0 : ROW_PITCH + BIAS_GAP;
    svg_text(svg, (Point){grid->corner.x, grid->corner.y - 41}, (Type){.bold = true},
             grid->to_outputs ? "Hidden units to outputs" : "Inputs to hidden units");
    draw_cells(svg, grid, key);
    label_grid(svg, grid);
    label_key(svg, grid, key);
    svg_reach(svg, (Point){grid->corner.x + grid->columns.count * grid->pitch, key.y});
}

static void mention(Svg *svg, Choice choice, int count, const char *units)
{
    if (choice.count < count)
        bytes_printf(&svg->caption, "Only %d of the %d %s are shown, evenly spaced. ", choice.count,
                     count, units);
}

static void draw_matrices(Svg *svg, const Layer layers[2], const Subject *subject)
{
    int inputs = layers[0].sources, outputs = layers[1].units;
    Choice columns = choose(layers[0].units, COLUMN_LIMIT);
    bool beside = columns.count <= SIDE_BY_SIDE_LIMIT;
    double pitch = floor(fmin((beside ? GRID_WIDTH / 2.0 : GRID_WIDTH) / columns.count, 32));
    double first_names = ceil(fmax(svg_widest(row_name, subject->inputs, inputs), 24)) + 5;
    double last_names = ceil(svg_widest(row_name, subject->outputs, outputs)) + 5;
    Point corner = {MARGIN + (beside ? first_names : fmax(first_names, last_names)), 58};
    Grid first = {layers, false, subject->inputs, choose(inputs, SHOWN_ROW_LIMIT), columns,
                  corner, pitch};
    draw_grid(svg, &first);
    if (beside)
        corner.x = ceil(svg->width) + 2 * MARGIN + last_names;
    else
        corner.y = ceil(svg->height) + 70;
    Grid last = {layers + 1, true, subject->outputs, choose(outputs, SHOWN_ROW_LIMIT), columns,
                 corner,     pitch};
    draw_grid(svg, &last);
    bytes_puts(&svg->caption, "A cell's colour is a weight, on its layer's scale; a bias beyond "
                              "the scale has the colour of its end. ");
    mention(svg, first.rows, inputs, "inputs");
    mention(svg, columns, layers[0].units, "hidden units");
    mention(svg, last.rows, outputs, "outputs");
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
        draw_matrices(svg, layers, subject);
}
