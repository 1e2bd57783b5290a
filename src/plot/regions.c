#include "plot/regions.h"

#include "base/memory.h"
#include "plot/marker.h"

#include <math.h>

enum { NAME_LIMIT = 60, NAME_HEIGHT = 14, SITE_ROOM = 10, DIRECTIONS = 16, RINGS = 6 };

static double squared_distance(Point a, Point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Keep the part of a convex polygon that is no nearer to rival than to site. */
static int cut(const Point *corners, int count, Point site, Point rival, Point *kept)
{
    int size = 0;
    for (int i = 0; i < count; i++) {
        Point a = corners[i], b = corners[(i + 1) % count];
        double from = squared_distance(a, site) - squared_distance(a, rival);
        double to = squared_distance(b, site) - squared_distance(b, rival);
        if (from <= 0)
            kept[size++] = a;
        /* Rounding could dent the polygon; it still may gain only one corner. */
        if (from * to < 0 && size <= i + 1) {
            double share = from / (from - to);
            kept[size++] = (Point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        }
    }
    return MIN(size, count + 1);
}

static void shade(Svg *svg, const Regions *regions, int site, Point *corners, Point *spare)
{
    const Box *box = &regions->box;
    int count = 4;
    corners[0] = (Point){box->left, box->top};
    corners[1] = (Point){box->right, box->top};
    corners[2] = (Point){box->right, box->bottom};
    corners[3] = (Point){box->left, box->bottom};
    for (int rival = 0; rival < regions->count; rival++) {
        count = cut(corners, count, regions->sites[site], regions->sites[rival], spare);
        COPY(corners, spare, count);
    }
    if (count < 3)
        return;
    bytes_puts(&svg->body, "<path d=\"");
    for (int i = 0; i < count; i++)
        svg_path_point(svg, corners[i], i == 0);
    bytes_printf(&svg->body, "z\" fill=\"%s\" stroke=\"#999\" stroke-width=\".7\"/>\n",
                 series_colour(site, 0.17).text);
}

void regions_shade(Svg *svg, const Regions *regions)
{
    Point *corners = NEW(Point, regions->count + 5), *spare = NEW(Point, regions->count + 5);
    /* Of sites on one spot the first wins, so it is painted last. */
    for (int site = regions->count - 1; site >= 0; site--)
        shade(svg, regions, site, corners, spare);
    free(corners);
    free(spare);
}

static bool overlap(Box a, Box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static Point centre_of(Box box)
{
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

typedef struct {
    const Regions *regions;
    const Scatter *scatter;
    Box taken[NAME_LIMIT];
    int names;
} Placing;

/* What it costs to put a site's name here, in pixels of distance. */
static double obstruction(const Placing *placing, int site, Box name)
{
    const Regions *regions = placing->regions;
    if (name.left < regions->box.left || name.right > regions->box.right ||
        name.top < regions->box.top || name.bottom > regions->box.bottom)
        return HUGE_VAL;
    for (int i = 0; i < placing->names; i++)
        if (overlap(name, placing->taken[i]))
            return HUGE_VAL;
    double own = squared_distance(centre_of(name), regions->sites[site]);
    bool abroad = false;
    for (int i = 0; i < regions->count; i++) {
        if (overlap(name, box_around(regions->sites[i], 2 * SITE_ROOM, 2 * SITE_ROOM)))
            return HUGE_VAL;
        abroad |= squared_distance(centre_of(name), regions->sites[i]) < own;
    }
    int hidden = 0;
    for (int i = 0; i < placing->scatter->count; i++)
        hidden += overlap(name, box_around(placing->scatter->dots[i].at, 6, 6));
    return 200 * abroad + 20 * sqrt(hidden);
}

static bool find_place(const Placing *placing, int site, double width, Box *place)
{
    Point from = placing->regions->sites[site];
    double least = HUGE_VAL;
    for (int ring = 0; ring < RINGS; ring++)
        for (int turn = 0; turn < DIRECTIONS; turn++) {
            double gap = SITE_ROOM + 2 + 9 * ring, angle = 2 * M_PI * turn / DIRECTIONS;
            Point centre = {from.x + (gap + width / 2) * sin(angle),
                            from.y - (gap + NAME_HEIGHT / 2.0) * cos(angle)};
            Box name = box_around(centre, width, NAME_HEIGHT);
            double cost = gap < least ? gap + obstruction(placing, site, name) : HUGE_VAL;
            if (cost < least) {
                least = cost;
                *place = name;
            }
        }
    return isfinite(least);
}

void regions_name(Svg *svg, const Regions *regions, char *const *names, const Scatter *scatter)
{
    Type type = {ALIGN_CENTRE, .size = 11, .bold = true};
    Placing placing = {regions, scatter, .names = 0};
    for (int site = 0; regions->count <= NAME_LIMIT && site < regions->count; site++) {
        Box *place = &placing.taken[placing.names];
        if (!find_place(&placing, site, svg_text_width(type, names[site]) + 4, place))
            continue;
        svg_box(svg, *place, "rx=\"3\" fill=\"#fff\" fill-opacity=\".8\"");
        svg_text(svg, centre_of(*place), type, names[site]);
        placing.names++;
    }
}
