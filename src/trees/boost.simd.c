#include "trees/gradients.h"

#include "base/memory.h"
#include "base/vec_extremes.h"
#include "net/vecmath.h"

/* The sum of a tree's hessians in fixed point, and of its gradients' sizes: half an int's range. */
#define FIXED_TOTAL 0x1p30

/* How far ahead of a histogram's rows their codes are fetched. */
enum { LOOKAHEAD = 16 };

typedef Slopes SlopesVec __attribute__((vector_size(4 * VEC_WIDTH), may_alias));
typedef int64_t CodeWord __attribute__((may_alias));

static void softmax(const float *margins, int outputs, size_t rows, float *probabilities)
{
    size_t end = (size_t)outputs * rows;
    for (size_t r = 0; r < rows; r += VEC_WIDTH) {
        Vec top = vec_load(margins + r), total = {0};
        for (size_t at = r; at < end; at += rows)
            top = vec_max(top, vec_load(margins + at));
        for (size_t at = r; at < end; at += rows) {
            Vec odds = vec_exp_plus(vec_load(margins + at) - top, 1, 0);
            vec_store(probabilities + at, odds);
            total += odds;
        }
        Vec scale = 1 / total;
        for (size_t at = r; at < end; at += rows)
            vec_store(probabilities + at, vec_load(probabilities + at) * scale);
    }
}

/* The loss's derivatives at the rows from first on, less the curvature; 0 in the padding. */
INLINE Vec derivatives(const float *probabilities, const float *truths, float curvature, int first,
                       int rows, Vec *hessian)
{
    Vec p = vec_select(ints_from(first) < rows, vec_load(probabilities + first), vec_all(0));
    *hessian = curvature ? p * (1 - p) : vec_select(ints_from(first) < rows, vec_all(1), p);
    return p - vec_load(truths + first);
}

#define LANE_WOVEN(lane, first) ((first) + (lane) / 2 + (lane) % 2 * VEC_WIDTH)
#define LANE_UNWOVEN(lane, first) (2 * (lane) + (first))

/* Where a hessian lies in its Slopes. */
#define HESSIAN_HALF (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

INLINE IntVec round_to_ints(Vec value)
{
    return __builtin_convertvector(value + vec_select(value < 0, vec_all(-0.5F), vec_all(0.5F)),
                                   IntVec);
}

static void choose_units(const float *probabilities, const float *truths, float curvature, int rows,
                         Units *units)
{
    Vec gradients[PACK_VECS] = {0}, hessians[PACK_VECS] = {0}, hessian;
    for (int first = 0; first < rows; first += LANES)
        UNROLLED (v, PACK_VECS) {
            int at = first + v * VEC_WIDTH;
            gradients[v] +=
                vec_abs(derivatives(probabilities, truths, curvature, at, rows, &hessian));
            hessians[v] += hessian;
        }
    units->gradient_unit = MAX((double)pack_sum(gradients), 1e-9) / FIXED_TOTAL;
    units->hessian_unit = MAX((double)pack_sum(hessians), 1e-9) / FIXED_TOTAL;
}

