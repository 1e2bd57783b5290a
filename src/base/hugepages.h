/* Faulting in small pages takes a quarter of the time to load a large table. */
#ifndef BROOD_HUGEPAGES_H
#define BROOD_HUGEPAGES_H

#include <stddef.h>

/* Ask for huge pages under a large block that is about to be filled, where the system has them. */
void prefer_huge_pages(void *block, size_t size);

#endif
