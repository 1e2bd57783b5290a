/*
 * The widest vector of the path being compiled, for *.simd.c files only.
 *
 * Data is laid out in packs of LANES floats on every path, and a narrower path takes a pack in
 * PACK_VECS parts. Sums across a pack always add halves to halves, and the compiler may not fuse on
 * its own, so all paths that have fused multiply-add agree to the bit.
 */
#ifndef BROOD_VEC_H
#define BROOD_VEC_H

#include "base/common.h"
#include "base/lanes.h"

#if defined SIMD_avx512
#include <immintrin.h>
#define SIMD_NAME(name) name##_avx512
#define VEC_WIDTH 16
#define VEC_EACH(f, a)                                                                             \
    f(0, a), f(1, a), f(2, a), f(3, a), f(4, a), f(5, a), f(6, a), f(7, a), f(8, a), f(9, a),      \
        f(10, a), f(11, a), f(12, a), f(13, a), f(14, a), f(15, a)
#define INTRINSIC(name) _mm512_##name##_ps
#elif defined SIMD_avx2
#include <immintrin.h>
#define SIMD_NAME(name) name##_avx2
#define VEC_WIDTH 8
#define VEC_EACH(f, a) f(0, a), f(1, a), f(2, a), f(3, a), f(4, a), f(5, a), f(6, a), f(7, a)
#define INTRINSIC(name) _mm256_##name##_ps
#else
#define SIMD_NAME(name) name##_generic
#define VEC_WIDTH 4
#define VEC_EACH(f, a) f(0, a), f(1, a), f(2, a), f(3, a)
#ifdef __SSE2__
#include <emmintrin.h>
#define INTRINSIC(name) _mm_##name##_ps
#endif
#endif

enum { PACK_VECS = LANES / VEC_WIDTH };

typedef float Vec __attribute__((vector_size(4 * VEC_WIDTH)));
typedef int32_t IntVec __attribute__((vector_size(4 * VEC_WIDTH)));
typedef uint32_t BitVec __attribute__((vector_size(4 * VEC_WIDTH)));
typedef float LooseVec __attribute__((vector_size(4 * VEC_WIDTH), aligned(4), may_alias));
typedef int32_t LooseIntVec __attribute__((vector_size(4 * VEC_WIDTH), aligned(4), may_alias));

/* For functions whose constant arguments must fold away, and loops that must leave no array. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, count) UNROLL_FULLY for (int i = 0; i < (count); i++)
#ifndef __clang__
#define UNROLL_FULLY _Pragma("GCC unroll 16")
#elif __has_feature(undefined_behavior_sanitizer)
#define UNROLL_FULLY /* with a check on every index, it would take minutes to compile */
#else
#define UNROLL_FULLY _Pragma("clang loop unroll(full)")
#endif

#define LANE_SAME(lane, value) (value)
#define LANE_PLUS(lane, first) ((lane) + (first))
#define LANE_LOWER(lane, span) ((lane) & (span) ? VEC_WIDTH + (lane) - (span) : (lane))
#define LANE_UPPER(lane, span) ((lane) & (span) ? VEC_WIDTH + (lane) : (lane) + (span))
#ifdef __clang__
#define SHUFFLE(a, b, rule, span) __builtin_shufflevector(a, b, VEC_EACH(rule, span))
#else
#define SHUFFLE(a, b, rule, span) __builtin_shuffle(a, b, (IntVec){VEC_EACH(rule, span)})
#endif

INLINE Vec vec_all(float value)
{
    return (Vec){VEC_EACH(LANE_SAME, value)};
}

INLINE IntVec ints_all(int32_t value)
{
    return (IntVec){VEC_EACH(LANE_SAME, value)};
}

/* first, first + 1, ... */
INLINE IntVec ints_from(int32_t first)
{
    return (IntVec){VEC_EACH(LANE_PLUS, 0)} + first;
}

INLINE Vec vec_load(const float *from)
{
    return *(const LooseVec *)from;
}

INLINE IntVec ints_load(const int32_t *from)
{
    return *(const LooseIntVec *)from;
}

INLINE void vec_store(float *to, Vec value)
{
    *(LooseVec *)to = value;
}

INLINE Vec vec_from_ints(IntVec value)
{
    return __builtin_convertvector(value, Vec);
}

/* Lanes of yes where a comparison held, and of no elsewhere. */
INLINE Vec vec_select(IntVec held, Vec yes, Vec no)
{
    return (Vec)((held & (IntVec)yes) | (~held & (IntVec)no));
}

