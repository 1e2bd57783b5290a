#include "net/pass.h"

#include "base/memory.h"

#include <math.h>

/* Outputs that do not depend on each other go a chunk at a time, so a tile stays in the cache. */
enum { CHUNK = 24 };
/* A tile cannot be abandoned, so a huge network takes few columns. In weights times columns. */
enum { TILE_WORK = 1 << 27, HIDDEN_WORK = 64 };

/* The packs in each of a pass's buffers. */
typedef struct {
    ptrdiff_t hidden, slopes, second, likelihoods, pulls;
} Packs;

static Pass pass_plan(const Shape *shape, int nets, Packs *packs)
{
    bool attracts = shape->head == HEAD_ATTRACTOR;
    int columns = TILE_WORK / (shape_weights(shape) + HIDDEN_WORK * shape->hidden + 1);
    Pass pass = {
        .shape = *shape, .nets = nets, .columns = CLAMP(columns, 1, TILE_PATTERNS / LANES)};
    pass.chunk = shape_width(shape);
    if (!attracts && shape->head != HEAD_SOFTMAX)
        pass.chunk = MIN(pass.chunk, CHUNK);
    packs->hidden = pass.columns * ((shape->hidden + 1) | 1);
    packs->slopes = shape->activation == HIDDEN_COSINE ? packs->hidden : 0;
    packs->second = pass.columns * (pass.chunk | 1);
    packs->likelihoods = attracts ? 2 * shape->outputs : 0;
    packs->pulls = attracts ? shape->outputs * shape->dimensions : 0;
    return pass;
}

static ptrdiff_t total_floats(const Packs *packs)
{
    return LANES *
           (2 * packs->hidden + packs->slopes + packs->second + packs->likelihoods + packs->pulls);
}

double pass_bytes(const Shape *shape, int nets)
{
    Packs packs;
    pass_plan(shape, nets, &packs);
    return (double)total_floats(&packs) * sizeof(float);
}

Pass pass_new(const Shape *shape, int nets)
{
    Packs packs;
    Pass pass = pass_plan(shape, nets, &packs);
    pass.hidden = NEW_ALIGNED(float, total_floats(&packs));
    pass.blame = pass.hidden + packs.hidden * LANES;
    pass.slopes = pass.blame + packs.hidden * LANES;
    pass.second = pass.slopes + packs.slopes * LANES;
    pass.likelihoods = pass.second + packs.second * LANES;
    pass.pulls = pass.likelihoods + packs.likelihoods * LANES;
    return pass;
}

void pass_free(Pass *pass)
{
    free(pass->hidden);
}

void pass_run(Pass *pass, const float *weights, Batch *batch, float *gradient, Tally *tallies)
{
    SIMD_CHOOSE(run_pass)(pass, weights, batch, gradient, tallies);
}

Tally pass_measure(Pass *pass, const float *weights, Batch *batch, Tally *tallies)
{
    if (pass->loss != LOSS_MARGIN)
        return tallies[0];
    Tally measured[LANES];
    Pass plain = *pass;
    plain.loss = LOSS_ENTROPY;
    pass_run(&plain, weights, batch, NULL, measured);
    for (int net = 0; net < pass->nets; net++)
        tallies[net].error = measured[net].error;
    return tallies[0];
}

float tolerance_as_float(double tolerance)
{
    float nearest = (float)tolerance;
    return nearest < tolerance ? nextafterf(nearest, INFINITY) : nearest;
}
