#include "plot/scatter.h"

#include "base/memory.h"
#include "plot/marker.h"

static Dot dot_of(const Subject *subject, int row)
{
    const Dataset *rows = subject->rows;
    int truth = rows->labels && rows->labels[row] >= 0 ? rows->labels[row] : NO_SERIES;
    return (Dot){.row = row, .truth = truth, .answer = (int)subject->answers[row]};
}

static bool is_wrong(const Dot *dot)
{
    return dot->truth != NO_SERIES && dot->truth != dot->answer;
}

Scatter scatter_new(const Subject *subject)
{
    const Dataset *rows = subject->rows;
    Scatter scatter = {.count = MIN(rows->rows, SCATTER_LIMIT)};
    int32_t *order = NEW(int32_t, rows->rows);
    for (int row = 0; row < rows->rows; row++) {
        Dot dot = dot_of(subject, row);
        scatter.known += dot.truth != NO_SERIES;
        scatter.wrong += is_wrong(&dot);
        order[row] = row;
    }
    Rng rng = rng_seeded(0);
    rng_shuffle(&rng, order, rows->rows);
    scatter.dots = NEW(Dot, scatter.count);
    for (int i = 0; i < scatter.count; i++)
        scatter.dots[i] = dot_of(subject, order[i]);
    free(order);
    return scatter;
}

static void describe(Bytes *caption, const Scatter *scatter, const Subject *subject)
{
    int rows = subject->rows->rows;
    bytes_puts(caption, "Small markers are ");
    if (rows > SCATTER_LIMIT)
        bytes_printf(caption, "a random %d of ", SCATTER_LIMIT);
    bytes_printf(caption, "the %d %s", rows, subject->rows_name);
    if (scatter->known == 0)
        bytes_puts(caption, ", whose classes are not known. ");
    else if (scatter->wrong == 0)
        bytes_puts(caption, ", by true class; the model gets none wrong. ");
    else
        bytes_printf(caption, ", by true class; the model gets %d wrong (ringed). ",
                     scatter->wrong);
    if (scatter->known > 0 && scatter->known < rows)
        bytes_printf(caption, "Dark dots have no class that the model knows (%d). ",
                     rows - scatter->known);
}

void scatter_draw(Svg *svg, const Scatter *scatter, const Subject *subject, double radius)
{
    /* Wrong answers go on top. */
    for (int wrong = 0; wrong <= 1; wrong++)
        for (const Dot *dot = scatter->dots; dot < scatter->dots + scatter->count; dot++) {
            if (is_wrong(dot) != wrong)
                continue;
            marker_draw(svg, dot->at, dot->truth, radius, MARK_SOLID);
            if (wrong)
                marker_ring(svg, dot->at, radius);
        }
    if (subject->rows->rows > 0)
        describe(&svg->caption, scatter, subject);
}
