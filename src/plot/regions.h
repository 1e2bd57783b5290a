/* The parts of a box that lie nearest to each of some sites, and names for them. */
#ifndef BROOD_REGIONS_H
#define BROOD_REGIONS_H

#include "plot/scatter.h"

typedef struct {
    Box box;
    Point *sites;
    int count;
} Regions;

/* Tint each site's region in the colour of its series. */
void regions_shade(Svg *svg, const Regions *regions);
/* Name each site, close by and clear of other sites, names and dots, where there is room. */
void regions_name(Svg *svg, const Regions *regions, char *const *names, const Scatter *scatter);

#endif
