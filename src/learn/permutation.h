/* Permutation importance: how much worse a model does when one column is shuffled. */
#ifndef BROOD_LEARN_PERMUTATION_H
#define BROOD_LEARN_PERMUTATION_H

#include "model/model.h"

/* Log loss takes no probability as less than this. */
#define LEAST_PROBABILITY 1e-6

/* Give each row all that one column of the table gave to its donor, a row of the other data. */
void column_transplant(Dataset *to, const Dataset *from, const int32_t *donors, int column);

/*
 * Add to each of the encoding's columns the gain in log loss, or in the RMSE of the coded target.
 * The rows should be new to the model. It uses at most so many of them, and shuffles at most so
 * many columns: those that the model uses most.
 */
void permutation_importance(const Model *model, const Dataset *rows, int most_rows,
                            int most_columns, Rng rng, double *of_column);

#endif
