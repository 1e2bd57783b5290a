/* The numbers 0 .. count - 1 in a random order, with no array to hold them. */
#ifndef BROOD_WALK_H
#define BROOD_WALK_H

#include "base/archive.h"
#include "base/cpu.h"

typedef struct {
    int count;
    uint64_t key; /* chooses the order */
    int counter;  /* 0 at the start */
} Walk;

/* Take up to `wanted` more numbers, and return how many there were. */
int walk_take(Walk *walk, int32_t *numbers, int wanted);
void walk_archive(Archive *archive, Walk *walk);

typedef int TakeNumbers(Walk *walk, int bits, int32_t *numbers, int wanted);
SIMD_DECLARE(TakeNumbers, take_numbers);

#endif
