#ifndef BROOD_LANES_H
#define BROOD_LANES_H

/* Floats in a pack: the logical width of a vector, the same on every path. */
enum { LANES = 16 };

#endif
