/* The heads: from the second layer's sums to outputs, their errors, and blame. */
#include "net/tile.h"
#include "net/vecmath.h"

#include <math.h>

/* One vector of a column. */
typedef struct {
    const Tile *tile;
    int column, part;
    Vec present; /* 0 in lanes of padding */
    Vec weight;  /* of the blame: that times any emphasis */
    BitVec codes;
    Vec miss, loss, error;
} Slice;

INLINE Vec target_of(const Slice *slice, int output)
{
    const Tile *tile = slice->tile;
    if (tile->target == TARGET_CLASS)
        return vec_select(slice->codes == (uint32_t)output, vec_all(1), vec_all(0));
    if (tile->target == TARGET_BITS)
        return vec_select((slice->codes & 1U << output) != 0, vec_all(1), vec_all(0));
    return element_part(matrix_at(tile->values, output, slice->column), tile->values.shared,
                        slice->part);
}

/* Note how far an output is from its target, and return the difference. */
INLINE Vec compare(Slice *slice, Vec output, Vec target)
{
    Vec difference = output - target;
    /* As bits, magnitudes keep their order and NaN is the greatest. */
    slice->miss = (Vec)ints_max((IntVec)vec_abs(difference), (IntVec)slice->miss);
    slice->error = vec_fma(difference, difference, slice->error);
    return difference;
}

/* Each of these turns `count` packs of sums into blame if the tile learns, else into outputs. */
INLINE void score_linear(Slice *slice, float *z, int first, int count)
{
    for (int k = 0; k < count; k++, z += LANES) {
        Vec difference = compare(slice, vec_load(z), target_of(slice, first + k));
        if (slice->tile->learning)
            vec_store(z, difference * slice->weight);
    }
    slice->loss = slice->error * 0.5F;
}

INLINE void score_sigmoid(Slice *slice, float *z, int first, int count, bool squared, bool weighs)
{
    bool learning = slice->tile->learning;
    for (int k = 0; k < count; k++, z += LANES) {
        Vec sum = vec_load(z), y = vec_sigmoid(sum), target = target_of(slice, first + k);
        Vec blame = compare(slice, y, target) * slice->weight;
        if (squared)
            blame *= vec_fma(-y, y, y);
        else if (weighs)
            slice->loss +=
                vec_fma(-target, sum, vec_max(sum, vec_all(0))) - vec_log(vec_max(y, 1 - y));
        vec_store(z, learning ? blame : y);
    }
    if (squared)
        slice->loss = slice->error * 0.5F;
}

/* Sums on the right side of the margin cost nothing, and no output needs its sigmoid. */
INLINE void score_margin(Slice *slice, float *z, int first, int count)
{
    Vec worst = vec_all(-INFINITY), margin = vec_all(slice->tile->pass->margin);
    for (int k = 0; k < count; k++, z += LANES) {
        Vec away = vec_select(target_of(slice, first + k) > 0, vec_all(-1), vec_all(1));
        Vec astray = vec_load(z) * away, shortfall = vec_max(vec_all(0), astray + margin);
        worst = vec_max(worst, astray);
        slice->loss = vec_fma(shortfall, shortfall, slice->loss);
        vec_store(z, shortfall * (away * slice->weight));
    }
    slice->loss *= 0.5F;
    slice->miss = vec_max(slice->miss, vec_sigmoid(worst));
}

/* Outputs in proportion to the likelihoods, under cross-entropy. */
INLINE void score_shares(Slice *slice, float *likelihoods, Vec total, int count)
{
    Vec scale = 1 / total, right = vec_all(0);
    for (int k = 0; k < count; k++, likelihoods += LANES) {
        Vec y = vec_load(likelihoods) * scale, target = target_of(slice, k);
        Vec blame = compare(slice, y, target) * slice->weight;
        right = vec_fma(y, target, right);
        vec_store(likelihoods, slice->tile->learning ? blame : y);
    }
    if (slice->tile->pass->weighs_loss)
        slice->loss = -vec_log(vec_max(vec_all(1e-30F), right));
}

INLINE void score_softmax(Slice *slice, float *z, int count)
{
    Vec greatest = vec_load(z), total = vec_all(0);
    for (int k = 1; k < count; k++)
        greatest = vec_max(greatest, vec_load(z + k * LANES));
    for (int k = 0; k < count; k++) {
        Vec likelihood = vec_exp_plus(vec_load(z + k * LANES) - greatest, 1, 0);
        vec_store(z + k * LANES, likelihood);
        total += likelihood;
    }
    score_shares(slice, z, total, count);
}

INLINE Vec from_attractor(const Slice *slice, Vec state, int output, int dimension)
{
    Matrix attractors = slice->tile->attractors;
    return state -
           element_part(matrix_at(attractors, output, dimension), attractors.shared, slice->part);
}

