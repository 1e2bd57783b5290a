#include "trees/newton.h"

#include "base/memory.h"
#include "base/vec_extremes.h"

/* The sum of a tree's hessians in fixed point, and of its gradients' sizes: half an int's range. */
#define FIXED_TOTAL 0x1p30

/* How far ahead of a histogram's rows their codes are fetched. */
enum { LOOKAHEAD = 16 };

typedef Slopes SlopesVec __attribute__((vector_size(4 * VEC_WIDTH), may_alias));
typedef uint16_t PairVec __attribute__((vector_size(4 * VEC_WIDTH), may_alias));
typedef uint8_t Codes __attribute__((vector_size(LANES), may_alias));
typedef int64_t CodeWord __attribute__((may_alias));

#define LANE_WOVEN(lane, first) ((first) + (lane) / 2 + (lane) % 2 * VEC_WIDTH)
#define LANE_UNWOVEN(lane, first) (2 * (lane) + (first))

/* Where a hessian lies in its Slopes. */
#define HESSIAN_HALF (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

INLINE IntVec round_to_ints(Vec value)
{
    return __builtin_convertvector(value + vec_select(value < 0, vec_all(-0.5F), vec_all(0.5F)),
                                   IntVec);
}

static void choose_units(Newton *newton, const float *gradients, const float *hessians)
{
    Vec sizes[PACK_VECS] = {0}, weights[PACK_VECS] = {0};
    for (int first = 0; first < newton->rows; first += LANES)
        UNROLLED (v, PACK_VECS) {
            sizes[v] += vec_abs(vec_load(gradients + first + v * VEC_WIDTH));
            weights[v] += vec_load(hessians + first + v * VEC_WIDTH);
        }
    newton->gradient_unit = MAX((double)pack_sum(sizes), 1e-9) / FIXED_TOTAL;
    newton->hessian_unit = MAX((double)pack_sum(weights), 1e-9) / FIXED_TOTAL;
}

static void fix(Newton *newton, const float *gradients, const float *hessians)
{
    choose_units(newton, gradients, hessians);
    float gradient_scale = (float)(1 / newton->gradient_unit);
    float hessian_scale = (float)(1 / newton->hessian_unit);
    SlopesVec *out = (SlopesVec *)newton->slopes;
    for (int first = 0; first < newton->rows; first += VEC_WIDTH) {
        IntVec halves[2];
        halves[HESSIAN_HALF] = round_to_ints(vec_load(hessians + first) * hessian_scale);
        halves[!HESSIAN_HALF] = round_to_ints(vec_load(gradients + first) * gradient_scale);
        *out++ = (SlopesVec)SHUFFLE(halves[0], halves[1], LANE_WOVEN, 0);
        *out++ = (SlopesVec)SHUFFLE(halves[0], halves[1], LANE_WOVEN, VEC_WIDTH / 2);
    }
}

/* Of bins that are each in the low byte of a pair. */
INLINE PairVec merge_bins(PairVec bins, Grid grid)
{
    PairVec merged = ((bins - 1) * (uint16_t)grid.scale + (uint16_t)grid.offset) / GRID_UNIT + 1;
    return merged & (PairVec)(bins != MISSING_BIN);
}

/* Eight bytes of each vector in turn, from the nth on. */
#define WOVEN_PAIRS(n) (n), (n) + LANES, (n) + 1, (n) + LANES + 1
#define WOVEN(n) WOVEN_PAIRS(n), WOVEN_PAIRS((n) + 2), WOVEN_PAIRS((n) + 4), WOVEN_PAIRS((n) + 6)
#ifdef __clang__
#define WEAVE(a, b, n) __builtin_shufflevector(a, b, WOVEN(n))
#else
#define WEAVE(a, b, n) __builtin_shuffle(a, b, (Codes){WOVEN(n)})
#endif

INLINE void transpose_codes(Codes rows[LANES])
{
    UNROLLED (level, 4) {
        Codes woven[LANES];
        UNROLLED (i, LANES / 2) {
            woven[2 * i] = WEAVE(rows[i], rows[i + LANES / 2], 0);
            woven[2 * i + 1] = WEAVE(rows[i], rows[i + LANES / 2], 8);
        }
        UNROLLED (i, LANES)
            rows[i] = woven[i];
    }
}

static void fill_pack(const Newton *newton, const Pack *pack)
{
    enum { VECS = ROW_STEP / sizeof(PairVec) };
    PairVec merged[LANES][VECS] = {0};
    Codes *out = (Codes *)pack->codes;
    const Slopes *slopes = newton->slopes;
    for (int first = 0; first < newton->rows; first += ROW_STEP) {
        for (int lane = 0; lane < pack->width; lane++) {
            Grid grid = pack->grids[lane];
            const PairVec *bins = (const PairVec *)((const uint8_t *)newton->binned->bins +
                                                    grid.feature * newton->binned->stride + first);
            prefetch_step((const uint8_t *)bins);
            UNROLLED (v, VECS)
                merged[lane][v] =
                    merge_bins(bins[v] & UINT8_MAX, grid) | merge_bins(bins[v] >> 8, grid) << 8;
        }
        for (int part = 0; part < ROW_STEP / LANES; part++) {
            Codes rows[LANES];
            UNROLLED (lane, LANES)
                rows[lane] = ((const Codes *)merged[lane])[part];
            transpose_codes(rows);
            UNROLLED (r, LANES) {
                *out = rows[r];
                out += *slopes++ != 0;
            }
        }
    }
}

