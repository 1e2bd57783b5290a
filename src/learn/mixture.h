/* The weights under which the mean of several models' probabilities comes closest to the truth. */
#ifndef BROOD_LEARN_MIXTURE_H
#define BROOD_LEARN_MIXTURE_H

#include "base/common.h"

enum { MIXTURE_LIMIT = 8 };

/* The Brier score of weights w is w' products w, so no answer needs keeping. */
typedef struct {
    int members;
    double products[MIXTURE_LIMIT][MIXTURE_LIMIT]; /* of two members' misses, over all rows */
} Mixture;

/* Take in one row's answers. Member m's probabilities start at answers + m * stride. */
void mixture_observe(Mixture *mixture, const float *answers, ptrdiff_t stride, int classes,
                     int truth);
/* Weights that sum to 1, each 0 or at least `least`. Where the rows say little they are equal. */
void mixture_weigh(const Mixture *mixture, double least, double *weights);

#endif
