#ifndef BROOD_ROWS_H
#define BROOD_ROWS_H

#include "encode/dataset.h"
#include "run/problem.h"

/* A table's rows as patterns. They stay the data's. */
static inline Patterns dataset_patterns(const Dataset *data)
{
    return (Patterns){.count = data->rows,
                      .input = INPUT_ROWS,
                      .rows = data->x,
                      .target = data->labels ? TARGET_CLASS : TARGET_VALUES,
                      .codes = data->labels,
                      .values = data->values};
}

/* The problem of learning them. The head is for classes: numeric targets get a linear one. */
static inline Problem dataset_problem(const Dataset *data, int hidden, Activation activation,
                                      Head head)
{
    return (Problem){.shape = {data->inputs, hidden, data->outputs, activation,
                               data->labels ? head : HEAD_LINEAR, 0},
                     .patterns = dataset_patterns(data),
                     .noisy = true};
}

#endif