INLINE void count_pack(const uint8_t *codes, int width, const int32_t *rows, int count,
                       const Slopes *slopes, Slopes (*cells)[LANES])
{
    for (int i = 0; i < count; i++) {
        const uint8_t *bins = codes + (size_t)rows[i] * LANES;
        Slopes amount = slopes[rows[i]];
        __builtin_prefetch(codes + (size_t)rows[MIN(i + LOOKAHEAD, count - 1)] * LANES);
        UNROLLED (lane, LANES)
            if (lane < width)
                cells[bins[lane]][lane] += amount;
    }
}

/* One bin of a whole pack, in registers. Each lane tests its own byte of a word of eight codes. */
static void count_bin(const uint8_t *codes, int bin, const int32_t *rows, int count,
                      const Slopes *slopes, Slopes *cells)
{
    enum { WIDTH = VEC_WIDTH / 2, PARTS = LANES / WIDTH };
    SlopesVec bytes[PARTS] = {0}, sums[PARTS] = {0};
    UNROLLED (lane, LANES)
        ((uint8_t *)bytes)[8 * lane + lane % 8] = UINT8_MAX;
    Slopes wanted = bin * INT64_C(0x0101010101010101);
    for (int i = 0; i < count; i++) {
        const CodeWord *words = (const CodeWord *)(codes + (size_t)rows[i] * LANES);
        UNROLLED (v, PARTS)
            sums[v] += ((words[v * WIDTH / 8] & bytes[v]) == (wanted & bytes[v])) & slopes[rows[i]];
    }
    __builtin_memcpy(cells, sums, sizeof sums);
}

/* A pack at a time, because its cells then stay in the nearest cache. With few bins, as of
 * categories, a vector pass for each beats adding to one cell at a time. */
static void count_rows(const Newton *newton, const int32_t *rows, int count, Slopes *histogram)
{
    const Slopes *slopes = newton->sample;
    for (const Pack *pack = newton->packs; pack < newton->packs + newton->pack_count; pack++) {
        Slopes(*cells)[LANES] = (Slopes(*)[LANES])(histogram + pack->first_cell);
        CLEAR(cells, pack->bins);
        if (pack->bins * LANES <= pack->width * VEC_WIDTH / 2)
            for (int bin = MISSING_BIN + !pack->missing; bin < pack->bins; bin++)
                count_bin(pack->codes, bin, rows, count, slopes, cells[bin]);
        else if (pack->width == LANES)
            count_pack(pack->codes, LANES, rows, count, slopes, cells);
        else
            count_pack(pack->codes, pack->width, rows, count, slopes, cells);
    }
}

static void subtract(Slopes *histogram, const Slopes *part, size_t cells)
{
    for (size_t i = 0; i < cells; i += VEC_WIDTH / 2)
        *(SlopesVec *)(histogram + i) -= *(const SlopesVec *)(part + i);
}

/* The sums of VEC_WIDTH features, one in each lane. */
typedef struct {
    IntVec gradient, hessian;
} Sums;

INLINE Sums sums_plus(Sums sums, const Slopes *cells)
{
    IntVec a = (IntVec)((const SlopesVec *)cells)[0], b = (IntVec)((const SlopesVec *)cells)[1];
    return (Sums){sums.gradient + SHUFFLE(a, b, LANE_UNWOVEN, !HESSIAN_HALF),
                  sums.hessian + SHUFFLE(a, b, LANE_UNWOVEN, HESSIAN_HALF)};
}

/* Each lane's best cut so far. Its place is twice its bin, plus 1 if missing values go left. */
typedef struct {
    Vec score, place;
} Lead;

INLINE void consider(Lead *lead, Sums left, Slopes total, const Newton *newton, int place)
{
    Vec left_gradient = vec_from_ints(left.gradient), left_hessian = vec_from_ints(left.hessian);
    Vec right_gradient = vec_from_ints(slopes_gradient(total) - left.gradient);
    Vec right_hessian = vec_from_ints(slopes_hessian(total) - left.hessian);
    Vec a = left_hessian + newton->penalty, b = right_hessian + newton->penalty;
    Vec score = (left_gradient * left_gradient * b + right_gradient * right_gradient * a) / (a * b);
    score = vec_select(vec_min(left_hessian, right_hessian) >= newton->least_hessian, score,
                       vec_all(0));
    lead->place = vec_select(score > lead->score, vec_all((float)place), lead->place);
    lead->score = vec_max(score, lead->score);
}

INLINE Lead scan(const Newton *newton, const Slopes *cells, int bins, bool any_missing,
                 Slopes total)
{
    Lead lead = {{0}, {0}};
    Sums left = {{0}, {0}}, missing = sums_plus(left, cells);
    for (int bin = MISSING_BIN + 1; bin < bins - !any_missing; bin++) {
        left = sums_plus(left, cells + (size_t)bin * LANES);
        consider(&lead, left, total, newton, 2 * bin);
        if (any_missing)
            consider(&lead,
                     (Sums){left.gradient + missing.gradient, left.hessian + missing.hessian},
                     total, newton, 2 * bin + 1);
    }
    return lead;
}

/* Ties go to the first lane, and then to the lowest bin. */
static Cut best_cut(const Newton *newton, const Slopes *histogram, Slopes total)
{
    Cut best = {0};
    for (int first = 0; first < newton->tries; first += VEC_WIDTH) {
        const Pack *pack = &newton->packs[first / LANES];
        const Slopes *cells = histogram + pack->first_cell + first % LANES;
        Lead lead = pack->missing ? scan(newton, cells, pack->bins, true, total)
                                  : scan(newton, cells, pack->bins, false, total);
        float score = vec_greatest(lead.score);
        if (score <= best.score)
            continue;
        int lane = vec_first_equal(lead.score, score), place = (int)lead.place[lane];
        best = (Cut){first + lane, place / 2, place % 2, score};
    }
    return best;
}

const NewtonKernels SIMD_NAME(newton_kernels) = {fix, fill_pack, count_rows, subtract, best_cut};
