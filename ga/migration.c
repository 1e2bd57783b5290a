#include "ga/migration.h"

#include "base/memory.h"

#include <math.h>

Migration migration_new(int number, const Offspring *offspring)
{
    Migration migration = {.island = island_new(number)};
    for (int parity = 0; parity < 2; parity++) {
        migration.verdicts[parity] = allocate(1, verdict_size(offspring->settings->interval));
        migration.emigrants[parity] = NEW(float, 2 * offspring->children.weights);
        migration.immigrants[parity] = migration.emigrants[parity] + offspring->children.weights;
    }
    return migration;
}

void migration_free(Migration *migration)
{
    island_free(&migration->island);
    for (int parity = 0; parity < 2; parity++) {
        free(migration->verdicts[parity]);
        free(migration->emigrants[parity]);
    }
}

void migration_archive(Archive *archive, Migration *migration, Offspring *offspring)
{
    island_archive(archive, &migration->island, offspring);
    for (int parity = 0; parity < 2; parity++) {
        verdict_archive(archive, migration->verdicts[parity], offspring->settings->interval);
        archive_tag(archive, "migrants");
        archive_words(archive, migration->emigrants[parity],
                      2 * (size_t)offspring->children.weights);
    }
}

static bool live_generation(Migration *migration, Offspring *offspring, int64_t stretch,
                            int generation)
{
    Island *island = &migration->island;
    Verdict *verdict = migration->verdicts[stretch % 2];
    Progress before = island->progress;
    bool arrival = generation == 0 && stretch >= 2 && offspring->settings->islands > 1;
    if (!island_advance(island, offspring, arrival ? migration->immigrants[stretch % 2] : NULL))
        return false;
    Tally tally = island->leader;
    verdict->restarts += island->progress.restarts - before.restarts;
    verdict->presentations += island->progress.presentations - before.presentations;
    verdict->entries[generation] = (Generation){verdict->restarts, verdict->presentations,
                                                tally.loss, tally.error, tally.wrong};
    if (generation + 1 == offspring->settings->interval)
        population_get(&island->population, population_fittest(&island->population),
                       migration->emigrants[stretch % 2]);
    return true;
}

const Verdict *migration_advance(Migration *migration, Offspring *offspring, int64_t stretch)
{
    const Progress *progress = &migration->island.progress;
    Verdict *verdict = migration->verdicts[stretch % 2];
    int interval = offspring->settings->interval;
    int64_t start = stretch * interval;
    int length = (int)CLAMP(offspring->watch->step_limit - start, 0, interval);
    int generation = (int)CLAMP(progress->steps - start, 0, interval);
    if (generation == 0)
        verdict->restarts = verdict->presentations = 0;
    while (generation < length && !progress->solved && !offspring->pausing &&
           live_generation(migration, offspring, stretch, generation))
        generation++;
    verdict->reached = verdict->furthest = generation;
    for (int unlived = generation; offspring->watch->trace && unlived < interval; unlived++)
        verdict->entries[unlived] =
            (Generation){verdict->restarts, verdict->presentations, INFINITY, 0, 0};
    verdict->winner = migration->island.number;
    if (progress->solved && progress->steps <= start + interval)
        verdict->ending = STRETCH_SOLVED;
    else
        verdict->ending = generation < length ? STRETCH_CUT : STRETCH_WHOLE;
    return verdict;
}
