/* The kind named auto: a weighted mean of the probabilities of several other kinds. */
#ifndef BROOD_LEARN_AUTO_H
#define BROOD_LEARN_AUTO_H

#include "model/kind.h"

extern const Kind auto_kind;

#endif
