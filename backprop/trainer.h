#ifndef BROOD_BACKPROP_TRAINER_H
#define BROOD_BACKPROP_TRAINER_H

#include "run/trainer.h"

/* Backpropagation, with its options at their defaults. See trainer_free. */
Trainer *backprop_trainer(void);

#endif
