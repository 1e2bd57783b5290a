#include "trees/predict.h"

#include "base/vec.h"

typedef uint8_t ByteVec __attribute__((vector_size(4 * VEC_WIDTH), may_alias));
typedef int8_t SignedVec __attribute__((vector_size(4 * VEC_WIDTH)));

enum { ABREAST = ROW_STEP / sizeof(ByteVec) };

/*
 * A node goes by the number of its leftmost leaf, so a row that goes left keeps its number. Each
 * byte is here four times over, since words are the cheaper to broadcast.
 */
typedef struct {
    const uint8_t *bins;
    uint32_t number, shift, limit, to_right;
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
INLINE void sift_step(const Test *tests, int count, int root, int first, int32_t *leaves)
{
    ByteVec at[ABREAST];
    UNROLLED (v, ABREAST)
        at[v] = bytes_all(fourfold(root));
    for (const Test *test = tests; test < tests + count; test++) {
        prefetch_step(test->bins + first);
        UNROLLED (v, ABREAST) {
            ByteVec bins = ((const ByteVec *)(test->bins + first))[v] + bytes_all(test->shift);
            ByteVec right = (ByteVec)((SignedVec)bins > (SignedVec)bytes_all(test->limit));
            at[v] ^=
                (ByteVec)(at[v] == bytes_all(test->number)) & right & bytes_all(test->to_right);
        }
    }
    uint8_t bytes[ROW_STEP];
    __builtin_memcpy(bytes, at, sizeof at);
    for (int r = 0; r < ROW_STEP; r++)
        leaves[r] = bytes[r];
}

INLINE int number_of(const Test *tests, int node)
{
    return node < 0 ? ~node : (uint8_t)tests[node].number;
}

void SIMD_NAME(trees_sift)(const Fork *forks, Tree tree, BinnedRows *binned)
{
    Test tests[SIFT_FORKS];
    for (int i = tree.forks - 1; i >= 0; i--) {
        /* 128 suits a signed comparison, and 1 less wraps MISSING_BIN round to the top. */
        int shift = 128 - forks[i].column % 2;
        int left = number_of(tests, forks[i].next[0]), right = number_of(tests, forks[i].next[1]);
        tests[i] = (Test){.bins = (uint8_t *)binned->bins + forks[i].column / 2 * binned->stride,
                          .number = fourfold(left),
                          .shift = fourfold(shift),
                          .limit = fourfold(forks[i].bin + shift),
                          .to_right = fourfold(left ^ right)};
    }
    for (int first = 0; first < binned->rows; first += ROW_STEP)
        sift_step(tests, tree.forks, number_of(tests, tree.root), first, binned->leaves + first);
}
