#include "base/cpu.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

const char *const cpu_path_names[CPU_PATHS] = {"generic", "avx2", "avx512"};

static CpuPath chosen = CPU_PATHS;

bool cpu_supports(CpuPath path)
{
#ifdef __x86_64__
    if (path == CPU_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (path == CPU_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return path == CPU_GENERIC;
}

static CpuPath choose(void)
{
    const char *wanted = getenv("BROOD_CPU");
    bool forced = wanted && *wanted;
    for (int path = CPU_PATHS - 1; path >= 0; path--) {
        if (forced && strcmp(wanted, cpu_path_names[path]) != 0)
            continue;
        if (cpu_supports((CpuPath)path))
            return (CpuPath)path;
        if (forced)
            fail("BROOD_CPU=%s: this processor lacks those instructions", wanted);
    }
    fail("BROOD_CPU=%s: expected avx512, avx2 or generic", wanted);
}

CpuPath cpu_path(void)
{
    if (chosen == CPU_PATHS)
        chosen = choose();
    return chosen;
}

void cpu_path_set(CpuPath path)
{
    chosen = path;
}
