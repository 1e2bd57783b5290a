/* How one attempt trains: by the rule that the user named, or by auto's next idea. */
#ifndef BROOD_RECIPE_H
#define BROOD_RECIPE_H

#include "backprop/rule.h"
#include "net/pass.h"
#include "run/trainer.h"

/* The values of -a: the rules, then this. */
enum { METHOD_AUTO = RULE_ADAM + 1 };

/* Patterns an update on noisy rows. */
enum { MINI_BATCH = 32 };
/* What auto tries on them: adam with each amount of blur, then L-BFGS on all of them at once. */
enum { NOISY_WAYS = 4 };

/* What the user chose; a negative value leaves the choice to the recipe. */
typedef struct {
    int method;
    int batch;
    double rate, momentum;
} Choices;

typedef enum { START_SCATTERED, START_ON_TREND, START_ON_CHANCE } Start;

typedef struct {
    Start start;
    bool lbfgs; /* or else the step's rule */
} Way;

typedef struct {
    Way way;
    Loss loss;
    Step step;
    float noise;       /* the deviation of noise on the inputs of small batches */
    double least_gain; /* the share by which the loss must fall to count as progress */
} Recipe;

/* Fill in the choices that are the same for every attempt. */
void choices_settle(Choices *choices, const Problem *problem);
/* Whether auto takes turns among its ways to an exact fit. */
bool choices_take_turns(const Choices *choices, const Problem *problem);
Recipe recipe_for(const Choices *choices, const Problem *problem, int64_t attempt);

/* Steps that drive sigmoid units to an exact fit would throw other networks about. */
bool rate_is_gentle(const Problem *problem);
/* Noise that helps on one table harms on another, so tries differ, and held-back rows decide. */
float noise_for(const Problem *problem, int64_t try);
/* LOSS_MARGIN where it applies, which finds exact fits soonest; else the head's own. */
Loss loss_for_exact_fit(const Problem *problem);
/* A pass for training, which counts a pattern right only if rounding cannot make it wrong. */
Pass training_pass(const Task *task, const Shape *shape, int nets);

#endif
