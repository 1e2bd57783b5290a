#include "encode/crossval.h"

#include "base/memory.h"

enum { FOLDS = 5 };

CrossValidation crossval_open(const Dataset *data, Rng rng)
{
    int32_t *fold_of_row = NEW(int32_t, data->rows);
    dataset_folds(data, FOLDS, &rng, fold_of_row);
    return (CrossValidation){.data = data, .fold_of_row = fold_of_row, .parent = rng};
}

static void drop_sides(CrossValidation *rounds)
{
    dataset_free(&rounds->kept);
    dataset_free(&rounds->held);
}

bool crossval_next(CrossValidation *rounds)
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

void crossval_close(CrossValidation *rounds)
{
    drop_sides(rounds);
    free(rounds->fold_of_row);
}
