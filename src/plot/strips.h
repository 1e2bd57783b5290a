/* Models' scores side by side: a strip for each, with a dot for each split. */
#ifndef BROOD_STRIPS_H
#define BROOD_STRIPS_H

#include "plot/svg.h"

/* Percents are models by splits. */
void strips_draw(Svg *svg, char *const *names, int models, const double *percents, int splits);

#endif
