/* A self-organising map: cells tinted by the class they answer, with the rows that fall in them. */
#include "base/memory.h"
#include "plot/axes.h"
#include "plot/marker.h"
#include "plot/scatter.h"

#include <math.h>

enum { SIDE = 580 };

static Point cell_centre(const Frame *frame, const Som *som, int cell)
{
    int column = cell % som->grid + 1, row = cell / som->grid + 1;
    return frame_point(frame, column, row);
}

static void shade_cells(Svg *svg, const Frame *frame, const Som *som, double pitch)
{
    for (int cell = 0; cell < som->grid * som->grid; cell++) {
        Point at = cell_centre(frame, som, cell);
        double half = pitch * 0.48;
        bytes_printf(&svg->body, "<path d=\"M%.1f %.1fh%.1fv%.1fH%.1fz\" fill=\"%s\"/>\n",
                     at.x - half, at.y - half, 2 * half, 2 * half, at.x - half,
                     series_colour(som_label(som, cell), som->hits[cell] ? 0.34 : 0.13).text);
    }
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
    int32_t *cells = NEW(int32_t, rows->rows), *answers = NEW(int32_t, rows->rows);
    for (int row = 0; row < rows->rows; row++) {
        cells[row] = som_best_cell(som, rows->x + (ptrdiff_t)row * rows->inputs);
        answers[row] = som_label(som, cells[row]);
    }
    Scatter scatter = scatter_new(rows, answers);
    double radius = fmin(scatter.count > 600 ? 2.4 : 3.2, pitch / 4);
    spread(&scatter, frame, som, cells, pitch, radius);
    scatter_draw(svg, &scatter, subject, radius);
    free(scatter.dots);
    free(cells);
    free(answers);
}

static void mark_cells(Svg *svg, const Frame *frame, const Som *som, double pitch)
{
    for (int cell = 0; cell < som->grid * som->grid && pitch >= 8; cell++)
        marker_draw(svg, cell_centre(frame, som, cell), som_label(som, cell), fmin(pitch / 6, 7),
                    som->hits[cell] ? MARK_SOLID : MARK_HOLLOW);
}

void cells_draw(Svg *svg, const Som *som, const Subject *subject)
{
    Frame frame = {{FRAME_LEFT, FRAME_TOP, FRAME_LEFT + SIDE, FRAME_TOP + SIDE},
                   {"column of the map", 0.5, som->grid + 0.5, .whole = true},
                   {"row of the map", 0.5, som->grid + 0.5, .whole = true}};
    double pitch = (double)SIDE / som->grid;
    bytes_printf(&svg->title, "Self-organising map: %d \u00d7 %d cells", som->grid, som->grid);
    bytes_puts(&svg->caption, "A cell is shaded by the class that it answers, and paler if no "
                              "training row fell in it. ");
    shade_cells(svg, &frame, som, pitch);
    draw_borders(svg, &frame, som, pitch);
    frame_draw(svg, &frame);
    if (subject->rows->rows > 0)
        draw_rows(svg, &frame, som, subject, pitch);
    else
        mark_cells(svg, &frame, som, pitch);
    legend_draw(svg, (Point){frame.box.right + 20, FRAME_TOP}, SIDE, subject->target,
                subject->outputs, som->classes);
}
