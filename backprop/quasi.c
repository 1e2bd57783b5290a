#include "backprop/quasi.h"

#include "base/memory.h"

Quasi quasi_new(ptrdiff_t size, int nets)
{
    Quasi quasi = {.nets = nets, .size = size, .lowest = NEW_ALIGNED(float, QUASI_ARRAYS *size)};
    quasi.lowest_gradient = quasi.lowest + size;
    quasi.moves = quasi.lowest_gradient + size;
    quasi.changes = quasi.moves + QUASI_MOVES * size;
    return quasi;
}

void quasi_free(Quasi *quasi)
{
    free(quasi->lowest);
}

void quasi_archive(Archive *archive, Quasi *quasi)
{
    archive_tag(archive, "quasi");
    archive_int(archive, &quasi->learned, 0, 2 * QUASI_MOVES - 1);
    archive_bool(archive, &quasi->under_way);
    archive_words(archive, &quasi->lanes, sizeof quasi->lanes / sizeof(float));
    archive_words(archive, quasi->lowest, (size_t)(QUASI_ARRAYS * quasi->size));
}

void quasi_forget(Quasi *quasi)
{
    quasi->learned = 0;
    quasi->under_way = false;
}

void quasi_interrupt(Quasi *quasi)
{
    quasi->under_way = false;
}

void quasi_step(Quasi *quasi, float *weights, const float *gradient, const Tally *tallies)
{
    float losses[LANES];
    for (int lane = 0; lane < LANES; lane++)
        losses[lane] = (float)tallies[lane & (quasi->nets - 1)].loss;
    SIMD_CHOOSE(quasi_move)(quasi, weights, gradient, losses);
}
