#include "base/progress.h"

#include "base/clock.h"
#include "base/fail.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { DELAY_MS = 1000, INTERVAL_MS = 250 };

static _Atomic double part_start, part_size = 1, share;
static pthread_t painter;
static bool painting;
static int wake[2]; /* a pipe, which is closed to end the painter */

/* The cursor stays at the start of the line, so that an error overwrites it. */
static void *paint(void *activity)
{
    double start = clock_seconds();
    struct pollfd end = {.fd = wake[0], .events = POLLIN};
    int wait = DELAY_MS;
    for (; poll(&end, 1, wait) == 0; wait = INTERVAL_MS)
        fprintf(stderr, "\033[K%s: %s: %.0f%%, %.0f s\r", program_name(), (char *)activity,
                100 * share, clock_seconds() - start);
    if (wait != DELAY_MS)
        fputs("\033[K", stderr);
    return NULL;
}

void progress_begin(const char *activity)
{
    painting = isatty(STDERR_FILENO) && pipe(wake) == 0 &&
               pthread_create(&painter, NULL, paint, (void *)activity) == 0;
}

void progress_end(void)
{
    if (!painting)
        return;
    close(wake[1]);
    pthread_join(painter, NULL);
    close(wake[0]);
    painting = false;
}

void progress_part(int part, int parts)
{
    part_size = 1.0 / parts;
    share = part_start = part * part_size;
}

void progress_note(double done, double total)
{
    share = part_start + part_size * MIN(done / total, 1);
}
