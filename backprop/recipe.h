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

/* What the user chose; a negative value leaves the choice to the recipe. */
typedef struct {
    int method;
    int batch;
    double rate, momentum;
} Choices;

typedef enum { START_SCATTERED, START_ON_TREND, START_ON_CHANCE } Start;

typedef struct {
    Start start;
    Loss loss;
    bool quasi_newton; /* or else the step's rule */
    Step step;
} Recipe;

/* Fill in the choices that are the same for every attempt. */
void choices_settle(Choices *choices, const Problem *problem);
/* Whether auto takes turns among its ways to an exact fit. */
bool choices_take_turns(const Choices *choices, const Problem *problem);
Recipe recipe_for(const Choices *choices, const Problem *problem, int64_t attempt);

/* LOSS_MARGIN where it applies, which finds exact fits soonest; else the head's own. */
Loss loss_for_exact_fit(const Problem *problem);
/* A pass for training, which counts a pattern right only if rounding cannot make it wrong. */
Pass training_pass(const Task *task, const Shape *shape, int nets);

#endif
