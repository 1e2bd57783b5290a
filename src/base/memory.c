#include "base/memory.h"

#include "base/fail.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { ALIGNMENT = 64, LINE_SIZE = 4096 };
enum { MEGABYTE = 1 << 20, LARGE_BLOCK = 4 * MEGABYTE, ALWAYS_FITS = 16 * MEGABYTE };
enum { VAST_BLOCK = 32 * MEGABYTE };

/* The least number in the files of this name, in a group and in those above it. */
static double least_up_from(const char *root, const char *mount, char *group, const char *name)
{
    double limit = HUGE_VAL;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char text[2 * LINE_SIZE];
        *end = '\0';
        snprintf(text, sizeof text, "%s/sys/fs/cgroup%s%s/%s", root, mount, group, name);
        FILE *file = fopen(text, "r");
        if (!file)
            continue;
        double bytes = strtod(fgets(text, sizeof text, file) ? text : "", NULL);
        limit = bytes > 0 ? fmin(limit, bytes) : limit;
        fclose(file);
    }
    return limit;
}

/* A line is "0::GROUP" under version 2, and "NUMBER:CONTROLLERS:GROUP" under version 1. */
double memory_cgroup_limit(const char *root)
{
    char line[LINE_SIZE];
    double limit = HUGE_VAL;
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "r");
    while (groups && fgets(line, sizeof line, groups)) {
        char *old = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            limit = fmin(limit, least_up_from(root, "", line + 3, "memory.max"));
        else if (old)
            limit = fmin(limit, least_up_from(root, "/memory", old + 8, "memory.limit_in_bytes"));
    }
    if (groups)
        fclose(groups);
    return limit;
}

/* The processes share the machine and the control group, but each has its own resource limits. */
static double memory_limit(int processes)
{
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    double limit = memory_cgroup_limit("");
#ifdef _SC_PHYS_PAGES
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0)
        limit = fmin(limit, (double)pages * (double)sysconf(_SC_PAGESIZE));
#endif
    for (int i = 0; i < LENGTH(resources); i++) {
        struct rlimit cap;
        if (getrlimit(resources[i], &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
            limit = fmin(limit, (double)cap.rlim_cur * processes);
    }
    return limit;
}

void memory_require_each(double bytes, int processes, const char *purpose)
{
    bytes *= processes;
    if (bytes > ALWAYS_FITS && bytes > memory_limit(processes))
        fail("not enough memory: %s needs %.0f MB, and there are %.0f MB", purpose,
             bytes / MEGABYTE, memory_limit(processes) / MEGABYTE);
}

void memory_require(double bytes, const char *purpose)
{
    memory_require_each(bytes, 1, purpose);
}

static size_t array_bytes(size_t count, size_t size)
{
    memory_require((double)count * (double)size, "this job");
    return MAX(count * size, 1);
}

/* Faulting in small pages takes much of the time to load a large table or set up a network. */
static void prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    /* From the start of its first page: a mapping that advice has split cannot grow in place. */
    size_t before = (uintptr_t)block % (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

static void *granted(void *block, size_t bytes)
{
    if (!block)
        fail("not enough memory: a request for %zu MB more was refused",
             DIVIDE_UP(bytes, MEGABYTE));
    if (bytes >= LARGE_BLOCK)
        prefer_huge_pages(block, bytes);
    return block;
}

void *allocate(size_t count, size_t size)
{
    size_t bytes = array_bytes(count, size);
    return granted(calloc(1, bytes), bytes);
}

/* Linux can clear pages at their first use, so that no one call is held up by a vast block. */
static void *cleared(char *block, size_t bytes)
{
#ifdef __linux__
    if (bytes >= VAST_BLOCK) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        size_t head = -(uintptr_t)block % page, tail = (bytes - head) % page;
        if (madvise(block + head, bytes - head - tail, MADV_DONTNEED) == 0) {
            memset(block + bytes - tail, 0, tail);
            bytes = head;
        }
    }
#endif
    return memset(block, 0, bytes);
}

void *allocate_aligned(size_t count, size_t size)
{
    size_t bytes = DIVIDE_UP(array_bytes(count, size), ALIGNMENT) * ALIGNMENT;
    return cleared(granted(aligned_alloc(ALIGNMENT, bytes), bytes), bytes);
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

void free_all(void **arrays, int count)
{
    for (int i = 0; i < count; i++)
        free(arrays[i]);
}

void memory_keep_freed(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}
