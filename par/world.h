/* The team of all the ranks of an MPI job. */
#ifndef BROOD_WORLD_H
#define BROOD_WORLD_H

#include "base/team.h"

/*
 * Start MPI. From then on only rank 0 has standard output and notices, and a failure on any rank is
 * printed once and ends the whole job with STATUS_ERROR.
 */
Team *world_open(int *argc, char ***argv);
/* Wait until rank 0 has written everything, end MPI, and return rank 0's status for main. */
int world_close(Team *world, int status);

#endif
