/* The two layers, forwards and backwards, a tile of patterns at a time. */
#include "base/memory.h"
#include "net/activation.h"
#include "net/tile.h"

/* The weights, or their gradient, as a matrix for each layer with a row for each unit. */
typedef struct {
    Matrix first, second, attractors;
} Layers;

INLINE Layers layers_of(const Pass *pass, const float *weights)
{
    const Shape *shape = &pass->shape;
    ptrdiff_t nets = pass->nets;
    float *at = (float *)weights;
    return (Layers){
        {at, (shape->inputs + 1) * nets, nets, nets == 1},
        {at + shape_second_layer(shape) * nets, shape_fan_in(shape) * nets, nets, nets == 1},
        {at + shape_attractors(shape) * nets, shape->dimensions * nets, nets, nets == 1}};
}

/* A buffer with a row for each unit. The odd stride keeps its columns apart in the cache. */
INLINE Matrix units_in(float *buffer, int units)
{
    return (Matrix){buffer, LANES, (ptrdiff_t)(units | 1) * LANES, false};
}

/* Row 0 holds ones, the input of the second layer's biases. */
INLINE Matrix hidden_in(const Pass *pass, float *buffer)
{
    return units_in(buffer, pass->shape.hidden + 1);
}

INLINE void visit_units(const Tile *tile, Activation kind, bool backwards)
{
    const Pass *pass = tile->pass;
    float *hidden = pass->hidden, *blame = pass->blame, *slopes = pass->slopes;
    ptrdiff_t stride = hidden_in(pass, hidden).column, end = tile->columns * stride;
    ptrdiff_t length = (ptrdiff_t)(pass->shape.hidden + 1) * LANES;
    for (ptrdiff_t column = 0; column < end; column += stride) {
        for (int part = 0; !backwards && part < PACK_VECS; part++)
            vec_store(hidden + column + part * VEC_WIDTH, vec_all(1));
        for (ptrdiff_t at = column + LANES; at < column + length; at += VEC_WIDTH) {
            Vec value = vec_load(hidden + at);
            if (backwards)
                vec_store(blame + at, blame_sum(kind, vec_load(blame + at), value, slopes + at));
            else
                vec_store(hidden + at, activate(kind, value, slopes + at));
        }
    }
}

/* Activate the hidden units' sums or, backwards, take their blame through the activation. */
INLINE void visit_hidden(const Tile *tile, bool backwards)
{
    UNROLLED (kind, HIDDEN_CENTRED + 1)
        if (tile->pass->shape.activation == (Activation)kind)
            visit_units(tile, (Activation)kind, backwards);
}

/* A one-hot input picks one weight of each unit. */
static void look_up_sums(const Tile *tile, Matrix weights, Matrix sums)
{
    for (int j = 0; j < tile->pass->shape.hidden; j++) {
        const float *row = matrix_at(weights, j, 0);
        for (int column = 0; column < tile->columns; column++)
            for (int lane = 0; lane < LANES; lane += VEC_WIDTH) {
                Vec sum = weights.shared
                              ? *row + vec_gather(row + 1, tile->numbers + column * LANES + lane)
                              : vec_load(row + lane) +
                                    vec_load(row + (1 + tile->numbers[column]) * LANES + lane);
                vec_store(matrix_at(sums, j, column) + lane, sum);
            }
    }
}

static void blame_looked_up(const Tile *tile, Matrix blame, Matrix gradient)
{
    for (int j = 0; j < tile->pass->shape.hidden; j++) {
        float *row = matrix_at(gradient, j, 0);
        for (int column = 0; column < tile->columns; column++) {
            const float *pack = matrix_at(blame, j, column);
            if (gradient.shared) {
                for (int l = 0; l < MIN(LANES, tile->count - column * LANES); l++)
                    row[1 + tile->numbers[column * LANES + l]] += pack[l];
                continue;
            }
            float *to = row + (1 + tile->numbers[column]) * LANES;
            for (int lane = 0; lane < LANES; lane += VEC_WIDTH)
                vec_store(to + lane, vec_load(to + lane) + vec_load(pack + lane));
        }
    }
}

static void first_layer_forwards(const Tile *tile, const Layers *weights, bool one_hot)
{
    const Shape *shape = &tile->pass->shape;
    Matrix sums = matrix_from(hidden_in(tile->pass, tile->pass->hidden), 1, 0);
    if (one_hot)
        look_up_sums(tile, weights->first, sums);
    else
        multiply((Product){sums, weights->first, tile->x, shape->hidden, tile->columns,
                           shape->inputs + 1, false});
    visit_hidden(tile, false);
}

static void first_layer_backwards(const Tile *tile, const Layers *gradient, bool one_hot)
{
    const Shape *shape = &tile->pass->shape;
    Matrix blame = matrix_from(hidden_in(tile->pass, tile->pass->blame), 1, 0);
    visit_hidden(tile, true);
    multiply((Product){gradient->first, blame, transposed(tile->x), shape->hidden,
                       one_hot ? 1 : shape->inputs + 1, tile->columns, tile->place > 0});
    if (one_hot)
        blame_looked_up(tile, blame, gradient->first);
}

