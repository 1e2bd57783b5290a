#include "base/memory.h"

#include "base/fail.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ALIGNMENT = 64, MEGABYTE = 1 << 20, ALWAYS_FITS = 16 * MEGABYTE };

static double memory_limit(void)
{
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    long pages = sysconf(_SC_PHYS_PAGES);
    double limit = pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : HUGE_VAL;
    for (int i = 0; i < LENGTH(resources); i++) {
        struct rlimit cap;
        if (getrlimit(resources[i], &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
            limit = fmin(limit, (double)cap.rlim_cur);
    }
    return limit;
}

void memory_require(double bytes, const char *purpose)
{
    if (bytes > ALWAYS_FITS && bytes > memory_limit())
        fail("not enough memory: %s needs %.0f MB, and there are %.0f MB", purpose,
             bytes / MEGABYTE, memory_limit() / MEGABYTE);
}

static size_t array_bytes(size_t count, size_t size)
{
    memory_require((double)count * (double)size, "this job");
    return MAX(count * size, 1);
}

static void *granted(void *block, size_t bytes)
{
    if (!block)
        fail("not enough memory: a request for %zu MB more was refused",
             DIVIDE_UP(bytes, MEGABYTE));
    return block;
}

void *allocate(size_t count, size_t size)
{
    size_t bytes = array_bytes(count, size);
    return granted(calloc(1, bytes), bytes);
}

void *allocate_aligned(size_t count, size_t size)
{
    size_t bytes = DIVIDE_UP(array_bytes(count, size), ALIGNMENT) * ALIGNMENT;
    return memset(granted(aligned_alloc(ALIGNMENT, bytes), bytes), 0, bytes);
}

void *reallocate(void *array, size_t count, size_t size)
{
    size_t bytes = array_bytes(count, size);
    return granted(realloc(array, bytes), bytes);
}

char *text_copy(const char *text)
{
    return granted(strdup(text), strlen(text) + 1);
}
