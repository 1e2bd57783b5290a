#include "peak.h"

#include "base/vec.h"

/* Enough sums in flight to hide the latency of two pipes, and few enough for 16 registers. */
enum { CHAINS = 12 };

double SIMD_NAME(peak)(int64_t rounds)
{
    static volatile float opaque = 0.5F;
    Vec factor = vec_all(opaque), term = vec_all(opaque), sums[CHAINS];
    UNROLLED (c, CHAINS)
        sums[c] = vec_all(opaque + (float)c);
    for (int64_t round = 0; round < rounds; round++)
        UNROLLED (c, CHAINS)
            sums[c] = vec_fma(sums[c], factor, term);
    UNROLLED (c, CHAINS)
        term += sums[c];
    opaque = 0.5F + 0 * term[0];
    return (double)rounds * CHAINS * VEC_WIDTH;
}