static Slopes find_slopes(const float *probabilities, const float *truths, int rows,
                          float curvature, Units *units, Slopes *slopes)
{
    choose_units(probabilities, truths, curvature, rows, units);
    float gradient_scale = (float)(1 / units->gradient_unit);
    float hessian_scale = (float)(1 / units->hessian_unit);
    units->hessian_unit *= (double)MAX(curvature, 1);
    SlopesVec sum = {0}, *out = (SlopesVec *)slopes;
    for (int first = 0; first < rows; first += VEC_WIDTH, out += 2) {
        Vec hessian,
            gradient = derivatives(probabilities, truths, curvature, first, rows, &hessian);
        IntVec halves[2];
        halves[HESSIAN_HALF] = round_to_ints(hessian * hessian_scale);
        halves[!HESSIAN_HALF] = round_to_ints(gradient * gradient_scale);
        out[0] = (SlopesVec)SHUFFLE(halves[0], halves[1], LANE_WOVEN, 0);
        out[1] = (SlopesVec)SHUFFLE(halves[0], halves[1], LANE_WOVEN, VEC_WIDTH / 2);
        sum += out[0] + out[1];
    }
    Slopes total = 0;
    for (int i = 0; i < VEC_WIDTH / 2; i++)
        total += sum[i];
    return total;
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
static void count_rows(const Bins *bins, const int32_t *rows, int count, const Slopes *slopes,
                       Slopes *histogram)
{
    for (const BinPack *pack = bins->packs; pack < bins->packs + bins->pack_count; pack++) {
        Slopes(*cells)[LANES] = (Slopes(*)[LANES])(histogram + pack->first_cell);
        CLEAR(cells, pack->bins);
        if (pack->bins * LANES <= pack->width * VEC_WIDTH / 2)
            for (int bin = GAP_BIN + !pack->gaps; bin < pack->bins; bin++)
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

/* The sums of VEC_WIDTH inputs, one in each lane. */
typedef struct {
    IntVec gradient, hessian;
} Sums;

INLINE Sums sums_plus(Sums sums, const Slopes *cells)
{
    IntVec a = (IntVec)((const SlopesVec *)cells)[0], b = (IntVec)((const SlopesVec *)cells)[1];
    return (Sums){sums.gradient + SHUFFLE(a, b, LANE_UNWOVEN, !HESSIAN_HALF),
                  sums.hessian + SHUFFLE(a, b, LANE_UNWOVEN, HESSIAN_HALF)};
}

/* Each lane's best cut so far. Its place is twice its bin, plus 1 if gaps go left. */
typedef struct {
    Vec score, place;
} Lead;

INLINE void validator(Lead *lead, Sums left, Slopes total, const Units *units, int place)
{
    Vec left_gradient = vec_from_ints(left.gradient), left_hessian = vec_from_ints(left.hessian);
    Vec right_gradient = vec_from_ints(slopes_gradient(total) - left.gradient);
    Vec right_hessian = vec_from_ints(slopes_hessian(total) - left.hessian);
    Vec a = left_hessian + units->lambda, b = right_hessian + units->lambda;
    Vec score = (left_gradient * left_gradient * b + right_gradient * right_gradient * a) / (a * b);
    score =
        vec_select(vec_min(left_hessian, right_hessian) >= units->least_hessian, score, vec_all(0));
    lead->place = vec_select(score > lead->score, vec_all((float)place), lead->place);
    lead->score = vec_max(score, lead->score);
}

INLINE Lead scan(const Slopes *cells, int bins, bool gaps, Slopes total, Units units)
{
    Lead lead = {{0}, {0}};
    Sums left = {{0}, {0}}, missing = sums_plus(left, cells);
    for (int bin = GAP_BIN + 1; bin < bins; bin++) {
        left = sums_plus(left, cells + (size_t)bin * LANES);
        validator(&lead, left, total, &units, 2 * bin);
        if (gaps)
            validator(&lead,
                      (Sums){left.gradient + missing.gradient, left.hessian + missing.hessian},
                      total, &units, 2 * bin + 1);
    }
    return lead;
}

/* Ties go to the first input, and then to the lowest bin. */
static Cut best_cut(const Bins *bins, const Slopes *histogram, Slopes total, const Units *units)
{
    Cut best = {0};
    for (int first = 0; first < bins->inputs; first += VEC_WIDTH) {
        const BinPack *pack = &bins->packs[first / LANES];
        const Slopes *cells = histogram + pack->first_cell + first % LANES;
        Lead lead = pack->gaps ? scan(cells, pack->bins, true, total, *units)
                               : scan(cells, pack->bins, false, total, *units);
        float score = vec_greatest(lead.score);
        if (score <= best.score)
            continue;
        int lane = vec_first_equal(lead.score, score), place = (int)lead.place[lane];
        best = (Cut){first + lane, place / 2, place % 2, score};
    }
    return best;
}

const GradientKernels SIMD_NAME(gradient_kernels) = {softmax, find_slopes, count_rows, subtract,
                                                     best_cut};
