#ifndef BROOD_GA_TRAINER_H
#define BROOD_GA_TRAINER_H

#include "run/trainer.h"

/* The genetic and combined algorithms, with their options at their defaults. Each call starts the
 * one trainer anew. */
Trainer *genetic_trainer(void);

#endif
