/* The weights under which several models' answers for held-out rows come closest to the truth. */
#ifndef BROOD_LEARN_STACKING_H
#define BROOD_LEARN_STACKING_H

#include "encode/dataset.h"

enum { STACK_LIMIT = 8 };

/* Scores are what a blend adds up: see blend_scores. Each model has rows by outputs of them. */
typedef struct {
    int models;
    const float *scores[STACK_LIMIT];
    double priors[STACK_LIMIT]; /* the weights to expect, in proportion */
    const Dataset *truths;
} Stack;

/* Each weight is 0, or enough to be worth a model's time and space. */
void stack_weigh(const Stack *stack, double *weights);

/* The blend's outputs for each row. Returns the mean of their log loss or squared error. */
double stack_answer(const Stack *stack, const double *weights, float *outputs);

#endif
