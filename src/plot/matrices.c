/* A large network as two grids, with a column for each hidden unit and a row for each name. */
#include "plot/layer.h"
#include "plot/marker.h"

#include <math.h>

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

void matrices_draw(Svg *svg, const Layer layers[2], const Subject *subject)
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
