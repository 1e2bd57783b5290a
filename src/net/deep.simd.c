/* The deep network, forwards and backwards, a tile of patterns at a time. */
#include "net/deep.h"
#include "base/memory.h"
#include "net/tile.h"
#include "net/vecmath.h"

/* One of the pass's buffers, which has a row of packs for each value, from `first` on. */
INLINE Matrix rows_in(const DeepPass *pass, float *buffer, int first)
{
    return (Matrix){buffer + first * LANES, LANES, (ptrdiff_t)pass->value_count * LANES, false};
}

INLINE Matrix weights_of(const float *weights, const DeepLayer *layer)
{
    return (Matrix){(float *)weights + layer->first, layer->fan_in, 1, true};
}

/* Vector v of a row, which has PACK_VECS in each column. */
INLINE float *vector_at(Matrix m, int row, int v)
{
    return matrix_at(m, row, v / PACK_VECS) + v % PACK_VECS * VEC_WIDTH;
}

/* Each wave leaves its cosine and that cosine's slope for the way back. */
static void features_forwards(const DeepPass *pass, const Tile *tile, const float *w)
{
    Matrix units = rows_in(pass, pass->values, 1);
    int vectors = tile->columns * PACK_VECS;
    float *kept = pass->waves;
    for (int f = 0; f < pass->deep->feature_count; f++) {
        Feature feature = pass->deep->features[f];
        for (int v = 0; v < vectors; v++)
            vec_store(vector_at(units, f, v),
                      *w * vec_load(vector_at(tile->x, 1 + feature.input, v)));
        w++;
        for (int k = 0; k < feature.waves; k++, w += WAVE_WEIGHTS) {
            Vec frequency = vec_all(w[0]), phase = vec_all(w[1]), amplitude = vec_all(w[2]);
            for (int v = 0; v < vectors; v++, kept += 2 * VEC_WIDTH) {
                Vec x = vec_load(vector_at(tile->x, 1 + feature.input, v)), slope;
                Vec cosine = vec_cosine(vec_fma(frequency, x, phase), &slope);
                float *value = vector_at(units, f, v);
                vec_store(value, vec_fma(amplitude, cosine, vec_load(value)));
                vec_store(kept, cosine);
                vec_store(kept + VEC_WIDTH, slope);
            }
        }
    }
}

static void features_backwards(const DeepPass *pass, const Tile *tile, const float *w, float *g)
{
    Matrix blames = rows_in(pass, pass->blame, 1);
    const float *kept = pass->waves;
    for (int f = 0; f < pass->deep->feature_count; f++) {
        Feature feature = pass->deep->features[f];
        Matrix x = matrix_from(tile->x, 1 + feature.input, 0), blame = matrix_from(blames, f, 0);
        Vec slope[PACK_VECS] = {0};
        for (int column = 0; column < tile->columns; column++)
            UNROLLED (part, PACK_VECS)
                slope[part] =
                    vec_fma(element_part(matrix_at(blame, 0, column), false, part),
                            element_part(matrix_at(x, 0, column), false, part), slope[part]);
        *g++ += pack_sum(slope);
        w++;
        for (int k = 0; k < feature.waves; k++, w += WAVE_WEIGHTS, g += WAVE_WEIGHTS) {
            Vec frequency[PACK_VECS] = {0}, phase[PACK_VECS] = {0}, amplitude[PACK_VECS] = {0};
            for (int column = 0; column < tile->columns; column++)
                UNROLLED (part, PACK_VECS) {
                    Vec own = element_part(matrix_at(blame, 0, column), false, part);
                    Vec inner = own * vec_load(kept + VEC_WIDTH);
                    frequency[part] = vec_fma(
                        inner, element_part(matrix_at(x, 0, column), false, part), frequency[part]);
                    phase[part] += inner;
                    amplitude[part] = vec_fma(own, vec_load(kept), amplitude[part]);
                    kept += 2 * VEC_WIDTH;
                }
            g[0] += w[2] * pack_sum(frequency);
            g[1] += w[2] * pack_sum(phase);
            g[2] += pack_sum(amplitude);
        }
    }
}

