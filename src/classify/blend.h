/* The kind named auto: a weighted mean of the probabilities of several other kinds. */
#ifndef BROOD_BLEND_H
#define BROOD_BLEND_H

#include "classify/kind.h"

extern const Kind blend_kind;

#endif