/* a * b + c */
INLINE Vec vec_fma(Vec a, Vec b, Vec c)
{
#if VEC_WIDTH > 4
    return INTRINSIC(fmadd)(a, b, c);
#elif defined __FP_FAST_FMAF || defined __ARM_FEATURE_FMA
    UNROLLED (l, VEC_WIDTH)
        c[l] = __builtin_fmaf(a[l], b[l], c[l]);
    return c;
#else
    return a * b + c;
#endif
}

/* Both give b where either is NaN. */
INLINE Vec vec_min(Vec a, Vec b)
{
#ifdef INTRINSIC
    return INTRINSIC(min)(a, b);
#else
    return vec_select(a < b, a, b);
#endif
}

INLINE Vec vec_max(Vec a, Vec b)
{
#ifdef INTRINSIC
    return INTRINSIC(max)(a, b);
#else
    return vec_select(a > b, a, b);
#endif
}

INLINE IntVec ints_max(IntVec a, IntVec b)
{
#if defined SIMD_avx512
    return (IntVec)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined SIMD_avx2
    return (IntVec)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return (IntVec)vec_select(a > b, (Vec)a, (Vec)b);
#endif
}

INLINE Vec vec_abs(Vec a)
{
    return (Vec)((IntVec)a & INT32_MAX);
}

INLINE Vec vec_sqrt(Vec a)
{
#ifdef INTRINSIC
    return INTRINSIC(sqrt)(a);
#else
    UNROLLED (l, VEC_WIDTH)
        a[l] = __builtin_sqrtf(a[l]);
    return a;
#endif
}

/* array[indices[l]] in lane l. */
INLINE Vec vec_gather(const float *array, const int32_t *indices)
{
#define LANE_INDEXED(lane, from) (from)[indices[lane]]
    return (Vec){VEC_EACH(LANE_INDEXED, array)};
#undef LANE_INDEXED
}

/* pack[index] in each lane, for indices below LANES. */
INLINE Vec vec_lookup(const float *pack, IntVec index)
{
#if defined SIMD_avx512
    return _mm512_permutexvar_ps((__m512i)index, vec_load(pack));
#elif defined SIMD_avx2
    return vec_select(index < VEC_WIDTH, _mm256_permutevar8x32_ps(vec_load(pack), (__m256i)index),
                      _mm256_permutevar8x32_ps(vec_load(pack + VEC_WIDTH), (__m256i)index));
#else
    return (Vec){pack[index[0]], pack[index[1]], pack[index[2]], pack[index[3]]};
#endif
}

/* Trade the upper half of each 2 * span lanes of a for the lower half of those of b. */
INLINE void vec_trade(Vec *a, Vec *b, int span)
{
    Vec x = *a, y = *b;
#define TRADE_AT(s)                                                                                \
    if (span == (s)) {                                                                             \
        *a = SHUFFLE(x, y, LANE_LOWER, (s) % VEC_WIDTH);                                           \
        *b = SHUFFLE(x, y, LANE_UPPER, (s) % VEC_WIDTH);                                           \
    }
    TRADE_AT(8) TRADE_AT(4) TRADE_AT(2) TRADE_AT(1)
#undef TRADE_AT
}

enum { VEC_LEVELS = VEC_WIDTH == 16 ? 4 : VEC_WIDTH == 8 ? 3 : 2 };

INLINE void vec_transpose(Vec rows[VEC_WIDTH])
{
    UNROLLED (level, VEC_LEVELS)
        UNROLLED (i, VEC_WIDTH)
            if (!(i >> level & 1))
                vec_trade(&rows[i], &rows[i | 1 << level], 1 << level);
}

/* The sum of row l's lanes, in lane l. The rows are spoilt. */
INLINE Vec vec_sum_rows(Vec rows[VEC_WIDTH])
{
    UNROLLED (level, VEC_LEVELS) {
        int span = VEC_WIDTH / 2 >> level;
        UNROLLED (i, VEC_WIDTH / 2)
            if (i < span) {
                vec_trade(&rows[i], &rows[i + span], span);
                rows[i] += rows[i + span];
            }
    }
    return rows[0];
}

/* The first steps of a sum across a pack, which leave one vector. */
INLINE Vec pack_narrow(const Vec parts[PACK_VECS])
{
#if VEC_WIDTH == 16
    return parts[0];
#elif VEC_WIDTH == 8
    return parts[0] + parts[1];
#else
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
#endif
}

/* The sum of the lanes, in lane 0. */
INLINE Vec vec_sum_lanes(Vec sum)
{
    UNROLLED (level, VEC_LEVELS) {
        Vec other = sum;
        vec_trade(&sum, &other, VEC_WIDTH / 2 >> level);
        sum += other;
    }
    return sum;
}

INLINE float pack_sum(const Vec parts[PACK_VECS])
{
    return vec_sum_lanes(pack_narrow(parts))[0];
}

#endif
