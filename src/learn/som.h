/* A square self-organising map, whose cells are labelled by their training rows. */
#ifndef BROOD_LEARN_SOM_H
#define BROOD_LEARN_SOM_H

#include "model/kind.h"

/* The body of som_kind. Cell number r * grid + c is in row r and column c of the map. */
typedef struct {
    int grid, inputs, classes; /* in regression, classes counts the targets */
    float *weights;            /* in packs of cells: see som_weight */
    float *shares; /* cells by classes: the answer, or coded targets, for a row in the cell */
    int32_t *hits; /* training rows in each cell; a cell with none borrows its shares */
} Som;

extern const Kind som_kind;

/* One coordinate of a cell. */
float som_weight(const Som *som, int cell, int input);
/* The class that a cell answers. */
int som_label(const Som *som, int cell);
/* The cell nearest to an encoded row. */
int som_best_cell(const Som *som, const float *row);

#endif
