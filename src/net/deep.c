#include "net/deep.h"

#include "base/memory.h"

#include <math.h>

/* Half of the usual tile, since every layer's values must stay in the cache. */
enum { TILE_COLUMNS = TILE_PATTERNS / LANES / 2 };

static int count_waves(const DeepShape *deep)
{
    int waves = 0;
    for (int f = 0; f < deep->feature_count; f++)
        waves += deep->features[f].waves;
    return waves;
}

DeepLayer deep_layer(const DeepShape *deep, int layer)
{
    DeepLayer at = {.units = deep->feature_count};
    ptrdiff_t end = deep->feature_count + (ptrdiff_t)WAVE_WEIGHTS * count_waves(deep);
    for (int l = 0; l <= layer; l++) {
        at = (DeepLayer){.first = DIVIDE_UP(end, LANES) * LANES,
                         .units = l < deep->layers ? deep->shape.hidden : deep->shape.outputs,
                         .fan_in = 1 + at.units,
                         .from = at.to,
                         .to = at.to + 1 + at.units};
        end = at.first + (ptrdiff_t)at.units * at.fan_in;
    }
    return at;
}

ptrdiff_t deep_weights(const DeepShape *deep)
{
    return deep_layer(deep, deep->layers + 1).first;
}

/* An input's first feature starts nearly straight, and its others as waves alone. */
static void init_features(const DeepShape *deep, Rng *rng, float *w)
{
    for (int f = 0; f < deep->feature_count; f++) {
        const Feature *feature = &deep->features[f];
        bool first = f == 0 || feature[-1].input != feature->input;
        *w++ = first;
        for (int k = 0; k < feature->waves; k++) {
            *w++ = 3 * rng_normal(rng);
            *w++ = 3.14159265F * rng_signed(rng);
            *w++ = (first ? 0.15F : 0.9F) / sqrtf((float)feature->waves);
        }
    }
}

void deep_init(const DeepShape *deep, Rng *rng, float *weights)
{
    init_features(deep, rng, weights);
    for (int l = 0; l <= deep->layers; l++) {
        DeepLayer layer = deep_layer(deep, l);
        float size = (l == deep->layers ? 0.25F : l > 0 ? 2 : 0.7F) / sqrtf((float)layer.fan_in);
        for (ptrdiff_t i = 0; i < (ptrdiff_t)layer.units * layer.fan_in; i++)
            weights[layer.first + i] = size * rng_normal(rng);
    }
}

DeepPass deep_pass_new(const DeepShape *deep)
{
    DeepPass pass = {.deep = deep,
                     .head = {.shape = deep->shape, .nets = 1, .columns = TILE_COLUMNS}};
    for (int l = 0; l <= deep->layers; l++)
        pass.layers[l] = deep_layer(deep, l);
    /* An odd count keeps the columns apart in the cache. */
    pass.value_count = (pass.layers[deep->layers].to + 1 + deep->shape.outputs) | 1;
    ptrdiff_t row = (ptrdiff_t)pass.head.columns * LANES, size = row * pass.value_count;
    pass.values = NEW_ALIGNED(float, 3 * size + 2 * row * count_waves(deep));
    pass.slopes = pass.values + size;
    pass.blame = pass.slopes + size;
    pass.waves = pass.blame + size;
    return pass;
}

void deep_pass_free(DeepPass *pass)
{
    free(pass->values);
}

Tally deep_pass_run(DeepPass *pass, const float *weights, Batch *batch, float *gradient)
{
    return SIMD_CHOOSE(run_deep)(pass, weights, batch, gradient);
}
