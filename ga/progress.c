#include "ga/progress.h"

Cost cost_sum(Cost a, int sign, Cost b)
{
    return (Cost){a.restarts + sign * b.restarts, a.presentations + sign * b.presentations,
                  a.evaluations + sign * b.evaluations};
}

/* The limit lets the costs of all islands add up. */
void cost_archive(Archive *archive, Cost *cost)
{
    archive_large(archive, &cost->restarts, 0, INT32_MAX);
    archive_large(archive, &cost->presentations, 0, INT64_MAX >> 8);
    archive_large(archive, &cost->evaluations, 0, INT64_MAX >> 20);
}

size_t interval_size(int entries)
{
    return sizeof(Interval) + (size_t)entries * sizeof(Generation);
}

void interval_merge(void *lower, const void *higher, size_t size)
{
    Interval *merged = lower;
    const Interval *next = higher;
    merged->pausing |= next->pausing;
    merged->out_of_time |= next->out_of_time;
    if (merged->ending == INTERVAL_SOLVED)
        return;
    if (merged->ending == INTERVAL_WHOLE) {
        merged->ending = next->ending;
        merged->winner = next->winner;
        merged->swept_error = next->swept_error;
    }
    /* A solution behind a cut leaves later islands uncounted, so nothing there is certain. */
    bool uncertain = merged->ending == INTERVAL_CUT && next->ending == INTERVAL_SOLVED;
    merged->reached = uncertain ? 0 : MIN(merged->reached, next->reached);
    merged->furthest = MAX(merged->furthest, next->furthest);
    merged->cost = cost_sum(merged->cost, 1, next->cost);
    for (int i = 0; interval_size(i) < size; i++) {
        Cost cost = cost_sum(merged->entries[i].cost, 1, next->entries[i].cost);
        if (next->entries[i].loss < merged->entries[i].loss)
            merged->entries[i] = next->entries[i];
        merged->entries[i].cost = cost;
    }
}

void interval_archive(Archive *archive, Interval *interval, int entries)
{
    archive_tag(archive, "interval");
    archive_int(archive, &interval->reached, 0, entries);
    cost_archive(archive, &interval->cost);
    for (Generation *entry = interval->entries; entry < interval->entries + interval->reached;
         entry++) {
        cost_archive(archive, &entry->cost);
        archive_double(archive, &entry->loss);
        archive_double(archive, &entry->error);
        archive_int(archive, &entry->wrong, 0, INT32_MAX);
    }
}
