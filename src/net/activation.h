/* The hidden activations. With a constant kind, each call folds down to its own case. */
#ifndef BROOD_ACTIVATION_H
#define BROOD_ACTIVATION_H

#include "net/net.h"
#include "net/vecmath.h"

/* Only the cosine leaves its slope: the others' follow from their values. */
INLINE Vec activate(Activation kind, Vec sum, float *slope)
{
    if (kind == HIDDEN_COSINE) {
        Vec minus_sine, cosine = vec_cosine(sum, &minus_sine);
        vec_store(slope, minus_sine);
        return cosine;
    }
    if (kind == HIDDEN_RELU)
        return vec_max(vec_all(0), sum);
    return kind == HIDDEN_CENTRED ? vec_centred_sigmoid(sum) : vec_sigmoid(sum);
}

/* From the blame on a unit's value to the blame on its sum. */
INLINE Vec blame_sum(Activation kind, Vec blame, Vec value, const float *slope)
{
    if (kind == HIDDEN_COSINE)
        return blame * vec_load(slope);
    if (kind == HIDDEN_RELU)
        return vec_select(value > 0, blame, vec_all(0));
    if (kind == HIDDEN_CENTRED)
        return blame * 0.5F * vec_fma(-value, value, vec_all(1));
    return blame * vec_fma(-value, value, value);
}

#endif
