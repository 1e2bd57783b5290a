#include "backprop/epoch.h"

#include "base/memory.h"

/* An update can be abandoned after so many picks. */
enum { PICKS_AT_ONCE = 1 << 20 };

Epoch epoch_new(const Patterns *patterns, const Pass *pass, int size, Rule rule)
{
    const Shape *shape = &pass->shape;
    int count = patterns->count;
    Epoch epoch = {.size = MIN(size, count), .walk = {.count = count}};
    if (size == 1 && pass->loss != LOSS_MARGIN && online_fits(shape, &(Step){.rule = rule})) {
        epoch.online = online_new(shape);
        epoch.online.squared = shape->head == HEAD_SIGMOID && pass->loss == LOSS_SQUARED;
        epoch.size = MIN(TILE_PATTERNS, count);
    }
    epoch.picks = NEW(int32_t, epoch.size);
    epoch.batch = batch_new(patterns, shape, epoch.size);
    return epoch;
}

void epoch_free(Epoch *epoch)
{
    free(epoch->picks);
    online_free(&epoch->online);
    batch_free(&epoch->batch);
}

void epoch_archive(Archive *archive, Epoch *epoch)
{
    archive_tag(archive, "epoch");
    archive_int(archive, &epoch->done, 0, epoch->walk.count - 1);
    archive_double(archive, &epoch->tally.error);
    archive_int(archive, &epoch->tally.wrong, 0, epoch->walk.count);
    walk_archive(archive, &epoch->walk);
}

void epoch_begin(Epoch *epoch, uint64_t key)
{
    epoch->walk = (Walk){epoch->walk.count, key, 0};
    epoch->tally = (Tally){0};
}

int epoch_advance(Epoch *epoch, Pass *pass, Learner *learner, float *gradient, Step *step)
{
    Tally tally;
    Walk walk = epoch->walk;
    int taken = 0;
    for (int left = epoch->size; left > 0; left -= PICKS_AT_ONCE) {
        taken += walk_take(&walk, epoch->picks + taken, MIN(left, PICKS_AT_ONCE));
        if (pass_abandons(pass, taken))
            return 0;
    }
    batch_pick(&epoch->batch, epoch->picks, taken);
    if (epoch->online.weights) {
        if (!online_learn(&epoch->online, pass, learner, &epoch->batch, step, &tally))
            return 0;
    } else {
        pass_run(pass, learner->weights, &epoch->batch, gradient, &tally);
        pass_measure(pass, learner->weights, &epoch->batch, &tally);
        if (pass_abandons(pass, 0))
            return 0;
        step->scale = 1 / (float)MAX(taken, 1);
        learner_step(learner, gradient, step);
    }
    step->taken++;
    epoch->walk = walk;
    epoch->tally.error += tally.error;
    epoch->tally.wrong += tally.wrong;
    epoch->done = taken > 0 && epoch->done + taken < epoch->walk.count ? epoch->done + taken : 0;
    return taken;
}