/* A class's likelihood is nearness^2, where nearness = 1 / (1 + |state - attractor|^2). */
INLINE void score_attractor(Slice *slice, float *state, float *likelihoods)
{
    const Shape *shape = &slice->tile->pass->shape;
    int classes = shape->outputs, dimensions = shape->dimensions;
    float *nearness = likelihoods + classes * LANES;
    Vec total = vec_all(0);
    for (int k = 0; k < classes; k++) {
        Vec spread = vec_all(1);
        for (int d = 0; d < dimensions; d++) {
            Vec offset = from_attractor(slice, vec_load(state + d * LANES), k, d);
            spread = vec_fma(offset, offset, spread);
        }
        Vec near = 1 / spread;
        vec_store(nearness + k * LANES, near);
        vec_store(likelihoods + k * LANES, near * near);
        total += near * near;
    }
    score_shares(slice, likelihoods, total, classes);
    for (int d = 0; slice->tile->learning && d < dimensions; d++) {
        Vec coordinate = vec_load(state + d * LANES), blame = vec_all(0);
        float *pulls = slice->tile->pulls + d * LANES + slice->part * VEC_WIDTH;
        for (int k = 0; k < classes; k++, pulls += dimensions * LANES) {
            Vec pull = 4 * vec_load(likelihoods + k * LANES) * vec_load(nearness + k * LANES) *
                       from_attractor(slice, coordinate, k, d);
            vec_store(pulls, vec_load(pulls) + pull);
            blame -= pull;
        }
        vec_store(state + d * LANES, blame);
    }
}

/* Copy outputs from packs to the rows of the patterns from `at` on. */
static void deliver(const Tile *tile, int at, const float *y, int first, int count)
{
    const Pass *pass = tile->pass;
    int lanes = MIN(VEC_WIDTH, tile->count - at), outputs = pass->shape.outputs;
    for (int l = 0; l < lanes; l++) {
        float *row = pass->outputs + (ptrdiff_t)(tile->place + at + l) * outputs + first;
        for (int k = 0; k < count; k++)
            row[k] = y[k * LANES + l];
    }
}

INLINE Slice slice_of(const Tile *tile, int column, int part)
{
    Slice slice = {.tile = tile, .column = column, .part = part};
    slice.present = element_part(matrix_at(tile->x, 0, column), tile->x.shared, part);
    slice.weight = slice.present;
    if (tile->pass->emphasis)
        slice.weight *= vec_load(tile->pass->emphasis + (ptrdiff_t)tile->place * tile->pass->nets +
                                 column * LANES + part * VEC_WIDTH);
    slice.codes =
        (BitVec)(tile->x.shared ? ints_all(tile->codes[column])
                                : ints_load(tile->codes + column * LANES + part * VEC_WIDTH));
    slice.miss = tile->misses[column][part];
    return slice;
}

INLINE void score_columns(Tile *restrict tile, int first, int count, Head head, Loss loss,
                          bool weighs)
{
    const Pass *pass = tile->pass;
    for (int part = 0; part < PACK_VECS; part++) {
        Vec loss_sum = tile->loss[part], error_sum = tile->error[part];
        for (int column = 0; column < tile->columns; column++) {
            Slice slice = slice_of(tile, column, part);
            float *z = matrix_at(tile->second, 0, column) + part * VEC_WIDTH;
            if (head == HEAD_ATTRACTOR)
                score_attractor(&slice, z, pass->likelihoods);
            else if (head == HEAD_SOFTMAX)
                score_softmax(&slice, z, count);
            else if (head == HEAD_LINEAR)
                score_linear(&slice, z, first, count);
            else if (loss == LOSS_MARGIN)
                score_margin(&slice, z, first, count);
            else
                score_sigmoid(&slice, z, first, count, loss == LOSS_SQUARED, weighs);
            tile->misses[column][part] = slice.miss;
            loss_sum = vec_fma(slice.loss, slice.present, loss_sum);
            error_sum = vec_fma(slice.error, slice.present, error_sum);
            if (pass->outputs)
                deliver(tile, column * LANES + part * VEC_WIDTH,
                        head == HEAD_ATTRACTOR ? pass->likelihoods : z, first,
                        head == HEAD_ATTRACTOR ? pass->shape.outputs : count);
        }
        tile->loss[part] = loss_sum;
        tile->error[part] = error_sum;
    }
}

/* Constant arguments give each case a loop of its own. */
void SIMD_NAME(score_chunk)(Tile *tile, int first, int count)
{
    const Pass *pass = tile->pass;
    if (pass->shape.head == HEAD_ATTRACTOR)
        score_columns(tile, first, count, HEAD_ATTRACTOR, LOSS_ENTROPY, false);
    else if (pass->shape.head == HEAD_SOFTMAX)
        score_columns(tile, first, count, HEAD_SOFTMAX, LOSS_ENTROPY, false);
    else if (pass->shape.head == HEAD_LINEAR)
        score_columns(tile, first, count, HEAD_LINEAR, LOSS_SQUARED, false);
    else if (pass->loss == LOSS_MARGIN)
        score_columns(tile, first, count, HEAD_SIGMOID, LOSS_MARGIN, false);
    else if (pass->loss == LOSS_SQUARED)
        score_columns(tile, first, count, HEAD_SIGMOID, LOSS_SQUARED, false);
    else if (pass->weighs_loss)
        score_columns(tile, first, count, HEAD_SIGMOID, LOSS_ENTROPY, true);
    else
        score_columns(tile, first, count, HEAD_SIGMOID, LOSS_ENTROPY, false);
}
