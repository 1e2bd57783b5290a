#include "learn/som_kernels.h"

#include "base/vec_extremes.h"
#include "net/vecmath.h"

#include <math.h>

/* Vectors of cells whose distances are summed side by side. */
enum { ABREAST = 4 };

/* Rows of the map more than this many sigmas from the winner would hardly move. */
#define REACH 3.5F

/* The first weights of the vector of cells that starts here. */
INLINE float *weights_from(const Som *som, int cell)
{
    return som->weights + (size_t)(cell - cell % LANES) * (size_t)som->inputs + cell % LANES;
}

/* Each lane's least distance so far, and its cell. */
typedef struct {
    Vec distance, cell;
} Closest;

INLINE void measure(const Som *som, const float *row, int first, int size, Closest *closest)
{
    Vec sums[ABREAST] = {0};
    const float *weights[ABREAST];
    UNROLLED (v, size)
        weights[v] = weights_from(som, first + v * VEC_WIDTH);
    for (size_t i = 0; i < (size_t)som->inputs; i++)
        UNROLLED (v, size) {
            Vec difference = vec_load(weights[v] + i * LANES) - row[i];
            sums[v] += difference * difference;
        }
    UNROLLED (v, size) {
        IntVec cells = ints_from(first + v * VEC_WIDTH);
        IntVec closer = (sums[v] < closest->distance) & (cells < som->grid * som->grid);
        closest->distance = vec_select(closer, sums[v], closest->distance);
        closest->cell = vec_select(closer, vec_from_ints(cells), closest->cell);
    }
}

static int nearest(const Som *som, const float *row)
{
    Closest closest = {vec_all(INFINITY), vec_all(0)};
    int first = 0, cells = som->grid * som->grid;
    for (; first + (ABREAST - 1) * VEC_WIDTH < cells; first += ABREAST * VEC_WIDTH)
        measure(som, row, first, ABREAST, &closest);
    for (; first < cells; first += VEC_WIDTH)
        measure(som, row, first, 1, &closest);
    IntVec least = closest.distance == vec_least(closest.distance);
    return (int)vec_least(vec_select(least, closest.cell, vec_all(INFINITY)));
}

/* The square of the way across the map from the winner to each cell from first on. */
INLINE Vec squared_spans(int grid, int winner_row, int winner_column, int first)
{
    Vec cell = vec_from_ints(ints_from(first));
    Vec row = vec_from_ints(__builtin_convertvector((cell + 0.5F) * (1 / (float)grid), IntVec));
    Vec down = row - (float)winner_row, across = cell - row * (float)grid - (float)winner_column;
    return down * down + across * across;
}

static void attract(Som *som, const float *row, int winner, float rate, float sigma)
{
    int grid = som->grid, winner_row = winner / grid, reach = (int)(REACH * sigma);
    int first = MAX(winner_row - reach, 0) * grid / LANES * LANES;
    int end = DIVIDE_UP(MIN(winner_row + reach + 1, grid) * grid, LANES) * LANES;
    size_t inputs = (size_t)som->inputs;
    float sharpness = 0.5F / (sigma * sigma);
    for (; first < end; first += VEC_WIDTH) {
        Vec spans = squared_spans(grid, winner_row, winner % grid, first);
        Vec pull = rate * vec_exp_plus(spans * sharpness, -1, 0);
        float *weights = weights_from(som, first);
#pragma GCC unroll 2
        for (size_t i = 0; i < inputs; i++) {
            Vec weight = vec_load(weights + i * LANES);
            vec_store(weights + i * LANES, vec_fma(pull, row[i] - weight, weight));
        }
    }
}

const CellKernels SIMD_NAME(cell_kernels) = {nearest, attract};
