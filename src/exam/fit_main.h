/* Fit one model to a whole table, save it, and report how it does. */
#ifndef BROOD_EXAM_FIT_MAIN_H
#define BROOD_EXAM_FIT_MAIN_H

#include "base/team.h"

/* The whole of broodfit and fitpar. Returns the exit status. */
int fit_main(int argc, char **argv, Team *team);

#endif
