/* The entry points that are compiled for each vector path. */
#ifndef BROOD_KERNELS_H
#define BROOD_KERNELS_H

#include "base/cpu.h"
#include "net/pass.h"

typedef void PackWindow(Batch *batch);
typedef void JitterWindow(Batch *batch, const float *deviations, int stride, uint32_t key);
typedef void RunPass(Pass *pass, const float *weights, Batch *batch, float *gradient,
                     Tally *tallies);

SIMD_DECLARE(PackWindow, pack_window);
SIMD_DECLARE(JitterWindow, jitter_window);
SIMD_DECLARE(RunPass, run_pass);

#endif
