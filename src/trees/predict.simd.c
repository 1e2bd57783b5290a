#include "base/vec.h"
#include "trees/sift.h"

enum { ABREAST = SIFT_ROWS / LANES };

/* Children follow their parents, so one pass over the nodes takes every row to its leaf. */
static void sift(const TreeNode *nodes, int root, int end, const float *columns, int stride,
                 int rows, int32_t *leaves)
{
    for (int first = 0; first < rows; first += ABREAST * VEC_WIDTH) {
        IntVec at[ABREAST];
        UNROLLED (v, ABREAST)
            at[v] = ints_all(root);
        for (int node = root; node < end; node++) {
            TreeNode fork = nodes[node];
            if (fork.child == node)
                continue;
            const float *values = columns + (ptrdiff_t)fork.column * stride + first;
            Vec left = (Vec)ints_all(fork.child), right = (Vec)ints_all(fork.child + 1);
            UNROLLED (v, ABREAST) {
                Vec next =
                    vec_select(vec_load(values + v * VEC_WIDTH) > fork.threshold, right, left);
                at[v] = (IntVec)vec_select(at[v] == node, next, (Vec)at[v]);
            }
        }
        UNROLLED (v, ABREAST)
            vec_store((float *)leaves + first + v * VEC_WIDTH, (Vec)at[v]);
    }
}

const Sieve SIMD_NAME(sieve) = {40 * VEC_WIDTH, sift};
