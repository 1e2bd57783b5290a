#include "learn/covariance.h"

#include "net/vecmath.h"

/* Points of a that are taken together. It divides LANES, so the last ones stay in the padding. */
enum { ABREAST = 4 };

INLINE void fill_pack(Dense a, Dense b, int first, int pack, Dense covariances, Dense slopes)
{
    Vec squares[ABREAST][PACK_VECS] = {0};
    for (int i = 0; i < a.rows; i++)
        UNROLLED (r, ABREAST)
            UNROLLED (p, PACK_VECS) {
                Vec difference =
                    vec_load(dense_row(b, i) + pack + p * VEC_WIDTH) - dense_row(a, i)[first + r];
                squares[r][p] = vec_fma(difference, difference, squares[r][p]);
            }
    UNROLLED (r, ABREAST)
        UNROLLED (p, PACK_VECS) {
            if (first + r >= a.columns)
                continue;
            int at = pack + p * VEC_WIDTH;
            Vec zero = {0}, distance = vec_sqrt(squares[r][p]);
            Vec decay = vec_select(ints_from(at) < b.columns, vec_exp_plus(distance, -1, 0), zero);
            vec_store(dense_row(covariances, first + r) + at,
                      vec_fma(SMOOTHNESS * distance, decay, decay));
            if (slopes.at)
                vec_store(dense_row(slopes, first + r) + at,
                          vec_select(distance > 1e-3F,
                                     0.5F * decay * (SMOOTHNESS + (1 - SMOOTHNESS) / distance),
                                     zero));
        }
}

static void fill(Dense a, Dense b, Dense covariances, Dense slopes)
{
    for (int first = 0; first < a.columns; first += ABREAST)
        for (int pack = a.at == b.at ? first - first % LANES : 0; pack < b.columns; pack += LANES)
            fill_pack(a, b, first, pack, covariances, slopes);
}

static void weigh(Dense to, Dense a, float factor, Dense b)
{
    for (ptrdiff_t at = 0; at < to.rows * to.stride; at += VEC_WIDTH)
        vec_store(to.at + at, vec_load(to.at + at) * vec_fma(vec_all(factor), vec_load(b.at + at),
                                                             vec_load(a.at + at)));
}

const CovarianceKernels SIMD_NAME(covariance_kernels) = {fill, weigh};
