#include "backprop/stall.h"

#include <math.h>

#define WORK_LIMIT 1e12 /* weights times patterns */

void stall_reset(Stall *stall)
{
    *stall = (Stall){INFINITY, 0};
}

void stall_note(Stall *stall, double loss, double share)
{
    if (loss < stall->mark * (1 - share))
        *stall = (Stall){loss, 0};
    else
        stall->idle++;
}

bool stall_outlasts(const Stall *stall, int patience)
{
    return patience > 0 && stall->idle >= patience;
}

void stall_archive(Archive *archive, Stall *stall)
{
    archive_tag(archive, "stall");
    archive_double(archive, &stall->mark);
    archive_large(archive, &stall->idle, 0, INT64_MAX / 2);
}

bool work_is_spent(const Problem *problem, const Progress *progress)
{
    /* A pattern costs something even in the smallest network. */
    return (double)progress->presentations * (shape_weights(&problem->shape) + 100) >= WORK_LIMIT;
}

void progress_archive(Archive *archive, Progress *progress)
{
    archive_tag(archive, "progress");
    archive_large(archive, &progress->steps, 0, INT64_MAX / 2);
    archive_large(archive, &progress->restarts, 0, INT64_MAX / 2);
    archive_large(archive, &progress->presentations, 0, INT64_MAX / 2);
    archive_bool(archive, &progress->solved);
    archive_bool(archive, &progress->exhausted);
}