/* Each chunk goes forwards, is judged and comes back while it is still in the cache. */
static void second_layer(Tile *tile, const Layers *weights, const Layers *gradient)
{
    const Pass *pass = tile->pass;
    int width = shape_width(&pass->shape), fan_in = shape_fan_in(&pass->shape);
    int biases = fan_in - pass->shape.hidden;
    Matrix hidden = matrix_from(hidden_in(pass, pass->hidden), 1 - biases, 0);
    Matrix blame = matrix_from(hidden_in(pass, pass->blame), 1, 0);
    for (int first = 0; first < width; first += pass->chunk) {
        int count = MIN(pass->chunk, width - first);
        Matrix rows = matrix_from(weights->second, first, 0);
        multiply((Product){tile->second, rows, hidden, count, tile->columns, fan_in, false});
        SIMD_NAME(score_chunk)(tile, first, count);
        if (!tile->learning)
            continue;
        multiply((Product){matrix_from(gradient->second, first, 0), tile->second,
                           transposed(hidden), count, fan_in, tile->columns, tile->place > 0});
        multiply((Product){blame, transposed(matrix_from(rows, 0, biases)), tile->second,
                           pass->shape.hidden, tile->columns, count, first > 0});
    }
}

void SIMD_NAME(load_tile)(Tile *tile, Batch *batch, int place)
{
    bool shared = tile->pass->nets > 1;
    int width = shared ? 1 : LANES;
    ptrdiff_t at = batch_reach(batch, place), lane = at % LANES, before = at - lane;
    tile->place = place;
    tile->count = MIN(tile->pass->columns * width, batch->window + batch->packed - place);
    if (shared) /* its columns are lanes, and the next pack's do not follow on from them */
        tile->count = MIN(tile->count, LANES - (int)lane);
    tile->columns = DIVIDE_UP(tile->count, width);
    tile->x = (Matrix){batch->x + before * batch->stride + lane, LANES,
                       shared ? 1 : (ptrdiff_t)batch->stride * LANES, shared};
    tile->values = (Matrix){batch->values + before * batch->outputs + lane, LANES,
                            shared ? 1 : (ptrdiff_t)batch->outputs * LANES, shared};
    tile->numbers = batch->numbers + at;
    tile->codes = batch->codes + at;
    for (int column = 0; column < tile->columns; column++)
        UNROLLED (part, PACK_VECS)
            tile->misses[column][part] = vec_all(0);
    UNROLLED (part, PACK_VECS)
        tile->loss[part] = tile->error[part] = vec_all(0);
}

void SIMD_NAME(tally_tile)(const Tile *tile, Tally *tallies)
{
    const Pass *pass = tile->pass;
    Vec right[PACK_VECS] = {0};
    for (int column = 0; column < tile->columns; column++)
        UNROLLED (part, PACK_VECS) {
            Vec present = element_part(matrix_at(tile->x, 0, column), tile->x.shared, part);
            IntVec within = tile->misses[column][part] < pass->tolerance;
            right[part] += vec_select(within, present, vec_all(0));
        }
    for (int net = 0; net < pass->nets; net++) {
        int part = net / VEC_WIDTH, lane = net % VEC_WIDTH;
        bool alone = pass->nets == 1;
        tallies[net].loss += alone ? pack_sum(tile->loss) : tile->loss[part][lane];
        tallies[net].error += alone ? pack_sum(tile->error) : tile->error[part][lane];
        tallies[net].wrong += tile->count - (int)(alone ? pack_sum(right) : right[part][lane]);
    }
    if (pass->misses)
        COPY(pass->misses + (ptrdiff_t)tile->place * pass->nets, (const float *)tile->misses,
             tile->count * pass->nets);
}

void SIMD_NAME(run_pass)(Pass *pass, const float *weights, Batch *batch, float *gradient,
                         Tally *tallies)
{
    const Shape *shape = &pass->shape;
    bool one_hot = batch->patterns->input == INPUT_ONE_HOT;
    Layers layers = layers_of(pass, weights),
           slopes = layers_of(pass, gradient ? gradient : weights);
    int pulls = gradient ? shape_weights(shape) - shape_attractors(shape) : 0;
    Tile tile;
    tile.pass = pass;
    tile.learning = gradient;
    tile.target = batch->patterns->target;
    tile.second = units_in(pass->second, pass->chunk);
    tile.attractors = layers.attractors;
    tile.pulls = pass->nets > 1 ? slopes.attractors.at : pass->pulls;
    for (int net = 0; net < pass->nets; net++)
        tallies[net] = (Tally){0};
    if (pulls > 0)
        CLEAR(tile.pulls, pulls * LANES);
    if (gradient && one_hot)
        CLEAR(gradient, shape_second_layer(shape) * pass->nets);

    for (int place = 0; place < batch->count; place += tile.count) {
        SIMD_NAME(load_tile)(&tile, batch, place);
        first_layer_forwards(&tile, &layers, one_hot);
        second_layer(&tile, &layers, &slopes);
        if (gradient)
            first_layer_backwards(&tile, &slopes, one_hot);
        SIMD_NAME(tally_tile)(&tile, tallies);
        if (pass_abandons(pass, (int64_t)tile.columns * LANES * (shape_weights(shape) + 16)))
            return;
    }
    for (int i = 0; pass->nets == 1 && i < pulls; i++)
        slopes.attractors.at[i] = pack_sum((const Vec *)(pass->pulls + i * LANES));
}
