/* The weights of a linear model that minimise its loss plus penalty * |coefficients|^2 / 2. */
#ifndef BROOD_LEARN_RIDGE_H
#define BROOD_LEARN_RIDGE_H

#include "learn/linear.h"

/* Rows of data as columns. */
typedef struct {
    bool classifies;
    Dense x;                      /* ones, then each input */
    Dense targets, sums, answers; /* for each output */
} Design;

/* Rows without targets get zeros. */
Design design_new(const Dataset *data, int outputs, bool classifies);
void design_free(Design *design);

/* Fill in the sums and answers of these weights, and return the loss. */
double design_answer(Design *design, Dense weights);

typedef struct {
    Design design;
    Dense weights;
    Dense gram; /* of the inputs, unless they are too many */
} Ridge;

/* The weights start as these, or as zeros if NULL. */
Ridge ridge_new(const Dataset *data, const Dense *start);
void ridge_free(Ridge *ridge);

/* Go on from the present weights to the best for this penalty. */
void ridge_solve(Ridge *ridge, double penalty);

#endif
