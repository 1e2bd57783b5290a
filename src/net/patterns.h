/* A set of patterns, computed from their index or read from arrays that someone else owns. */
#ifndef BROOD_PATTERNS_H
#define BROOD_PATTERNS_H

#include "base/common.h"

typedef enum {
    INPUT_BITS,    /* the bits of k, least significant first */
    INPUT_ONE_HOT, /* the k-th unit vector */
    INPUT_ROWS     /* row k of rows, scaled to lie around 0; a NaN counts as 0 */
} InputKind;

typedef enum {
    TARGET_BITS,  /* the bits of the pattern's code, at most 32 */
    TARGET_CLASS, /* 1 at the output that the code numbers, 0 elsewhere */
    TARGET_VALUES /* row k of values */
} TargetKind;

typedef struct {
    int count;
    InputKind input;
    const float *rows;
    TargetKind target;
    int32_t (*code)(int32_t k); /* or else */
    const int32_t *codes;
    const float *values;
    /* For a part of a set: its place there, and how many of the set's first are shuffled. */
    int first, shuffled;
} Patterns;

/* A fixed permutation of 0 .. count - 1. Checkpoints and the figures of -f depend on it. */
static inline int32_t pattern_shuffle(int32_t place, int count)
{
    int bits = 32 - __builtin_clz((unsigned)(count - 1) | 1);
    uint32_t x = (uint32_t)place, mask = (1U << bits) - 1;
    do {
        for (uint32_t round = 1; round <= 4; round++) {
            x = (x + 0x68e31da5U * round) * (0x9e3779b1U + 0x3c6ef372U * round) & mask;
            x ^= x >> (bits + 1) / 2;
        }
    } while (x >= (uint32_t)count);
    return (int32_t)x;
}

/* The number by which the problem knows pattern k. */
static inline int32_t pattern_number(const Patterns *patterns, int32_t k)
{
    k += patterns->first;
    return k < patterns->shuffled ? pattern_shuffle(k, patterns->shuffled) : k;
}

/* Every such number is below this. */
static inline int patterns_extent(const Patterns *patterns)
{
    return MAX(patterns->first + patterns->count, patterns->shuffled);
}

static inline Patterns patterns_part(const Patterns *patterns, int first, int count)
{
    Patterns part = *patterns;
    part.first += first;
    part.count = count;
    return part;
}

static inline int32_t pattern_code(const Patterns *patterns, int32_t k)
{
    k = pattern_number(patterns, k);
    return patterns->code ? patterns->code(k) : patterns->codes[k];
}

/* Pattern k written out in full. */
void pattern_input(const Patterns *patterns, int32_t k, int inputs, float *input);
void pattern_target(const Patterns *patterns, int32_t k, int outputs, float *target);

#endif
