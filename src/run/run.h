/* A trainer's whole program: options, runs, report, trace, checkpoint and saved network. */
#ifndef BROOD_RUN_H
#define BROOD_RUN_H

#include "run/trainer.h"

/* Train on the problem that is linked in, and free the trainer. Rank 0 returns the exit status. */
int run_main(int argc, char **argv, Trainer *trainer, Team *team);

#endif
