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
/* Move the counter on by `span`, which takes up to as many. So a walk can be cut into parts. */
int walk_span(Walk *walk, int32_t *numbers, int span);
/* How far the counter is from its end. */
int walk_left(const Walk *walk);
void walk_archive(Archive *archive, Walk *walk);

typedef int TakeNumbers(Walk *walk, int bits, int span, int32_t *numbers, int wanted);
SIMD_DECLARE(TakeNumbers, take_numbers);

#endif
