#include "encode/crossval.h"

#include "base/memory.h"

enum { FOLDS = 5 };

CrossValidation crossval_open(const Dataset *data, Rng rng)
{
    int32_t *fold_of_row = NEW(int32_t, data->rows);
    dataset_folds(data, FOLDS, &rng, fold_of_row);
    return (CrossValidation){.data = data, .fold_of_row = fold_of_row, .parent = rng};
}

static void drop_sides(CrossValidation *cross)
{
    dataset_free(&cross->kept);
    dataset_free(&cross->held);
}

bool crossval_next(CrossValidation *cross)
{
    while (cross->fold < FOLDS) {
        drop_sides(cross);
        cross->rng = rng_branch(cross->parent, (uint64_t)cross->fold);
        dataset_split(cross->data, cross->fold_of_row, cross->fold++, &cross->kept, &cross->held);
        if (cross->kept.rows > 0 && cross->held.rows > 0) {
            cross->answered += cross->held.rows;
            return true;
        }
    }
    return false;
}

void crossval_close(CrossValidation *cross)
{
    drop_sides(cross);
    free(cross->fold_of_row);
}
