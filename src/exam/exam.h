/* The exam: models compared on the same splits of a table. */
#ifndef BROOD_EXAM_H
#define BROOD_EXAM_H

#include "base/team.h"

/* The whole of examseq and exampar. Returns the exit status. */
int exam_main(int argc, char **argv, Team *team);

#endif
