#include "learn/linear.h"

#include "net/vecmath.h"

INLINE Vec cell(Dense m, int row, int at)
{
    return vec_load(dense_row(m, row) + at);
}

/* Padding gets answers of 0, so that it adds nothing to a gradient. */
INLINE Vec softmax_lanes(Dense sums, Dense targets, Dense answers, int at)
{
    Vec top = cell(sums, 0, at), total = {0}, hit = {0};
    for (int k = 1; k < sums.rows; k++)
        top = vec_max(top, cell(sums, k, at));
    for (int k = 0; k < sums.rows; k++) {
        Vec sum = cell(sums, k, at) - top, odds = vec_exp_plus(sum, 1, 0);
        vec_store(dense_row(answers, k) + at, odds);
        total += odds;
        hit = vec_fma(sum, cell(targets, k, at), hit);
    }
    IntVec real = ints_from(at) < sums.columns;
    Vec scale = vec_select(real, 1 / total, vec_all(0));
    for (int k = 0; k < sums.rows; k++)
        vec_store(dense_row(answers, k) + at, scale * cell(answers, k, at));
    return vec_select(real, vec_log(total) - hit, vec_all(0));
}

INLINE Vec identity(Dense sums, Dense targets, Dense answers, int at)
{
    Vec loss = {0};
    for (int k = 0; k < sums.rows; k++) {
        Vec miss = cell(sums, k, at) - cell(targets, k, at);
        vec_store(dense_row(answers, k) + at, cell(sums, k, at));
        loss = vec_fma(0.5F * miss, miss, loss);
    }
    return loss;
}

static double answer(Dense sums, Dense targets, bool classifies, Dense answers)
{
    double total = 0;
    for (int pack = 0; pack < sums.columns; pack += LANES) {
        Vec losses[PACK_VECS];
        UNROLLED (p, PACK_VECS)
            losses[p] = classifies ? softmax_lanes(sums, targets, answers, pack + p * VEC_WIDTH)
                                   : identity(sums, targets, answers, pack + p * VEC_WIDTH);
        total += pack_sum(losses);
    }
    return total;
}

/* The variance of each row's moves under its probabilities. */
static double curvature(Dense probabilities, Dense direction)
{
    double total = 0;
    for (int pack = 0; pack < direction.columns; pack += LANES) {
        Vec variances[PACK_VECS];
        UNROLLED (p, PACK_VECS) {
            Vec mean = {0}, square = {0};
            for (int k = 0, at = pack + p * VEC_WIDTH; k < direction.rows; k++) {
                Vec move = cell(direction, k, at), weighted = move * cell(probabilities, k, at);
                mean += weighted;
                square = vec_fma(weighted, move, square);
            }
            variances[p] = vec_max(square - mean * mean, vec_all(0));
        }
        total += pack_sum(variances);
    }
    return total;
}

const LinearKernels SIMD_NAME(linear_kernels) = {answer, curvature};
