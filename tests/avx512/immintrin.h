/*
 * Goes before the compiler's header, so that the AVX-512 path runs on a processor with AVX2. The
 * compiler splits the operators of wide vectors by itself; the intrinsics that we use are here.
 */
#ifndef BROOD_EMULATED_IMMINTRIN_H
#define BROOD_EMULATED_IMMINTRIN_H
#pragma GCC system_header

#include_next <immintrin.h>

typedef union {
    __m512 whole;
    __m256 half[2];
    __m256i ints[2];
    float lane[16];
    int index[16];
} Halves;

#define EMULATED static inline __attribute__((always_inline, no_sanitize("address", "undefined")))
#define BY_HALVES(name, part, ...)                                                                 \
    EMULATED __m512 emulated_##name(__m512 first, __m512 second, __m512 third)                     \
    {                                                                                              \
        Halves a = {first}, b = {second}, c = {third};                                             \
        int h = 0;                                                                                 \
        a.part[h] = _mm256_##name(__VA_ARGS__);                                                    \
        h = 1;                                                                                     \
        a.part[h] = _mm256_##name(__VA_ARGS__);                                                    \
        return a.whole;                                                                            \
    }

BY_HALVES(fmadd_ps, half, a.half[h], b.half[h], c.half[h])
BY_HALVES(min_ps, half, a.half[h], b.half[h])
BY_HALVES(max_ps, half, a.half[h], b.half[h])
BY_HALVES(sqrt_ps, half, a.half[h])
BY_HALVES(max_epi32, ints, a.ints[h], b.ints[h])

#define _mm512_fmadd_ps(a, b, c) emulated_fmadd_ps(a, b, c)
#define _mm512_min_ps(a, b) emulated_min_ps(a, b, (__m512){0})
#define _mm512_max_ps(a, b) emulated_max_ps(a, b, (__m512){0})
#define _mm512_sqrt_ps(a) emulated_sqrt_ps(a, (__m512){0}, (__m512){0})
#define _mm512_max_epi32(a, b) emulated_max_epi32((__m512)(a), (__m512)(b), (__m512){0})

#define _mm512_permutexvar_ps(indices, a) emulated_permute((Halves){(__m512)(indices)}, (Halves){a})
EMULATED __m512 emulated_permute(Halves indices, Halves a)
{
    for (int l = 0; l < 16; l++)
        indices.lane[l] = a.lane[indices.index[l] & 15];
    return indices.whole;
}

#undef _mm512_cmp_ps_mask
#define _mm512_cmp_ps_mask(a, b, test) (HALF_MASK(a, b, test, 0) | HALF_MASK(a, b, test, 1) << 8)
#define HALF_MASK(a, b, test, h)                                                                   \
    _mm256_movemask_ps(_mm256_cmp_ps((Halves){a}.half[h], (Halves){b}.half[h], test))

#define _mm512_mask_add_ps(kept, mask, a, b)                                                       \
    emulated_blend((Halves){kept}, mask, (Halves){(a) + (b)})
EMULATED __m512 emulated_blend(Halves kept, int mask, Halves chosen)
{
    for (int l = 0; l < 16; l++)
        if (mask >> l & 1)
            kept.lane[l] = chosen.lane[l];
    return kept.whole;
}

#endif
