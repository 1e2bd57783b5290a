/* Functions of vectors, to about 2e-7. They are ours because libm's differ between machines. */
#ifndef BROOD_VECMATH_H
#define BROOD_VECMATH_H

#include "base/vec.h"

/* Adding this to a small float rounds it to a whole number, which lands in the low bits. */
#define ROUNDER 0x1.8p23F

#define POLYNOMIAL(x, terms) vec_polynomial(x, terms, LENGTH(terms))
INLINE Vec vec_polynomial(Vec x, const float *terms, int count)
{
    Vec sum = vec_all(terms[count - 1]);
    UNROLLED (i, count - 1)
        sum = vec_fma(sum, x, vec_all(terms[count - 2 - i]));
    return sum;
}

/* A NaN passes through. */
INLINE Vec vec_clamp(Vec x, float bound)
{
    return vec_min(vec_all(bound), vec_max(vec_all(-bound), x));
}

/* exp(sign * x) + addend. x is cut at 25, so that products of small results stay normal floats. */
INLINE Vec vec_exp_plus(Vec x, float sign, float addend)
{
    static const float two_to_the[] = {
        1, 0.693146978F, 0.240222421F, 0.0555073375F, 0.00967151305F, 0.00132647273F};
    Vec log2e = vec_all(sign * 1.44269504F), biased_rounder = vec_all(ROUNDER + 127);
    x = vec_clamp(x, 25);
    Vec whole = vec_fma(x, log2e, biased_rounder);
    Vec fraction = vec_fma(x, log2e, biased_rounder - whole);
    return vec_fma(POLYNOMIAL(fraction, two_to_the), (Vec)((BitVec)whole << 23), vec_all(addend));
}

INLINE Vec vec_sigmoid(Vec x)
{
    return 1 / vec_exp_plus(x, -1, 1);
}

/* 2 sigmoid(x) - 1 */
INLINE Vec vec_centred_sigmoid(Vec x)
{
    return 2 / vec_exp_plus(x, -1, 1) - 1;
}

/* For positive, normal x. */
INLINE Vec vec_log(Vec x)
{
    static const float log1p_over_x[] = {
        1, -0.500014859F, 0.333155444F, -0.248977642F, 0.204925722F, -0.187617351F, 0.11986413F};
    IntVec exponent = ((IntVec)x - (IntVec)vec_all(0.70710678F)) >> 23;
    Vec excess = (Vec)((BitVec)x - ((BitVec)exponent << 23)) - 1;
    return vec_fma(POLYNOMIAL(excess, log1p_over_x), excess, vec_from_ints(exponent) * 0.69314718F);
}

/* cos x, and its derivative. */
INLINE Vec vec_cosine(Vec x, Vec *slope)
{
    static const float cosine[] = {1,           -19.7392058F, 64.9391622F, -85.4507696F,
                                   60.1719061F, -25.9814596F, 6.54589029F};
    static const float minus_sine[] = {-6.28318282F, 41.3414214F,  -81.5961838F,
                                       76.5801F,     -41.2053923F, 12.271258F};
    Vec turns = vec_clamp(x * 0.159154943F, 0x1p21F);
    turns -= (turns + ROUNDER) - ROUNDER;
    *slope = turns * POLYNOMIAL(turns * turns, minus_sine);
    return POLYNOMIAL(turns * turns, cosine);
}

/* Random bits that depend on the counter alone. */
INLINE BitVec vec_scramble(BitVec counter)
{
    BitVec x = counter * 0x9e3779b1U;
    x = (x ^ x >> 16) * 0x21f0aaadU;
    x = (x ^ x >> 15) * 0x735a2d97U;
    return x ^ x >> 15;
}

/* Close to normal, with mean 0 and variance 1: the sum of the four bytes. */
INLINE Vec vec_normal(BitVec bits)
{
    BitVec pairs = (bits & 0xff00ffU) + (bits >> 8 & 0xff00ffU);
    return vec_from_ints((IntVec)((pairs & 0xffffU) + (pairs >> 16)) - 510) * (1.7320508F / 256);
}

#endif
