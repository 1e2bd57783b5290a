#ifndef BROOD_BENCH_PEAK_H
#define BROOD_BENCH_PEAK_H

#include "base/cpu.h"

/* Do nothing but multiply-adds on registers, and return how many that was. */
typedef double Peak(int64_t rounds);
SIMD_DECLARE(Peak, peak);

#endif
