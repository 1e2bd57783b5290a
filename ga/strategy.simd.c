/* A block's linear algebra. Its rows are whole packs, so each step is a product of matrices. */
#include "ga/strategy.h"
#include "base/memory.h"
#include "net/product.h"

#include <math.h>

INLINE Matrix packs_at(float *at, int length)
{
    return (Matrix){at, length, LANES, false};
}

INLINE Matrix floats_at(float *at, int length)
{
    return (Matrix){at, length, 1, true};
}

/* Cholesky: the upper triangle U with U'U = C. A weight that the others decide gets a short row. */
static void factorise(const float *correlations, float *upper, int block, int count)
{
    CLEAR(upper, block * block);
    for (int j = 0; j < count; j++) {
        float *row = upper + j * block;
        int from = j / LANES * LANES;
        multiply((Product){packs_at(row + from, block), transposed(floats_at(upper + j, block)),
                           packs_at(upper + from, block), 1, (block - from) / LANES, j, false});
        float rest = correlations[j * block + j] - row[j];
        float scale = rest > 1e-6F ? 1 / sqrtf(rest) : 0;
        for (int i = from; i < block; i += VEC_WIDTH) {
            Vec value = (vec_load(correlations + j * block + i) - vec_load(row + i)) * scale;
            vec_store(row + i, vec_select(ints_from(i) >= j, value, vec_all(0)));
        }
        row[j] = MAX(row[j], 1e-3F);
    }
}

static void correlate(Strategy *s, int first)
{
    int block = s->block, count = MIN(block, s->weights - first);
    factorise(s->correlations + (ptrdiff_t)first * block, s->scratch, block, count);
    multiply((Product){packs_at(s->moves + first, s->length),
                       floats_at(s->draws + first, s->length), packs_at(s->scratch, block),
                       s->pairs, block / LANES, count, false});
}

static void accumulate(Strategy *s, int first, float kept)
{
    int block = s->block, count = MIN(block, s->weights - first);
    float *correlations = s->correlations + (ptrdiff_t)first * block, *sums = s->scratch;
    float *weighted = sums + block * block, *inverses = weighted;
    for (ptrdiff_t k = 0; k <= s->pairs; k++)
        for (int i = 0; i < block; i += VEC_WIDTH)
            vec_store(weighted + k * block + i,
                      vec_load(s->moves + k * s->length + first + i) * s->spreads[k]);
    multiply((Product){packs_at(sums, block), transposed(floats_at(s->moves + first, s->length)),
                       packs_at(weighted, block), count, block / LANES, s->pairs + 1, false});
    /* The new variances go into the step sizes, which leaves ones on the diagonal. */
    CLEAR(inverses, block);
    for (int i = 0; i < count; i++) {
        float deviation = sqrtf(MAX(kept + sums[i * block + i], 0.1F));
        inverses[i] = 1 / deviation;
        s->steps[first + i] *= deviation;
        s->direction_path[first + i] *= inverses[i];
    }
    for (int j = 0; j < count; j++) {
        float *row = correlations + j * block;
        for (int i = 0; i < block; i += VEC_WIDTH)
            vec_store(row + i, (vec_load(row + i) * kept + vec_load(sums + j * block + i)) *
                                   vec_load(inverses + i) * inverses[j]);
        row[j] = 1;
    }
}

const StrategyKernels SIMD_NAME(strategy_kernels) = {correlate, accumulate};
