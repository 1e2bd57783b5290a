/* One run of backpropagation: attempts, each of them epochs of updates to one network. */
#ifndef BROOD_DESCENT_H
#define BROOD_DESCENT_H

#include "backprop/recipe.h"

typedef struct Descent Descent;

/* The size of the sample that these choices train on, or 0 for all patterns. */
int descent_sample_size(const Choices *choices, const Problem *problem);
double descent_bytes(const Choices *choices, const Problem *problem);

/* These do what their namesakes in run/trainer.h promise. */
Descent *descent_open(const Choices *choices, const Task *task, Archive *saved);
Progress descent_train(void *run, Watch *watch);
void descent_save(void *run, Bytes *text);
void descent_best(void *run, Net *net);
void descent_close(void *run);

#endif
