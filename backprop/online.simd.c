/* Each pattern waits for the last one's update, so what counts here is the length of the chain. */
#include "backprop/online.h"
#include "backprop/momentum.h"
#include "net/activation.h"

/* Sums that go side by side to shorten it. */
enum { STRANDS = 4 };

/* One pattern of a batch. */
typedef struct {
    const float *x, *values; /* LANES floats apart */
    int32_t hot;             /* the row of a one-hot input, or 0 */
    int32_t code;
} Pattern;

INLINE float *row_of(const Online *net, float *rows, int row)
{
    return rows + (ptrdiff_t)row * net->row;
}

INLINE Vec hidden_sums(const Online *net, Pattern pattern, int at)
{
    const float *weight = net->weights + at, *x = pattern.x;
    if (pattern.hot)
        return vec_load(weight) + vec_load(row_of(net, net->weights, pattern.hot) + at);
    Vec sums[STRANDS] = {0};
    for (int left = net->shape.inputs + 1; left > 0; left -= STRANDS)
        UNROLLED (s, STRANDS)
            if (s < left) {
                sums[s] = vec_fma(vec_all(*x), vec_load(weight), sums[s]);
                x += LANES;
                weight += net->row;
            }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* 1 in the constant's place, and 0 in the padding, whose weights then stay 0. */
INLINE Vec only_units(const Online *net, int at, Vec values, float constant)
{
    BitVec unit = (BitVec)ints_from(at - 1);
    Vec others = vec_select(ints_from(at) == 0, vec_all(constant), vec_all(0));
    return vec_select(unit < (uint32_t)net->shape.hidden, values, others);
}

INLINE Vec output_products(const Online *net, int output)
{
    const float *weights = row_of(net, net->weights, 1 + net->shape.inputs + output);
    Vec parts[PACK_VECS];
    UNROLLED (p, PACK_VECS) {
        int at = p * VEC_WIDTH;
        parts[p] = vec_load(weights + at) * vec_load(net->hidden + at);
        while ((at += LANES) < net->row)
            parts[p] = vec_fma(vec_load(weights + at), vec_load(net->hidden + at), parts[p]);
    }
    return pack_narrow(parts);
}

/* The sums of the outputs from `first` on, one in each lane. */
INLINE Vec output_sums(const Online *net, int first)
{
    int count = net->shape.outputs - first;
    if (count == 1)
        return vec_sum_lanes(output_products(net, first));
    Vec rows[VEC_WIDTH];
    UNROLLED (l, VEC_WIDTH)
        rows[l] = l < count ? output_products(net, first + l) : vec_all(0);
    return vec_sum_rows(rows);
}

INLINE Vec targets(const Batch *batch, Pattern pattern, int first)
{
    IntVec output = ints_from(first);
    if (batch->patterns->target == TARGET_CLASS)
        return vec_select(output == pattern.code, vec_all(1), vec_all(0));
    if (batch->patterns->target == TARGET_BITS)
        return vec_from_ints(ints_all(pattern.code) >> output & 1);
    Vec values = {0};
    for (int l = 0; l < MIN(VEC_WIDTH, batch->outputs - first); l++)
        values[l] = pattern.values[(first + l) * LANES];
    return values;
}

/* Leave each output's distance from its target, and its blame. */
INLINE void forwards(const Online *net, const Batch *batch, Pattern pattern, Activation kind)
{
    for (int at = 0; at < net->row; at += VEC_WIDTH) {
        Vec values = at > net->shape.hidden
                         ? vec_all(0)
                         : activate(kind, hidden_sums(net, pattern, at), net->slopes + at);
        vec_store(net->hidden + at, only_units(net, at, values, 1));
    }
    for (int first = 0; first < net->shape.outputs; first += VEC_WIDTH) {
        Vec sums = output_sums(net, first);
        Vec outputs = net->shape.head == HEAD_SIGMOID ? vec_sigmoid(sums) : sums;
        Vec miss = outputs - targets(batch, pattern, first);
        vec_store(net->outputs + first, miss);
        vec_store(net->blames + first,
                  net->squared ? miss * vec_fma(-outputs, outputs, outputs) : miss);
    }
}

INLINE void backwards(const Online *net, Pattern pattern, Activation kind, Vec rate, Vec momentum)
{
    ptrdiff_t row = net->row, apart = net->velocities - net->weights;
    for (int at = 0; at <= net->shape.hidden; at += VEC_WIDTH) {
        Vec hidden = vec_load(net->hidden + at), push = -rate * hidden, blame = vec_all(0);
        float *weight = row_of(net, net->weights, 1 + net->shape.inputs) + at;
        for (int k = 0; k < net->shape.outputs; k++, weight += row) {
            blame = vec_fma(vec_all(net->blames[k]), vec_load(weight), blame);
            descend(weight, weight + apart, momentum, push, vec_all(net->blames[k]));
        }
        push = blame * only_units(net, at, blame_sum(kind, -rate, hidden, net->slopes + at), 0);
        weight = net->weights + at;
        for (int i = 0; i <= net->shape.inputs; i++, weight += row) {
            float x = pattern.hot ? (float)(i == 0 || i == pattern.hot) : pattern.x[i * LANES];
            descend(weight, weight + apart, momentum, push, vec_all(x));
        }
    }
}

INLINE Tally learn(Online net, Batch *batch, int first, int end, const Step *step, float tolerance,
                   Tally tally, Activation kind)
{
    Vec rate = vec_all(step->rate), momentum = vec_all(step->momentum);
    bool one_hot = batch->patterns->input == INPUT_ONE_HOT;
    batch_reach(batch, 0);
    for (ptrdiff_t at = first; at < end; at++) {
        ptrdiff_t lane = at % LANES, before = at - lane;
        Pattern pattern = {batch->x + before * batch->stride + lane,
                           batch->values + before * batch->outputs + lane,
                           one_hot ? 1 + batch->numbers[at] : 0, batch->codes[at]};
        forwards(&net, batch, pattern, kind);
        backwards(&net, pattern, kind, rate, momentum);
        bool right = true;
        for (int k = 0; k < net.shape.outputs; k++) {
            tally.error += net.outputs[k] * net.outputs[k];
            right &= __builtin_fabsf(net.outputs[k]) < tolerance;
        }
        tally.wrong += !right;
    }
    return tally;
}

Tally SIMD_NAME(learn_online)(const Online *online, Batch *batch, int first, int end,
                              const Step *step, float tolerance, Tally tally)
{
    if (online->shape.activation == HIDDEN_CENTRED)
        return learn(*online, batch, first, end, step, tolerance, tally, HIDDEN_CENTRED);
    return learn(*online, batch, first, end, step, tolerance, tally, online->shape.activation);
}
