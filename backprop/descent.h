/* One run of backpropagation to an exact fit: attempt after attempt, and the best network. */
#ifndef BROOD_DESCENT_H
#define BROOD_DESCENT_H

#include "backprop/attempt.h"

double descent_bytes(const Choices *choices, const Problem *problem);

/* These do what their namesakes in run/trainer.h promise. */
void *descent_open(const Choices *choices, const Task *task, Team *ranks, Archive *saved);
Progress descent_train(void *run, Watch *watch);
void descent_save(void *run, Bytes *text);
void descent_best(void *run, Net *net);
Origin descent_origin(void *run);
void descent_close(void *run);

#endif
