/* A frame with two scales, their ticks and their titles. */
#ifndef BROOD_AXES_H
#define BROOD_AXES_H

#include "plot/svg.h"

/* Where a frame starts, to leave room for the ticks and title of its y axis. */
enum { FRAME_LEFT = 76, FRAME_TOP = 12 };

typedef struct {
    const char *title; /* NULL for a y axis that is not drawn */
    double low, high;
    bool logarithmic;
    bool with_zero; /* a logarithmic axis keeps a place for 0, apart from its scale */
    bool whole;     /* ticks only at whole numbers */
    bool dated;     /* the values are days, as in a column of dates */
    bool grid;
} Axis;

typedef struct {
    Box box;
    Axis x, y;
} Frame;

/* Widen an axis to hold a value. One that holds none yet runs from HUGE_VAL to -HUGE_VAL. */
void axis_include(Axis *axis, double value);
/* Where a pair of values lies in the picture. */
Point frame_point(const Frame *frame, double x, double y);
void frame_draw(Svg *svg, const Frame *frame);

#endif
