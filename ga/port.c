#include "ga/port.h"

#include "base/memory.h"

#include <math.h>

Port port_new(int number, const Nursery *nursery)
{
    Port port = {.island = island_new(number)};
    for (int parity = 0; parity < 2; parity++) {
        port.verdicts[parity] = allocate(1, verdict_size(nursery->settings->interval));
        port.emigrants[parity] = NEW(float, 2 * nursery->children.weights);
        port.immigrants[parity] = port.emigrants[parity] + nursery->children.weights;
    }
    return port;
}

void port_free(Port *port)
{
    island_free(&port->island);
    for (int parity = 0; parity < 2; parity++) {
        free(port->verdicts[parity]);
        free(port->emigrants[parity]);
    }
}

void port_archive(Archive *archive, Port *port, Nursery *nursery)
{
    island_archive(archive, &port->island, nursery);
    for (int parity = 0; parity < 2; parity++) {
        verdict_archive(archive, port->verdicts[parity], nursery->settings->interval);
        archive_tag(archive, "migrants");
        archive_words(archive, port->emigrants[parity], 2 * (size_t)nursery->children.weights);
    }
}

static bool live_generation(Port *port, Nursery *nursery, int64_t stretch, int generation)
{
    Island *island = &port->island;
    Verdict *verdict = port->verdicts[stretch % 2];
    Progress before = island->progress;
    bool arrival = generation == 0 && stretch >= 2 && nursery->settings->islands > 1;
    if (!island_advance(island, nursery, arrival ? port->immigrants[stretch % 2] : NULL))
        return false;
    Tally tally = island->leader;
    verdict->restarts += island->progress.restarts - before.restarts;
    verdict->presentations += island->progress.presentations - before.presentations;
    verdict->entries[generation] = (Generation){verdict->restarts, verdict->presentations,
                                                tally.loss, tally.error, tally.wrong};
    if (generation + 1 == nursery->settings->interval)
        population_get(&island->population, population_fittest(&island->population),
                       port->emigrants[stretch % 2]);
    return true;
}

const Verdict *port_advance(Port *port, Nursery *nursery, int64_t stretch)
{
    const Progress *progress = &port->island.progress;
    Verdict *verdict = port->verdicts[stretch % 2];
    int interval = nursery->settings->interval;
    int64_t start = stretch * interval;
    int length = (int)CLAMP(nursery->watch->step_limit - start, 0, interval);
    int generation = (int)CLAMP(progress->steps - start, 0, interval);
    if (generation == 0)
        verdict->restarts = verdict->presentations = 0;
    while (generation < length && !progress->solved && !nursery->pausing &&
           live_generation(port, nursery, stretch, generation))
        generation++;
    verdict->reached = verdict->furthest = generation;
    for (int unlived = generation; nursery->watch->trace && unlived < interval; unlived++)
        verdict->entries[unlived] =
            (Generation){verdict->restarts, verdict->presentations, INFINITY, 0, 0};
    verdict->winner = port->island.number;
    if (progress->solved && progress->steps <= start + interval)
        verdict->ending = STRETCH_SOLVED;
    else
        verdict->ending = generation < length ? STRETCH_CUT : STRETCH_WHOLE;
    return verdict;
}
