/* What the two pictures of a network share. */
#ifndef BROOD_LAYER_H
#define BROOD_LAYER_H

#include "plot/subject.h"

/* A layer of a network that has biases: units, each fed by all sources. */
typedef struct {
    const float *weights;
    int units, sources;
    double greatest; /* size of a weight, biases aside; above 0 */
} Layer;

enum { BIAS = -1 };

/* The weight from a source, or BIAS, to a unit. */
static inline float layer_weight(const Layer *layer, int unit, int source)
{
    return layer->weights[unit * (layer->sources + 1) + 1 + source];
}

/* Draw the hidden and the output layer as two grids of coloured cells. */
void matrices_draw(Svg *svg, const Layer layers[2], const Subject *subject);

#endif
