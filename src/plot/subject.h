/* The pictures of models, and what they need to know beside the model's body. */
#ifndef BROOD_SUBJECT_H
#define BROOD_SUBJECT_H

#include "learn/som.h"
#include "net/net.h"
#include "plot/svg.h"

typedef struct {
    char *const *inputs, *const *outputs; /* the names of the body's inputs and outputs */
    const char *target;                   /* what the outputs are classes of */
    const Dataset *rows;                  /* to put on a map; a label below 0 is not known */
    const double *answers;                /* the model's class for each of them */
    const Scale *scale;                   /* of a numeric target; NULL for classes */
    const char *rows_name;                /* "rows of FILE" */
} Subject;

/* A replicant's state space: class regions, attractors and rows. */
void states_draw(Svg *svg, const Net *net, const Subject *subject);
/* A self-organising map's cells and rows. */
void cells_draw(Svg *svg, const Som *som, const Subject *subject);
/* Neurons and their links; or, where those would be a thicket, the two matrices of weights. */
void network_draw(Svg *svg, const Net *net, const Subject *subject);

#endif
