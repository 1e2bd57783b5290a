/* One run of the genetic algorithm: a ring of islands, of which each rank has a block, or all. */
#ifndef BROOD_ARCHIPELAGO_H
#define BROOD_ARCHIPELAGO_H

#include "ga/settings.h"
#include "run/trainer.h"

typedef struct Archipelago Archipelago;

double archipelago_bytes(const Settings *settings, const Problem *problem);

/* These do what their namesakes in run/trainer.h promise. */
Archipelago *archipelago_open(const Settings *settings, const Task *task, Team *ranks,
                              Archive *saved);
Progress archipelago_train(void *run, Watch *watch);
void archipelago_save(void *run, Bytes *text);
void archipelago_best(void *run, Net *net);
Origin archipelago_origin(void *run);
void archipelago_close(void *run);

#endif
