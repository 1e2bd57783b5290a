/*
 * The one trainer of networks on noisy rows: updates on small batches with input noise, at a rate
 * that falls to 0. tabback, the children of tabseq, mlp, replicant and deep are all settings of it.
 */
#ifndef BROOD_BACKPROP_NOISY_H
#define BROOD_BACKPROP_NOISY_H

#include "backprop/configuration.h"
#include "backprop/lbfgs.h"
#include "backprop/online.h"
#include "encode/stopping.h"

/* Weights that share a rate. They begin on the edge of a pack, so a rule can take them apart. */
typedef struct {
    ptrdiff_t first;
    float rate;
} Part;

/* One network in training, or LANES of them side by side. */
typedef struct {
    Configuration configuration;
    Shape shape; /* the configuration's */
    int nets;
    float *weights;       /* weight i of network n is weights[i * nets + n] */
    int64_t taken, steps; /* updates so far, and in all */
    float pace;           /* a factor on all rates, which a restart sets to 1 */
    Tally tallies[LANES]; /* of the last batch */
    Batches batches;
    Pass pass;
    DeepPass deep;
    Learner learner;
    Lbfgs lbfgs;
    Online online;
    float *gradient;
    int part_count;
    Part parts[DEEP_LAYER_LIMIT + 3]; /* and where the last one ends */
} Training;

/* Its weights are the caller's to fill in. The problem must outlast it. */
Training training_new(const Configuration *configuration, const Problem *problem);
void training_free(Training *training);
double training_bytes(const Configuration *configuration, const Problem *problem);
void training_archive(Archive *archive, Training *training);

/* Go back to the first update, from the weights as they are. */
void training_restart(Training *training, Rng rng);
/* Make the next update, and return how many rows it took: 0, with no change, if it is abandoned. */
int training_step(Training *training);
/* Which network has the lowest loss on the batch. The tallies then hold each one's loss. */
int training_lowest_loss(Training *training, const float *weights, Batch *batch);

/* Train a network from a random start or from this one, which has the configuration's shape. */
Net noisy_fit(const Configuration *configuration, const Problem *problem, const Net *start,
              Rng rng);
/*
 * Train a deep network, and return the weights that did best on validation rows, for the caller to
 * free. The noise and decay shrink with the loss on those rows.
 */
float *noisy_fit_stopping(const Configuration *configuration, const Problem *problem,
                          Stopping *stopping, Rng rng);

#endif
