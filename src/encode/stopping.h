/*
 * Early stopping keeps the stage of a fit that does best on validation rows, which flatters its
 * answers for them. This keeps fair ones: each part of the rows is answered by the stage that the
 * other parts chose.
 */
#ifndef BROOD_ENCODE_STOPPING_H
#define BROOD_ENCODE_STOPPING_H

#include "encode/dataset.h"

enum { STOPPING_PARTS = 8 };

/* It starts as {rows}. */
typedef struct {
    const Dataset *rows;
    float *answers; /* rows by outputs, once a stage is noted; the caller frees them */
    double least[STOPPING_PARTS]; /* loss so far, of the rows outside each part */
    double guess;                 /* the rows' loss_of_a_guess */
    bool flawless;                /* a stage has told the classes so surely that the fit may end */
} Stopping;

/* Note a stage's outputs, as a kind predicts them. Returns their mean log loss or squared error. */
double stopping_note(Stopping *stopping, const float *outputs);

/* The same loss of answering every row with the mean target, or the classes' shares. */
double loss_of_a_guess(const Dataset *rows);

#endif
