#include "../check.h"
#include "base/memory.h"
#include "plot/axes.h"
#include "plot/plane.h"
#include "plot/regions.h"
#include "plot/tracefile.h"

#include <locale.h>
#include <string.h>

static bool marks_up_as(const char *text, double ems, const char *expected)
{
    Bytes markup = {0};
    markup_shortened(&markup, text, ems);
    bool same = strcmp(markup.data, expected) == 0;
    bytes_free(&markup);
    return same;
}

static void text_is_escaped_and_shortened(void)
{
    CHECK(marks_up_as("<a b=\"&'\">", 99, "&#60;a b=&#34;&#38;&#39;&#34;&#62;"));
    CHECK(marks_up_as("caf\u00e9 \u732b \U0001f600", 99, "caf\u00e9 \u732b \U0001f600"));
    CHECK(marks_up_as("a\x01z\n", 99, "a z "));
    CHECK(marks_up_as("caf\xe9 x", 99, "caf&#65533; x"));
    CHECK(marks_up_as("\xc0\xbc\xed\xa0\x80\xef\xbf\xbf", 99, "&#65533;&#65533;&#65533;"));
    CHECK(marks_up_as("0123456789", 5, "012&#8230;789"));
    CHECK(marks_up_as("\u732b\u732b\u732b\u72ac", 3, "\u732b&#8230;\u72ac"));
}

static void any_bytes_become_utf8_without_markup(void)
{
    Rng rng = rng_seeded(1);
    CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
    for (int trial = 0; trial < 20000; trial++) {
        char text[9] = "";
        for (int i = 0; i < 8; i++)
            text[i] = (char)(1 + rng_below(&rng, 255));
        Bytes markup = {0};
        markup_text(&markup, text);
        CHECK(mbstowcs(NULL, markup.data, 0) != (size_t)-1);
        CHECK(!strpbrk(markup.data, "<>\"'\x01\x1b"));
        bytes_free(&markup);
    }
}

static void logarithmic_axes_space_decades_evenly(void)
{
    Frame frame = {{0, 0, 300, 100},
                   {"x", 1, 1000, .logarithmic = true},
                   {"y", 0.01, 1, .logarithmic = true, .with_zero = true}};
    CHECK_NEAR(frame_point(&frame, 10, 1).x, 100, 1e-9);
    CHECK_NEAR(frame_point(&frame, 100, 1).x, 200, 1e-9);
    CHECK_NEAR(frame_point(&frame, 1, 1).y, 0, 1e-9);
    double zero = frame_point(&frame, 1, 0).y;
    CHECK(zero > frame_point(&frame, 1, 0.01).y && zero < 100);
}

/* The corners of a simplex are the hardest case: every plane holds as much variance. */
static void a_projection_keeps_points_apart(void)
{
    enum { COUNT = 10 };
    float points[COUNT][COUNT] = {{0}};
    for (int i = 0; i < COUNT; i++)
        points[i][i] = 1;
    Plane plane = plane_choose(points[0], COUNT, COUNT);
    double xx = 0, xy = 0, yy = 0;
    for (int a = 0; a < COUNT; a++) {
        Point p = plane_project(&plane, points[a]);
        xx += p.x * p.x;
        xy += p.x * p.y;
        yy += p.y * p.y;
        for (int b = 0; b < a; b++) {
            Point q = plane_project(&plane, points[b]);
            CHECK(hypot(p.x - q.x, p.y - q.y) > 0.3);
        }
    }
    CHECK_NEAR(xx, 1, 1e-9);
    CHECK_NEAR(xy, 0, 1e-9);
    CHECK_NEAR(yy, 1, 1e-9);
}

/* Check that no corner of the drawn polygon is nearer to another site, and return its area. */
static double check_region(char *path, const Regions *regions, int site)
{
    Point corners[64];
    int count = 0;
    for (; *path != 'z'; count++) {
        corners[count].x = strtod(path, &path);
        corners[count].y = strtod(path, &path);
    }
    double area = 0;
    for (int i = 0; i < count; i++) {
        Point at = corners[i], next = corners[(i + 1) % count], own = regions->sites[site];
        area += (at.x * next.y - next.x * at.y) / 2;
        for (const Point *rival = regions->sites; rival < regions->sites + regions->count; rival++)
            CHECK(hypot(at.x - own.x, at.y - own.y) <
                  hypot(at.x - rival->x, at.y - rival->y) + 0.2);
    }
    return area;
}

static void regions_are_nearest_to_their_sites_and_fill_the_box(void)
{
    Rng rng = rng_seeded(2);
    for (int count = 1; count <= 40; count++) {
        Point sites[40];
        for (int i = 0; i < count; i++)
            sites[i] = (Point){500 * rng_unit(&rng), count % 4 ? 400 * rng_unit(&rng) : 200};
        Regions regions = {{0, 0, 500, 400}, sites, count};
        Svg svg = {0};
        regions_shade(&svg, &regions);
        double area = 0;
        int site = count;
        for (char *path = svg.body.data; (path = strchr(path, 'M')) && site > 0;)
            area += check_region(++path, &regions, --site);
        CHECK(site == 0);
        CHECK_NEAR(area, 500 * 400, 50);
        bytes_free(&svg.body);
    }
}

static bool passes_through(const Curve *curve, double x, double y)
{
    for (int i = 0; i < curve->count; i++)
        if (curve->points[i].x == x && curve->points[i].y == y)
            return true;
    return false;
}

static void thinning_keeps_ends_and_spikes(void)
{
    TraceFile *trace = trace_file_new("trace", "step", "error");
    char line[64] = "wrong error step seed\n";
    trace_file_read(trace, line);
    for (int step = 1; step <= 100000; step++)
        for (int seed = 1; seed <= 2; seed++) {
            int error = seed == 2 ? 7 : step == 77777 ? 90 : step == 77779 ? 1 : 5 + step % 3;
            snprintf(line, sizeof line, "%d %d %d %d\n", seed - 1, error, step, seed);
            trace_file_read(trace, line);
        }
    trace_file_finish(trace);
    const Curve *curve = &trace->curves[0];
    CHECK(trace->count == 2 && curve->solved && !trace->curves[1].solved);
    CHECK(curve->count < 2000);
    CHECK(passes_through(curve, 1, 6) && passes_through(curve, 100000, 6));
    CHECK(passes_through(curve, 77777, 90) && passes_through(curve, 77779, 1));
    for (int i = 1; i < curve->count; i++)
        CHECK(curve->points[i].x > curve->points[i - 1].x);
    trace_file_free(trace);
}

int main(void)
{
    RUN(text_is_escaped_and_shortened);
    RUN(any_bytes_become_utf8_without_markup);
    RUN(logarithmic_axes_space_decades_evenly);
    RUN(a_projection_keeps_points_apart);
    RUN(regions_are_nearest_to_their_sites_and_fill_the_box);
    RUN(thinning_keeps_ends_and_spikes);
}
