/* What tells classes and curves apart: a colour, backed by a shape, and a legend of both. */
#ifndef BROOD_MARKER_H
#define BROOD_MARKER_H

#include "plot/svg.h"

/* Stands for a row whose class is not known. */
enum { NO_SERIES = -1 };

typedef struct {
    char text[8];
} Colour;

typedef enum { MARK_SOLID, MARK_HOLLOW, MARK_BOLD } Mark;

/* A series' colour, from white at strength 0 to its own at 1. */
Colour series_colour(int series, double strength);
/* From blue at -1 through near white to red at 1. */
Colour signed_colour(double value);

/* The first 153 series all differ in colour or shape. */
void marker_draw(Svg *svg, Point at, int series, double radius, Mark mark);
/* Ring a marker, as a wrong answer. */
void marker_ring(Svg *svg, Point at, double radius);

/* List the series from the top left corner down, in as many columns as the height asks for. */
void legend_draw(Svg *svg, Point corner, double height, const char *heading, char *const *names,
                 int count);

#endif
