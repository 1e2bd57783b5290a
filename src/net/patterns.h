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
} Patterns;

static inline int32_t pattern_code(const Patterns *patterns, int32_t k)
{
    return patterns->code ? patterns->code(k) : patterns->codes[k];
}

/* Pattern k written out in full. */
void pattern_input(const Patterns *patterns, int32_t k, int inputs, float *input);
void pattern_target(const Patterns *patterns, int32_t k, int outputs, float *target);

#endif
