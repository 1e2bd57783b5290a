#ifndef BROOD_GA_TRAINER_H
#define BROOD_GA_TRAINER_H

#include "run/trainer.h"

/* The genetic and combined algorithms, with their options at their defaults. See trainer_free. */
Trainer *genetic_trainer(void);
/* The same with this value of -p. */
Trainer *genetic_trainer_of(int population);

#endif
