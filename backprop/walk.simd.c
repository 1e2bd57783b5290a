/* A counter goes through a permutation of the numbers below 2^bits; those too large are dropped. */
#include "backprop/walk.h"
#include "base/vec.h"

INLINE IntVec permute(IntVec counter, uint64_t key, int bits)
{
    static const uint32_t multipliers[] = {0x9e3779b1U, 0x21f0aaadU, 0x735a2d97U};
    BitVec x = (BitVec)counter;
    UNROLLED (round, LENGTH(multipliers)) {
        x = (x + (uint32_t)(key >> 16 * round)) * multipliers[round] & ((1U << bits) - 1);
        x ^= x >> (bits + 1) / 2;
    }
    return (IntVec)x;
}

int SIMD_NAME(take_numbers)(Walk *walk, int bits, int span, int32_t *numbers, int wanted)
{
    int taken = 0, counter = walk->counter, end = counter + span;
    while (taken < wanted && counter < end) {
        IntVec drawn = permute(ints_from(counter), walk->key, bits);
        if (walk->count == 1 << bits && MIN(wanted - taken, end - counter) >= VEC_WIDTH) {
            vec_store((float *)numbers + taken, (Vec)drawn);
            taken += VEC_WIDTH;
            counter += VEC_WIDTH;
            continue;
        }
        for (int l = 0; l < VEC_WIDTH && taken < wanted && counter < end; l++, counter++) {
            numbers[taken] = drawn[l];
            taken += drawn[l] < walk->count;
        }
    }
    walk->counter = counter;
    return taken;
}
