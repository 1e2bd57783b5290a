#include "backprop/lbfgs.h"
#include "base/memory.h"
#include "base/vec.h"

/* The typical change of a weight in the first move, before anything is known of the curvature. */
#define FIRST_MOVE 0.15F
#define TINY 1e-10F
/* A step cannot be abandoned, so a huge network recalls fewer moves. In weights times moves. */
enum { MOST_RECALLED = 1 << 25 };

typedef struct {
    Vec part[PACK_VECS];
} Pack;

/* Each network's sum of a times b. */
INLINE Pack dot(const Lbfgs *q, const float *a, const float *b)
{
    Pack sums = {0};
    for (ptrdiff_t i = 0; i < q->size; i += LANES)
        UNROLLED (p, PACK_VECS)
            sums.part[p] = vec_fma(vec_load(a + i + p * VEC_WIDTH), vec_load(b + i + p * VEC_WIDTH),
                                   sums.part[p]);
    if (q->nets == 1) {
        Vec total = vec_all(pack_sum(sums.part));
        UNROLLED (p, PACK_VECS)
            sums.part[p] = total;
    }
    return sums;
}

/* sum = a + factor b, with each network's factor. */
INLINE void add(const Lbfgs *q, float *sum, const float *a, Pack factor, const float *b)
{
    for (ptrdiff_t i = 0; i < q->size; i += LANES)
        UNROLLED (p, PACK_VECS) {
            ptrdiff_t at = i + p * VEC_WIDTH;
            vec_store(sum + at, vec_fma(factor.part[p], vec_load(b + at), vec_load(a + at)));
        }
}

INLINE Pack times(Pack pack, float sign, const float *lanes)
{
    UNROLLED (p, PACK_VECS)
        pack.part[p] *= sign * vec_load(lanes + p * VEC_WIDTH);
    return pack;
}

static void begin(Lbfgs *q, const float *weights, const float *gradient, const float *losses)
{
    Pack steepness = dot(q, gradient, gradient);
    COPY(q->lowest, weights, q->size);
    COPY(q->lowest_gradient, gradient, q->size);
    COPY(q->lanes.lowest_loss, losses, LANES);
    UNROLLED (p, PACK_VECS) {
        vec_store(q->lanes.reach + p * VEC_WIDTH, vec_all(1));
        if (q->learned == 0)
            vec_store(q->lanes.scale + p * VEC_WIDTH,
                      FIRST_MOVE *
                          vec_sqrt((float)q->size / (float)q->nets / (steepness.part[p] + TINY)));
    }
    q->under_way = true;
}

/* Record how an array differs from its lowest point, which moves to it where the loss fell. */
INLINE void record(const Lbfgs *q, float *difference, float *lowest, const float *now,
                   const IntVec fell[PACK_VECS])
{
    for (ptrdiff_t i = 0; i < q->size; i += LANES)
        UNROLLED (p, PACK_VECS) {
            ptrdiff_t at = i + p * VEC_WIDTH;
            Vec before = vec_load(lowest + at), after = vec_load(now + at);
            vec_store(difference + at, after - before);
            vec_store(lowest + at, vec_select(fell[p], after, before));
        }
}

static void learn(Lbfgs *q, const float *weights, const float *gradient, const float *losses)
{
    LbfgsLanes *lanes = &q->lanes;
    int slot = q->learned % LBFGS_MOVES;
    float *move = q->moves + slot * q->size, *change = q->changes + slot * q->size;
    IntVec fell[PACK_VECS];
    UNROLLED (p, PACK_VECS)
        fell[p] = vec_load(losses + p * VEC_WIDTH) < vec_load(lanes->lowest_loss + p * VEC_WIDTH);
    record(q, move, q->lowest, weights, fell);
    record(q, change, q->lowest_gradient, gradient, fell);
    Pack curvature = dot(q, move, change), swing = dot(q, change, change);
    UNROLLED (p, PACK_VECS) {
        float *scale = lanes->scale + p * VEC_WIDTH, *reach = lanes->reach + p * VEC_WIDTH;
        float *lowest_loss = lanes->lowest_loss + p * VEC_WIDTH;
        IntVec convex = curvature.part[p] > TINY;
        Vec onwards = vec_select(convex, vec_all(1), 4 * vec_load(reach));
        vec_store(lanes->inverse_curvatures[slot] + p * VEC_WIDTH,
                  vec_select(convex, 1 / curvature.part[p], vec_all(0)));
        vec_store(scale, vec_select(convex, curvature.part[p] / swing.part[p], vec_load(scale)));
        vec_store(reach, vec_select(fell[p], onwards, 0.5F * vec_load(reach)));
        vec_store(lowest_loss, vec_min(vec_load(losses + p * VEC_WIDTH), vec_load(lowest_loss)));
    }
    /* Past the first lap of the ring, only the slot matters. */
    q->learned += q->learned == 2 * LBFGS_MOVES - 1 ? 1 - LBFGS_MOVES : 1;
}

/* The two-loop recursion: the gradient, times the inverse curvature that the moves imply. */
static void find_ascent(const Lbfgs *q, float *ascent)
{
    const LbfgsLanes *lanes = &q->lanes;
    int oldest = MAX(0, q->learned - (int)CLAMP(MOST_RECALLED / q->size, 1, LBFGS_MOVES));
    Pack shares[LBFGS_MOVES];
    COPY(ascent, q->lowest_gradient, q->size);
    for (int i = q->learned - 1; i >= oldest; i--) {
        int slot = i % LBFGS_MOVES;
        shares[slot] =
            times(dot(q, q->moves + slot * q->size, ascent), -1, lanes->inverse_curvatures[slot]);
        add(q, ascent, ascent, shares[slot], q->changes + slot * q->size);
    }
    for (ptrdiff_t i = 0; i < q->size; i += VEC_WIDTH)
        vec_store(ascent + i, vec_load(ascent + i) * vec_load(lanes->scale + i % LANES));
    for (int i = oldest; i < q->learned; i++) {
        int slot = i % LBFGS_MOVES;
        Pack share =
            times(dot(q, q->changes + slot * q->size, ascent), -1, lanes->inverse_curvatures[slot]);
        UNROLLED (p, PACK_VECS)
            share.part[p] -= shares[slot].part[p];
        add(q, ascent, ascent, share, q->moves + slot * q->size);
    }
}

void SIMD_NAME(lbfgs_move)(Lbfgs *lbfgs, float *weights, const float *gradient, const float *losses)
{
    if (lbfgs->under_way)
        learn(lbfgs, weights, gradient, losses);
    else
        begin(lbfgs, weights, gradient, losses);
    find_ascent(lbfgs, weights);
    Pack back;
    UNROLLED (p, PACK_VECS)
        back.part[p] = -vec_load(lbfgs->lanes.reach + p * VEC_WIDTH);
    add(lbfgs, weights, lbfgs->lowest, back, weights);
}
