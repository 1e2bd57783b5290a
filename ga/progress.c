#include "ga/progress.h"

size_t verdict_size(int entries)
{
    return sizeof(Verdict) + (size_t)entries * sizeof(Generation);
}

static void entry_merge(Generation *lower, const Generation *higher)
{
    Generation merged = higher->loss < lower->loss ? *higher : *lower;
    merged.restarts = lower->restarts + higher->restarts;
    merged.presentations = lower->presentations + higher->presentations;
    *lower = merged;
}

void verdict_merge(void *lower, const void *higher, size_t size)
{
    Verdict *merged = lower;
    const Verdict *next = higher;
    merged->pausing |= next->pausing;
    if (merged->ending == STRETCH_SOLVED)
        return;
    if (merged->ending == STRETCH_WHOLE) {
        merged->ending = next->ending;
        merged->winner = next->winner;
    }
    /* A solution behind a cut leaves later islands uncounted, so nothing there is certain. */
    bool uncertain = merged->ending == STRETCH_CUT && next->ending == STRETCH_SOLVED;
    merged->reached = uncertain ? 0 : MIN(merged->reached, next->reached);
    merged->furthest = MAX(merged->furthest, next->furthest);
    merged->restarts += next->restarts;
    merged->presentations += next->presentations;
    for (int i = 0; verdict_size(i) < size; i++)
        entry_merge(&merged->entries[i], &next->entries[i]);
}

void verdict_archive(Archive *archive, Verdict *verdict, int entries)
{
    archive_tag(archive, "verdict");
    archive_int(archive, &verdict->reached, 0, entries);
    archive_large(archive, &verdict->restarts, 0, INT32_MAX);
    archive_large(archive, &verdict->presentations, 0, INT64_MAX >> 20);
    for (Generation *entry = verdict->entries; entry < verdict->entries + verdict->reached;
         entry++) {
        archive_large(archive, &entry->restarts, 0, INT32_MAX);
        archive_large(archive, &entry->presentations, 0, INT64_MAX >> 20);
        archive_double(archive, &entry->loss);
        archive_double(archive, &entry->error);
        archive_int(archive, &entry->wrong, 0, INT32_MAX);
    }
}
