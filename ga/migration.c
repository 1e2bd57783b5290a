#include "ga/migration.h"

#include "base/memory.h"

Migration migration_new(int number, const Offspring *offspring)
{
    Migration migration = {.island = island_new(number)};
    for (int parity = 0; parity < 2; parity++) {
        migration.records[parity] = allocate(1, interval_size(offspring->settings->interval));
        migration.emigrants[parity] = NEW(float, 2 * migrant_length(offspring));
        migration.immigrants[parity] = migration.emigrants[parity] + migrant_length(offspring);
    }
    return migration;
}

void migration_free(Migration *migration)
{
    island_free(&migration->island);
    for (int parity = 0; parity < 2; parity++) {
        free(migration->records[parity]);
        free(migration->emigrants[parity]);
    }
}

void migration_archive(Archive *archive, Migration *migration, Offspring *offspring)
{
    const Settings *settings = offspring->settings;
    cost_archive(archive, &migration->earlier);
    island_archive(archive, &migration->island, offspring);
    for (int parity = 0; parity < 2; parity++) {
        interval_archive(archive, migration->records[parity], settings->interval);
        if (settings->islands == 1 || migration->island.steps < settings->interval)
            continue;
        archive_tag(archive, "migrants");
        archive_words(archive, migration->emigrants[parity], 2 * (size_t)migrant_length(offspring));
    }
}

static bool live_generation(Migration *migration, Offspring *offspring, int64_t number,
                            int generation)
{
    Island *island = &migration->island;
    Interval *record = migration->records[number % 2];
    bool arrival = generation == 0 && number >= 2 && offspring->settings->islands > 1;
    if (!island_advance(island, offspring, arrival ? migration->immigrants[number % 2] : NULL))
        return false;
    Tally leader = island->leader;
    record->cost = cost_sum(island->cost, -1, migration->earlier);
    record->entries[generation] =
        (Generation){record->cost, leader.loss, leader.error, leader.wrong};
    if (generation + 1 == offspring->settings->interval) {
        migration->earlier = island->cost;
        island_emigrate(island, migration->emigrants[number % 2]);
    }
    return true;
}

const Interval *migration_advance(Migration *migration, Offspring *offspring, int64_t number)
{
    const Island *island = &migration->island;
    const Watch *watch = offspring->pause.watch;
    Interval *record = migration->records[number % 2];
    int interval = offspring->settings->interval;
    int64_t start = number * interval;
    int length = (int)CLAMP(watch->step_limit - start, 0, interval);
    int generation = (int)CLAMP(island->steps - start, 0, interval);
    while (generation < length && !island->solved && !offspring->pause.wanted &&
           live_generation(migration, offspring, number, generation))
        generation++;
    if (generation < interval)
        record->cost = cost_sum(island->cost, -1, migration->earlier);
    record->reached = record->furthest = generation;
    for (int unlived = generation; watch->trace && unlived < interval; unlived++)
        record->entries[unlived] = (Generation){record->cost, INFINITY, 0, 0};
    record->winner = island->number;
    record->swept_error = champion_swept_error(&island->champion, offspring->task->problem);
    if (island->solved && island->steps <= start + interval)
        record->ending = INTERVAL_SOLVED;
    else
        record->ending = generation < length ? INTERVAL_CUT : INTERVAL_WHOLE;
    return record;
}
