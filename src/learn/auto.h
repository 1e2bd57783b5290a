/* The kind named auto: the fits of one cross-validation of several kinds, blended by weight. */
#ifndef BROOD_LEARN_AUTO_H
#define BROOD_LEARN_AUTO_H

#include "model/kind.h"

extern const Kind auto_kind;

#endif
