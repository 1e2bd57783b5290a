#include "backprop/lbfgs.h"

#include "base/memory.h"

Lbfgs lbfgs_new(ptrdiff_t size, int nets)
{
    Lbfgs lbfgs = {.nets = nets, .size = size, .lowest = NEW_ALIGNED(float, LBFGS_ARRAYS *size)};
    lbfgs.lowest_gradient = lbfgs.lowest + size;
    lbfgs.moves = lbfgs.lowest_gradient + size;
    lbfgs.changes = lbfgs.moves + LBFGS_MOVES * size;
    return lbfgs;
}

void lbfgs_free(Lbfgs *lbfgs)
{
    free(lbfgs->lowest);
}

void lbfgs_archive(Archive *archive, Lbfgs *lbfgs)
{
    archive_tag(archive, "lbfgs");
    archive_int(archive, &lbfgs->learned, 0, 2 * LBFGS_MOVES - 1);
    archive_bool(archive, &lbfgs->under_way);
    archive_words(archive, &lbfgs->lanes, sizeof lbfgs->lanes / sizeof(float));
    archive_words(archive, lbfgs->lowest, (size_t)(LBFGS_ARRAYS * lbfgs->size));
}

void lbfgs_forget(Lbfgs *lbfgs)
{
    lbfgs->learned = 0;
    lbfgs->under_way = false;
}

void lbfgs_interrupt(Lbfgs *lbfgs)
{
    lbfgs->under_way = false;
}

void lbfgs_step(Lbfgs *lbfgs, float *weights, const float *gradient, const Tally *tallies)
{
    float losses[LANES];
    for (int lane = 0; lane < LANES; lane++)
        losses[lane] = (float)tallies[lane & (lbfgs->nets - 1)].loss;
    SIMD_CHOOSE(lbfgs_move)(lbfgs, weights, gradient, losses);
}
