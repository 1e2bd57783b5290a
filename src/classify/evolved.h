/* The classic sigmoid network, trained by the combined algorithm. Its body is a Net. */
#ifndef BROOD_EVOLVED_H
#define BROOD_EVOLVED_H

#include "classify/kind.h"

extern const Kind evolved_kind;

#endif
