/* How one attempt trains: by the rule that the user named, or by auto's next idea. */
#ifndef BROOD_RECIPE_H
#define BROOD_RECIPE_H

#include "backprop/rule.h"
#include "net/pass.h"
#include "run/trainer.h"

/* Patterns an update on noisy rows. */
enum { MINI_BATCH = 32 };

/* Steps that drive sigmoid units to an exact fit would throw other networks about. */
bool rate_is_gentle(const Problem *problem);
/* Noise that helps on one table harms on another, so tries differ, and held-back rows decide. */
float noise_for(const Problem *problem, int64_t try);
/* LOSS_MARGIN where it applies, which finds exact fits soonest; else the head's own. */
Loss loss_for_exact_fit(const Problem *problem);
/* A pass for training, which counts a pattern right only if rounding cannot make it wrong. */
Pass training_pass(const Task *task, const Shape *shape, int nets);

#endif
