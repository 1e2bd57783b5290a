#include "trees/predict.h"

#include "base/vec.h"

typedef uint8_t ByteVec __attribute__((vector_size(4 * VEC_WIDTH), may_alias));
typedef int8_t SignedVec __attribute__((vector_size(4 * VEC_WIDTH)));

enum { ABREAST = ROW_STEP / sizeof(ByteVec) };

/* A fork, with each byte four times over, since words are the cheaper to broadcast. */
typedef struct {
    const uint8_t *bins;
    uint32_t number, shift, limit, to_left, to_right;
} Test;

INLINE uint32_t fourfold(int byte)
{
    return (uint8_t)byte * 0x01010101U;
}

INLINE ByteVec bytes_all(uint32_t word)
{
    return (ByteVec)ints_all((int32_t)word);
}

/* Children follow their parents, so one pass over the forks takes every row to its leaf. */
INLINE void sift_step(const Test *tests, Tree tree, int first, int32_t *leaves)
{
    ByteVec at[ABREAST];
    UNROLLED (v, ABREAST)
        at[v] = bytes_all(fourfold(tree.root));
    for (const Test *test = tests; test < tests + tree.forks; test++)
        UNROLLED (v, ABREAST) {
            ByteVec bins = ((const ByteVec *)(test->bins + first))[v] + bytes_all(test->shift);
            ByteVec right = (ByteVec)((SignedVec)bins > (SignedVec)bytes_all(test->limit));
            ByteVec move = bytes_all(test->to_left) ^ (right & bytes_all(test->to_right));
            at[v] ^= (ByteVec)(at[v] == bytes_all(test->number)) & move;
        }
    uint8_t bytes[ROW_STEP];
    UNROLLED (v, ABREAST) {
        ByteVec leaf = ~at[v];
        __builtin_memcpy(bytes + (size_t)v * sizeof leaf, &leaf, sizeof leaf);
    }
    for (int r = 0; r < ROW_STEP; r++)
        leaves[r] = bytes[r];
}

void SIMD_NAME(trees_sift)(const Fork *forks, Tree tree, BinnedRows *binned)
{
    Test tests[SIFT_FORKS];
    for (int i = 0; i < tree.forks; i++) {
        /* 128 suits a signed comparison, and 1 less wraps MISSING_BIN round to the top. */
        int shift = 128 - forks[i].column % 2;
        tests[i] = (Test){.bins = (uint8_t *)binned->bins + forks[i].column / 2 * binned->stride,
                          .number = fourfold(i),
                          .shift = fourfold(shift),
                          .limit = fourfold(forks[i].bin + shift),
                          .to_left = fourfold(i ^ forks[i].next[0]),
                          .to_right = fourfold(forks[i].next[0] ^ forks[i].next[1])};
    }
    for (int first = 0; first < binned->rows; first += ROW_STEP)
        sift_step(tests, tree, first, binned->leaves + first);
}
