/* A Gaussian process, which learns how much each input counts. It is a member of auto alone. */
#ifndef BROOD_LEARN_GAUSSIAN_H
#define BROOD_LEARN_GAUSSIAN_H

#include "model/kind.h"

extern const Kind gaussian_kind;

/* Its cost grows as the cube of the rows that it keeps. Can it keep enough of these to be of use?
 */
bool gaussian_suits(const Dataset *data);

#endif
