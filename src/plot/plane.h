/* The plane through which a state space of any dimension is seen. */
#ifndef BROOD_PLANE_H
#define BROOD_PLANE_H

#include "net/net.h"
#include "plot/svg.h"

typedef struct {
    int dimensions;
    double x[NET_DIMENSION_LIMIT], y[NET_DIMENSION_LIMIT]; /* of length 1, at right angles */
} Plane;

/* Up to two dimensions, the space itself; beyond, a plane in which the points keep well apart. */
Plane plane_choose(const float *points, int count, int dimensions);
Point plane_project(const Plane *plane, const float *point);

#endif
