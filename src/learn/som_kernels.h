/* The kernels of the self-organising map. Weights are packs by inputs by LANES cells. */
#ifndef BROOD_LEARN_SOM_KERNELS_H
#define BROOD_LEARN_SOM_KERNELS_H

#include "base/cpu.h"
#include "learn/som.h"

typedef struct {
    /* The cell nearest to a row that has no missing value; of equals, the first. */
    int (*nearest)(const Som *som, const float *row);
    /* Move each cell towards the row by rate * exp(-d^2 / 2 sigma^2), d cells from the winner. */
    void (*attract)(Som *som, const float *row, int winner, float rate, float sigma);
} CellKernels;

SIMD_DECLARE(const CellKernels, cell_kernels);

#endif
