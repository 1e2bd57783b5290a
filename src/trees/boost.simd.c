#include "trees/loss.h"

#include "net/vecmath.h"

/* The part of a row's chance to be sampled that does not follow its gradient. */
#define EVEN_SHARE 0.5F

/* Leave some rows' odds where their gradients go, and return 1 / their sum. */
INLINE Vec find_odds(const Loss *loss, int row)
{
    const float *margins = loss->binned.sums + row;
    ptrdiff_t stride = loss->binned.stride, end = loss->outputs * stride;
    Vec top = vec_load(margins), total = {0};
    for (ptrdiff_t at = stride; at < end; at += stride)
        top = vec_max(top, vec_load(margins + at));
    for (ptrdiff_t at = 0; at < end; at += stride) {
        Vec odds = vec_exp_plus(vec_load(margins + at) - top, 1, 0);
        vec_store(loss->derivatives + 2 * at + row, odds);
        total += odds;
    }
    return 1 / total;
}

static void derive(const Loss *loss)
{
    ptrdiff_t stride = loss->binned.stride;
    bool classes = loss->curvature > 0;
    for (int row = 0; row < loss->first_held; row += VEC_WIDTH) {
        Vec scale = classes ? find_odds(loss, row) : vec_all(1);
        IntVec real = ints_from(row) < loss->learned;
        for (ptrdiff_t at = 0; at < loss->outputs * stride; at += stride) {
            float *gradients = loss->derivatives + 2 * at + row;
            Vec p = scale * vec_load(classes ? gradients : loss->binned.sums + at + row);
            Vec hessian = classes ? loss->curvature * p * (1 - p) : vec_all(1);
            vec_store(gradients,
                      vec_select(real, p - vec_load(loss->truths + at + row), vec_all(0)));
            vec_store(gradients + stride, vec_select(real, hessian, vec_all(0)));
        }
    }
}

static void project(const Loss *loss, int first, int count, const float *direction)
{
    ptrdiff_t stride = loss->binned.stride;
    for (int row = 0; row < loss->first_held; row += VEC_WIDTH) {
        const float *from = loss->derivatives + 2 * stride * first + row;
        Vec gradient = {0}, hessian = {0};
        for (int o = 0; o < count; o++, from += 2 * stride) {
            gradient += direction[o] * vec_load(from);
            hessian += direction[o] * direction[o] * vec_load(from + stride);
        }
        vec_store(loss->gradients + row, gradient);
        vec_store(loss->hessians + row, hessian);
    }
}

static void thin(const Loss *loss, float share, float part, uint32_t seed)
{
    Vec sizes[PACK_VECS] = {0};
    for (int row = 0; row < loss->first_held; row += LANES)
        UNROLLED (v, PACK_VECS)
            sizes[v] += vec_abs(vec_load(loss->gradients + row + v * VEC_WIDTH));
    float mean = MAX(pack_sum(sizes) / (float)loss->learned, 1e-20F);
    float base = part < 1 ? part * EVEN_SHARE : 1, slope = (part - part * EVEN_SHARE) / mean;
    for (int row = 0; row < loss->first_held; row += VEC_WIDTH) {
        Vec gradient = vec_load(loss->gradients + row);
        Vec chance = share * vec_min(base + slope * vec_abs(gradient), vec_all(1));
        Vec draw = vec_from_ints((IntVec)(vec_scramble((BitVec)ints_from(row) + seed) >> 8));
        Vec weight = vec_select(draw * 0x1p-24F < chance, 1 / chance, vec_all(0));
        vec_store(loss->gradients + row, weight * gradient);
        vec_store(loss->hessians + row, weight * vec_load(loss->hessians + row));
    }
}

/* After a transposition, one addition gives a leaf a row's derivatives for several outputs. */
static void sum_leaves(const Loss *loss, int output, int count, int first, int end, int stride,
                       float *sums)
{
    for (int part = 0; part < 2 * count; part += VEC_WIDTH) {
        const float *arrays[VEC_WIDTH];
        UNROLLED (i, VEC_WIDTH)
            arrays[i] = loss->derivatives +
                        (2 * output + MIN(part + i, 2 * count - 1)) * loss->binned.stride;
        for (int row = first; row < end; row += VEC_WIDTH) {
            Vec rows[VEC_WIDTH];
            const int32_t *leaves = loss->binned.leaves + row;
            UNROLLED (i, VEC_WIDTH)
                rows[i] = vec_load(arrays[i] + row);
            vec_transpose(rows);
            UNROLLED (i, VEC_WIDTH) {
                float *sum = sums + (ptrdiff_t)leaves[i] * stride + part;
                vec_store(sum, vec_load(sum) + rows[i]);
            }
        }
    }
}

const LossKernels SIMD_NAME(loss_kernels) = {derive, project, thin, sum_leaves};
