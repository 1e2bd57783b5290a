/* The covariance function of the Gaussian process, and the search for its hyperparameters. */
#ifndef BROOD_LEARN_COVARIANCE_H
#define BROOD_LEARN_COVARIANCE_H

#include "encode/dataset.h"
#include "learn/algebra.h"

/* At a distance r it is (1 + SMOOTHNESS r) exp(-r): between Matern's functions 1/2 and 3/2. */
#define SMOOTHNESS 0.3F

typedef struct {
    const float *means; /* of each output */
    float *scales;      /* of each input, before distances are taken */
    float noise;        /* its variance, as a share of the signal's */
} Prior;

/* Move the scales, from a guess at their proportions, and the noise to make the targets likely. */
void prior_fit(Prior *prior, const Dataset *data, Rng *rng);

/* The scaled inputs, with a column for each row. */
Dense prior_points(const Prior *prior, const Dataset *data);

/* For each output, the weights of these points' covariances in the posterior mean. */
Dense prior_regress(const Prior *prior, const Dataset *data, Dense points);

typedef struct {
    /*
     * Fill in the covariance of each point of a with each of b and, unless it is empty, minus its
     * slope in the squared distance. If a is b, the upper triangles alone.
     */
    void (*fill)(Dense a, Dense b, Dense covariances, Dense slopes);

    /* to *= a + factor b, element by element. */
    void (*weigh)(Dense to, Dense a, float factor, Dense b);
} CovarianceKernels;

SIMD_DECLARE(const CovarianceKernels, covariance_kernels);

#endif
