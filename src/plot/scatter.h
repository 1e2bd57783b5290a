/* The rows on a map. */
#ifndef BROOD_SCATTER_H
#define BROOD_SCATTER_H

#include "plot/subject.h"

/* More markers than this only hide each other. */
enum { SCATTER_LIMIT = 4000 };

typedef struct {
    Point at;
    int row, truth, answer;
} Dot;

typedef struct {
    Dot *dots; /* every row, or a sample of them; in random order, so that no class is on top */
    int count;
    int known, wrong; /* of all rows */
} Scatter;

/* Choose the rows to draw. The caller places and frees them. */
Scatter scatter_new(const Subject *subject);
/* Draw the dots, and describe them in the caption. */
void scatter_draw(Svg *svg, const Scatter *scatter, const Subject *subject, double radius);

#endif
