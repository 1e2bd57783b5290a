/* Allocation that never returns NULL. Everything here is released with free. */
#ifndef BROOD_MEMORY_H
#define BROOD_MEMORY_H

#include "base/common.h"

#include <stdlib.h>

/* An array of zeros. */
#define NEW(type, count) ((type *)allocate((size_t)(count), sizeof(type)))
/* The same, on a boundary that suits every vector path. */
#define NEW_ALIGNED(type, count) ((type *)allocate_aligned((size_t)(count), sizeof(type)))
/* Change an array's length; what is added is not cleared. */
#define RESIZE(array, count) ((array) = reallocate(array, (size_t)(count), sizeof *(array)))
/* memcpy and memset, counted in elements. */
#define COPY(to, from, count) __builtin_memcpy(to, from, (size_t)(count) * sizeof *(to))
#define CLEAR(array, count) __builtin_memset(array, 0, (size_t)(count) * sizeof *(array))
/* free, for each argument. */
#define FREE_ALL(...) free_all((void *[]){__VA_ARGS__}, LENGTH(((void *[]){__VA_ARGS__})))

__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *allocate_aligned(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *array, size_t count, size_t size);
__attribute__((returns_nonnull)) char *text_copy(const char *text);
void free_all(void **arrays, int count);

/* For work that frees and allocates large arrays in turn: spare it the cost of fresh pages. */
void memory_keep_freed(void);

/* Refuse a job now if it cannot fit: the kernel would grant the memory and kill us later. */
void memory_require(double bytes, const char *purpose);
/* The same for so many processes on this machine, each of which needs these bytes. */
void memory_require_each(double bytes, int processes, const char *purpose);
/* The bytes that this process's control groups allow, by /proc and /sys under this root. */
double memory_cgroup_limit(const char *root);

#endif
