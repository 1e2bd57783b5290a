/* A self-organising map: cells tinted by what they answer, with the rows that fall in them. */
#include "base/memory.h"
#include "plot/axes.h"
#include "plot/marker.h"
#include "plot/scatter.h"

#include <math.h>
#include <stdio.h>

enum { SIDE = 580 };

static Point cell_centre(const Frame *frame, const Som *som, int cell)
{
    int column = cell % som->grid + 1, row = cell / som->grid + 1;
    return frame_point(frame, column, row);
}

static void shade(Svg *svg, Point centre, double side, Colour colour)
{
    bytes_printf(&svg->body, "<path d=\"M%.1f %.1fh%.1fv%.1fh%.1fz\" fill=\"%s\"/>\n",
                 centre.x - side / 2, centre.y - side / 2, side, side, -side, colour.text);
}

/* Outline each class's territory, so that borders do not hang on colour. */
static void draw_borders(Svg *svg, const Frame *frame, const Som *som, double pitch)
{
    int grid = som->grid;
    bytes_puts(&svg->body, "<path d=\"M0 0");
    for (int cell = 0; cell < grid * grid; cell++) {
        Point at = cell_centre(frame, som, cell);
        Point corner = {at.x + pitch / 2, at.y - pitch / 2};
        if (cell % grid < grid - 1 && som_label(som, cell) != som_label(som, cell + 1))
            bytes_printf(&svg->body, "M%.1f %.1fv%.1f", corner.x, corner.y, pitch);
        if (cell / grid < grid - 1 && som_label(som, cell) != som_label(som, cell + grid))
            bytes_printf(&svg->body, "M%.1f %.1fh%.1f", corner.x, corner.y, -pitch);
    }
    bytes_puts(&svg->body, "\" fill=\"none\" stroke=\"#777\"/>\n");
}

/* A cell's rows lie like a sunflower's seeds, closer together when they are many. */
static void spread(Scatter *scatter, const Frame *frame, const Som *som, const int32_t *cells,
                   double pitch, double radius)
{
    const double golden_angle = M_PI * (3 - sqrt(5));
    int *total = NEW(int, som->grid * som->grid), *placed = NEW(int, som->grid * som->grid);
    for (int i = 0; i < scatter->count; i++)
        total[cells[scatter->dots[i].row]]++;
    for (Dot *dot = scatter->dots; dot < scatter->dots + scatter->count; dot++) {
        int cell = cells[dot->row], seed = placed[cell]++;
        double spacing = fmin(2.4 * radius, (pitch / 2 - radius) / sqrt(total[cell]));
        double reach = total[cell] > 1 ? spacing * sqrt(seed + 0.5) : 0;
        Point centre = cell_centre(frame, som, cell);
        dot->at = (Point){centre.x + reach * cos(seed * golden_angle),
                          centre.y + reach * sin(seed * golden_angle)};
    }
    free(total);
    free(placed);
}

static void draw_rows(Svg *svg, const Frame *frame, const Som *som, const Subject *subject,
                      double pitch)
{
    const Dataset *rows = subject->rows;
    int32_t *cells = NEW(int32_t, rows->rows);
    for (int row = 0; row < rows->rows; row++)
        cells[row] = som_best_cell(som, rows->x + (ptrdiff_t)row * rows->inputs);
    Scatter scatter = scatter_new(subject);
    double radius = fmin(scatter.count > 600 ? 2.4 : 3.2, pitch / 4);
    spread(&scatter, frame, som, cells, pitch, radius);
    scatter_draw(svg, &scatter, subject, radius);
    free(scatter.dots);
    free(cells);
}

static void mark_cells(Svg *svg, const Frame *frame, const Som *som, double pitch)
{
    for (int cell = 0; cell < som->grid * som->grid && pitch >= 8; cell++)
        marker_draw(svg, cell_centre(frame, som, cell), som_label(som, cell), fmin(pitch / 6, 7),
                    som->hits[cell] ? MARK_SOLID : MARK_HOLLOW);
}

static void draw_classes(Svg *svg, const Frame *frame, const Som *som, const Subject *subject,
                         double pitch)
{
    bytes_puts(&svg->caption, "A cell is shaded by the class that it answers, and paler if no "
                              "training row fell in it. ");
    for (int cell = 0; cell < som->grid * som->grid; cell++)
        shade(svg, cell_centre(frame, som, cell), 0.96 * pitch,
              series_colour(som_label(som, cell), som->hits[cell] ? 0.34 : 0.13));
    draw_borders(svg, frame, som, pitch);
    if (subject->rows->rows > 0)
        draw_rows(svg, frame, som, subject, pitch);
    else
        mark_cells(svg, frame, som, pitch);
    legend_draw(svg, (Point){frame->box.right + 20, FRAME_TOP}, SIDE, subject->target,
                subject->outputs, som->classes);
}

/* Of several numeric targets, the first. */
static void draw_values(Svg *svg, const Frame *frame, const Som *som, const Subject *subject,
                        double pitch)
{
    enum { STEPS = 4, KEY_SIDE = 18 };
    Axis coded = {.low = HUGE_VAL, .high = -HUGE_VAL};
    for (ptrdiff_t cell = 0; cell < (ptrdiff_t)som->grid * som->grid; cell++)
        axis_include(&coded, som->shares[cell * som->classes]);
    double middle = (coded.low + coded.high) / 2, reach = fmax(coded.high - middle, 1e-30);
    for (int cell = 0; cell < som->grid * som->grid; cell++)
        shade(svg, cell_centre(frame, som, cell), (som->hits[cell] ? 0.96 : 0.6) * pitch,
              signed_colour((som->shares[(ptrdiff_t)cell * som->classes] - middle) / reach));
    Point at = {frame->box.right + 20, FRAME_TOP + TEXT_SIZE / 2.0};
    svg_text(svg, at, (Type){.bold = true, .width = LABEL_WIDTH}, subject->outputs[0]);
    for (int step = STEPS; step >= -STEPS; step--) {
        char text[32];
        snprintf(text, sizeof text, "%.5g",
                 subject->scale->centre + subject->scale->spread * (middle + reach * step / STEPS));
        at.y += KEY_SIDE + 1;
        shade(svg, (Point){at.x + KEY_SIDE / 2.0, at.y}, KEY_SIDE,
              signed_colour((double)step / STEPS));
        svg_text(svg, (Point){at.x + KEY_SIDE + 6, at.y}, (Type){0}, text);
    }
    bytes_puts(&svg->caption, "A cell is shaded by the value that it answers, and smaller if no "
                              "training row fell in it. ");
}

void cells_draw(Svg *svg, const Som *som, const Subject *subject)
{
    Frame frame = {{FRAME_LEFT, FRAME_TOP, FRAME_LEFT + SIDE, FRAME_TOP + SIDE},
                   {"column of the map", 0.5, som->grid + 0.5, .whole = true},
                   {"row of the map", 0.5, som->grid + 0.5, .whole = true}};
    bytes_printf(&svg->title, "Self-organising map: %d \u00d7 %d cells", som->grid, som->grid);
    (subject->scale ? draw_values : draw_classes)(svg, &frame, som, subject,
                                                  (double)SIDE / som->grid);
    frame_draw(svg, &frame);
}
