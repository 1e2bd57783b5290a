#include "classify/rounds.h"

#include "base/memory.h"

enum { FOLDS = 5 };

Rounds rounds_open(const Dataset *data, Rng rng)
{
    int32_t *fold_of_row = NEW(int32_t, data->rows);
    dataset_folds(data, FOLDS, &rng, fold_of_row);
    return (Rounds){.data = data, .fold_of_row = fold_of_row, .parent = rng};
}

static void drop_sides(Rounds *rounds)
{
    dataset_free(&rounds->kept);
    dataset_free(&rounds->held);
}

bool rounds_next(Rounds *rounds)
{
    while (rounds->fold < FOLDS) {
        drop_sides(rounds);
        rounds->rng = rng_branch(rounds->parent, (uint64_t)rounds->fold);
        dataset_split(rounds->data, rounds->fold_of_row, rounds->fold++, &rounds->kept,
                      &rounds->held);
        if (rounds->kept.rows > 0 && rounds->held.rows > 0) {
            rounds->answered += rounds->held.rows;
            return true;
        }
    }
    return false;
}

void rounds_close(Rounds *rounds)
{
    drop_sides(rounds);
    free(rounds->fold_of_row);
}
