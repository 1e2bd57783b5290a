/*
 * The choice of a vector path. The Makefile compiles each *.simd.c file once for each path, and
 * SIMD_NAME in base/vec.h gives each copy's symbols the path's suffix.
 */
#ifndef BROOD_CPU_H
#define BROOD_CPU_H

#include "base/common.h"

typedef enum { CPU_GENERIC, CPU_AVX2, CPU_AVX512, CPU_PATHS } CpuPath;

extern const char *const cpu_path_names[CPU_PATHS];

bool cpu_supports(CpuPath path);
/* The path that BROOD_CPU names, or else the widest one that this processor has. */
CpuPath cpu_path(void);
/* Use this path from now on. */
void cpu_path_set(CpuPath path);

/* Declare the copies of a constant or a function, and get the address of the one in use. */
#ifdef __x86_64__
#define SIMD_DECLARE(type, name) extern type name##_generic, name##_avx2, name##_avx512
#define SIMD_CHOOSE(name)                                                                          \
    (cpu_path() == CPU_AVX512 ? &name##_avx512                                                     \
     : cpu_path() == CPU_AVX2 ? &name##_avx2                                                       \
                              : &name##_generic)
#else
#define SIMD_DECLARE(type, name) extern type name##_generic
#define SIMD_CHOOSE(name) (&name##_generic)
#endif

#endif
