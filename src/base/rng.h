/* Random numbers that depend on their key alone, so that no order of work can change a result. */
#ifndef BROOD_RNG_H
#define BROOD_RNG_H

#include "base/common.h"

/* SplitMix64: a counter, scrambled. */
typedef struct {
    uint64_t state;
} Rng;

static inline uint64_t rng_next(Rng *rng)
{
    uint64_t z = rng->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* The stream that a key, such as an island or a tree, picks within a parent stream. */
static inline Rng rng_branch(Rng parent, uint64_t key)
{
    Rng mixed = {rng_next(&parent) ^ key};
    return (Rng){rng_next(&mixed)};
}

static inline Rng rng_seeded(uint64_t seed)
{
    return rng_branch((Rng){0}, seed);
}

/* Uniform on 0 .. bound - 1. */
static inline int rng_below(Rng *rng, int bound)
{
    return (int)((rng_next(rng) >> 32) * (uint64_t)bound >> 32);
}

/* Uniform on [0, 1). */
static inline float rng_unit(Rng *rng)
{
    return (float)(int32_t)(rng_next(rng) >> 40) * 0x1p-24F;
}

/* Uniform on [-1, 1). */
static inline float rng_signed(Rng *rng)
{
    return 2 * rng_unit(rng) - 1;
}

/* Close to normal, with mean 0 and variance 1: a sum of four uniforms needs no libm. */
static inline float rng_normal(Rng *rng)
{
    uint64_t bits = rng_next(rng);
    int32_t sum =
        (uint16_t)bits + (uint16_t)(bits >> 16) + (uint16_t)(bits >> 32) + (uint16_t)(bits >> 48);
    return (float)(sum - 2 * 0xffff) * (1.7320508F / 0x10000);
}

static inline void rng_shuffle(Rng *rng, int32_t *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int other = rng_below(rng, i + 1);
        int32_t item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

#endif
