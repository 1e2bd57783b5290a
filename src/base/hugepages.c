#include "base/hugepages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void prefer_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    /* From the start of its first page: a mapping that advice has split cannot grow in place. */
    size_t before = (uintptr_t)block % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (size >= 1 << 22)
        madvise((char *)block - before, before + size, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}
