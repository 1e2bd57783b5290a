#include "backprop/quasi.h"
#include "base/vec.h"

static float dot(const float *a, const float *b, ptrdiff_t size)
{
    Vec sums[PACK_VECS] = {0};
    for (ptrdiff_t i = 0; i < size; i += LANES)
        UNROLLED (part, PACK_VECS)
            sums[part] = vec_fma(vec_load(a + i + part * VEC_WIDTH),
                                 vec_load(b + i + part * VEC_WIDTH), sums[part]);
    return pack_sum(sums);
}

static void add(float *sum, const float *a, float factor, const float *b, ptrdiff_t size)
{
    for (ptrdiff_t i = 0; i < size; i += VEC_WIDTH)
        vec_store(sum + i, vec_fma(vec_all(factor), vec_load(b + i), vec_load(a + i)));
}

const Algebra SIMD_NAME(algebra) = {dot, add};
