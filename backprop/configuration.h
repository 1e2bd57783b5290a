/* The settings of the trainer on noisy rows, and the few configurations of them worth trying. */
#ifndef BROOD_BACKPROP_CONFIGURATION_H
#define BROOD_BACKPROP_CONFIGURATION_H

#include "backprop/batches.h"
#include "backprop/method.h"
#include "backprop/rule.h"
#include "net/deep.h"

/* Whether a problem is one for this trainer. */
static inline bool problem_is_noisy(const Problem *problem)
{
    return problem->noisy || problem->held_back > 0;
}

/*
 * From small weights, a target that turns on many inputs at once shows no slope at all. Aligned
 * units start along one direction through the inputs instead. Mixed aligns every other network.
 */
typedef enum { INIT_SCATTERED, INIT_UNIFORM, INIT_ALIGNED, INIT_MIXED } Init;

typedef struct {
    Shape shape;           /* in training: see net/coding.h */
    const DeepShape *deep; /* NULL for one hidden layer */
    bool restarts;         /* train LANES networks side by side */
    Init init;
    float reach; /* the size of a hidden unit's scattered weights, as a multiple of the usual */

    Loss loss;
    InputNoise noise;

    double length;     /* rows presented in all; over them the rates fall in a line to 0 */
    int batch;         /* rows an update, or 0 to choose by the length */
    bool lbfgs;        /* or else: */
    Step step;         /* the rule, its rate, momentum and decay */
    float hidden_rate; /* of the first layer, or of a deep network's features */
    float warm_up;     /* the share of the length over which the rates rise from 0 */
} Configuration;

static inline Step adam_step(float rate, float decay)
{
    return (Step){.rule = RULE_ADAM, .rate = rate, .momentum = 0.9F, .decay = decay};
}

enum { CONFIGURATION_LIMIT = 5, LEAST_BATCH = 32 };

/* Those for a problem's kind of network. The first suits most tables. */
typedef struct {
    int count;
    Configuration each[CONFIGURATION_LIMIT];
} Configurations;

/* How configurations after the first may differ from the problem's shape. */
typedef enum { FIXED_SHAPE, FREE_UNITS, FREE_UNITS_AND_DIMENSIONS } Freedom;

Configurations configurations_for(const Problem *problem, Freedom freedom);
/*
 * The same as the value of -a has them, within the problem's hidden units. A named rule has just
 * one, with no input noise and a constant rate, which is the caller's to set.
 */
Configurations configurations_by_method(const Problem *problem, Freedom freedom,
                                        const Method *method, Rule rule);
/* The one among them that fits the training rows most closely with all the hidden units. */
Configuration configuration_exact(const Problem *problem);

/* Of all its networks. */
double configuration_weights(const Configuration *configuration);
/* Cut it short where weights times rows presented would pass `work`, but not below `least` rows. */
Configuration configuration_within(Configuration configuration, double work, double least);

/* The same, with the limits on a fit that is meant to be kept. */
Configuration configuration_for_final_fit(Configuration configuration, int rows);

/* The dimensions of a replicant's state that can keep so many classes apart. */
int usual_dimensions(int classes);

static inline bool configuration_aligns(const Configuration *configuration, int net)
{
    return configuration->init == INIT_ALIGNED || (configuration->init == INIT_MIXED && net % 2);
}

/* Draw the first weights of 1 or LANES networks. */
void configuration_init(const Configuration *configuration, const Problem *problem, Rng *rng,
                        float *weights, int nets);

/* The range of an input over the training rows. */
typedef struct {
    float low, high;
    bool numeric; /* it has more than two values */
} Range;

/* One for each input. The caller frees them. */
Range *input_ranges(const Problem *problem);

#endif