/* Turn a layer's sums s into values s sigmoid(s), and keep their slopes. */
static void activate(const DeepPass *pass, int columns, const DeepLayer *layer)
{
    for (int column = 0; column < columns; column++) {
        float *values = matrix_at(rows_in(pass, pass->values, layer->to + 1), 0, column);
        float *slopes = matrix_at(rows_in(pass, pass->slopes, layer->to + 1), 0, column);
        for (int at = 0, end = layer->units * LANES; at < end; at += VEC_WIDTH) {
            Vec sum = vec_load(values + at), gate = vec_sigmoid(sum);
            vec_store(values + at, sum * gate);
            vec_store(slopes + at, vec_fma(sum * gate, 1 - gate, gate));
        }
    }
}

/* From the blame on a layer's values to the blame on its sums. */
static void blame_sums(const DeepPass *pass, int columns, const DeepLayer *layer)
{
    for (int column = 0; column < columns; column++) {
        float *blame = matrix_at(rows_in(pass, pass->blame, layer->to + 1), 0, column);
        const float *slopes = matrix_at(rows_in(pass, pass->slopes, layer->to + 1), 0, column);
        for (int at = 0, end = layer->units * LANES; at < end; at += VEC_WIDTH)
            vec_store(blame + at, vec_load(blame + at) * vec_load(slopes + at));
    }
}

/* The head's sums go where its blame belongs, since scoring turns the one into the other. */
static void forwards(const DeepPass *pass, Tile *tile, const float *weights)
{
    features_forwards(pass, tile, weights);
    for (int l = 0; l <= pass->deep->layers; l++) {
        const DeepLayer *layer = &pass->layers[l];
        bool hidden = l < pass->deep->layers;
        Matrix inputs = rows_in(pass, pass->values, layer->from);
        for (int v = 0; v < tile->columns * PACK_VECS; v++)
            vec_store(vector_at(inputs, 0, v), vec_all(1));
        tile->second = rows_in(pass, hidden ? pass->values : pass->blame, layer->to + 1);
        multiply((Product){tile->second, weights_of(weights, layer), inputs, layer->units,
                           tile->columns, layer->fan_in, false});
        if (hidden)
            activate(pass, tile->columns, layer);
    }
    SIMD_NAME(score_chunk)(tile, 0, pass->deep->shape.outputs);
}

static void backwards(const DeepPass *pass, const Tile *tile, const float *weights, float *gradient)
{
    for (int l = pass->deep->layers; l >= 0; l--) {
        const DeepLayer *layer = &pass->layers[l];
        Matrix blame = rows_in(pass, pass->blame, layer->to + 1);
        if (l < pass->deep->layers)
            blame_sums(pass, tile->columns, layer);
        multiply((Product){weights_of(gradient, layer), blame,
                           transposed(rows_in(pass, pass->values, layer->from)), layer->units,
                           layer->fan_in, tile->columns, tile->place > 0});
        multiply((Product){rows_in(pass, pass->blame, layer->from + 1),
                           transposed(matrix_from(weights_of(weights, layer), 0, 1)), blame,
                           layer->fan_in - 1, tile->columns, layer->units, false});
    }
    features_backwards(pass, tile, weights, gradient);
}

Tally SIMD_NAME(run_deep)(DeepPass *pass, const float *weights, Batch *batch, float *gradient)
{
    Tally tally = {0};
    Tile tile = {.pass = &pass->head, .learning = gradient, .target = batch->patterns->target};
    if (gradient)
        CLEAR(gradient, pass->layers[0].first);
    for (int place = 0; place < batch->count; place += tile.count) {
        SIMD_NAME(load_tile)(&tile, batch, place);
        forwards(pass, &tile, weights);
        if (gradient)
            backwards(pass, &tile, weights, gradient);
        SIMD_NAME(tally_tile)(&tile, &tally);
    }
    return tally;
}
