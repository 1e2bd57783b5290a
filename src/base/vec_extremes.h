/* What the kernels of trees and maps need of a vector beyond base/vec.h. */
#ifndef BROOD_BASE_VEC_EXTREMES_H
#define BROOD_BASE_VEC_EXTREMES_H

#include "base/vec.h"

INLINE float vec_least(Vec a)
{
    UNROLLED (level, VEC_LEVELS) {
        Vec other = a;
        vec_trade(&a, &other, VEC_WIDTH / 2 >> level);
        a = vec_min(a, other);
    }
    return a[0];
}

INLINE float vec_greatest(Vec a)
{
    return -vec_least(-a);
}

/* The lowest lane that holds the value, or VEC_WIDTH. */
INLINE int vec_first_equal(Vec a, float value)
{
    return (int)vec_least(vec_select(a == value, vec_from_ints(ints_from(0)), vec_all(VEC_WIDTH)));
}

/* sum + amount in the lanes where value <= limit. */
INLINE Vec vec_add_where_within(Vec sum, Vec amount, Vec value, Vec limit)
{
#ifdef SIMD_avx512
    return _mm512_mask_add_ps(sum, _mm512_cmp_ps_mask(limit, value, _CMP_GE_OQ), sum, amount);
#else
    return sum + (Vec)((value <= limit) & (IntVec)amount);
#endif
}

#endif
