/* A trainer's whole program: options, runs, report, trace, checkpoint and saved network. */
#ifndef BROOD_RUN_H
#define BROOD_RUN_H

#include "run/trainer.h"

/* Train on the problem that the program is linked with. Frees the trainer; rank 0 returns the exit
 * status. */
int run_main(int argc, char **argv, Trainer *trainer, Team *team);

#endif
