#include "learn/algebra.h"

#include "base/memory.h"
#include "net/product.h"

#include <math.h>

/* Sums are taken so many terms at a time, so that what they read stays in the cache. */
enum { DEPTH = 128 };

static int packs_in(int columns)
{
    return DIVIDE_UP(columns, LANES);
}

static Matrix in_packs(Dense m, int row, int column)
{
    return (Matrix){dense_row(m, row) + column, m.stride, LANES, false};
}

static Matrix one_by_one(Dense m, int row, int column)
{
    return (Matrix){dense_row(m, row) + column, m.stride, 1, true};
}

static void multiply_deep(Product whole, int depth)
{
    for (int first = 0; first < whole.depth; first += depth) {
        Product part = whole;
        part.a = matrix_from(whole.a, 0, first);
        part.b = matrix_from(whole.b, first, 0);
        part.depth = MIN(depth, whole.depth - first);
        part.adding |= first > 0;
        multiply(part);
    }
}

static void multiply_plain(Dense c, Dense a, Dense b)
{
    multiply_deep((Product){in_packs(c, 0, 0), one_by_one(a, 0, 0), in_packs(b, 0, 0), c.rows,
                            packs_in(c.columns), b.rows, false},
                  DEPTH);
}

static void multiply_transposed(Dense c, Dense a, Dense b)
{
    multiply_deep((Product){one_by_one(c, 0, 0), in_packs(a, 0, 0), transposed(in_packs(b, 0, 0)),
                            c.rows, c.columns, packs_in(a.columns), false},
                  DEPTH / 2);
}

/* These two take whole packs, from the one that holds `first` on. */
INLINE float dot_from(const float *a, const float *b, int first, int end)
{
    Vec sums[PACK_VECS] = {0};
    for (int at = first - first % LANES; at < end; at += LANES)
        UNROLLED (p, PACK_VECS)
            sums[p] = vec_fma(vec_load(a + at + p * VEC_WIDTH), vec_load(b + at + p * VEC_WIDTH),
                              sums[p]);
    return pack_sum(sums);
}

INLINE void add_from(float *to, const float *a, float factor, const float *b, int first, int end)
{
    for (int at = first - first % LANES; at < packs_in(end) * LANES; at += VEC_WIDTH)
        vec_store(to + at, vec_fma(vec_all(factor), vec_load(b + at), vec_load(a + at)));
}

INLINE void scale_from(float *row, float factor, int first, int end)
{
    for (int at = first - first % LANES; at < packs_in(end) * LANES; at += VEC_WIDTH)
        vec_store(row + at, factor * vec_load(row + at));
}

static double dot(Dense a, Dense b)
{
    double sum = 0;
    for (int r = 0; r < a.rows; r++)
        sum += dot_from(dense_row(a, r), dense_row(b, r), 0, a.columns);
    return sum;
}

static void add(Dense to, Dense a, float factor, Dense b)
{
    for (int r = 0; r < to.rows; r++)
        add_from(dense_row(to, r), dense_row(a, r), factor, dense_row(b, r), 0, to.columns);
}

/* Columns first .. end - 1 of a band of rows, less what a product gives, with spare as room. */
static void subtract_product(Dense band, int first, int end, Matrix a, Matrix b, int depth,
                             Dense spare)
{
    multiply_deep(
        (Product){in_packs(spare, 0, first), a, b, band.rows, packs_in(end - first), depth, false},
        DEPTH);
    for (int r = 0; depth > 0 && r < band.rows; r++)
        add_from(dense_row(band, r), dense_row(band, r), -1, dense_row(spare, r), first, end);
}

static bool factorise_band(Dense a, int first, int end)
{
    for (int r = first; r < end; r++) {
        float *row = dense_row(a, r);
        for (int above = first; above < r; above++)
            add_from(row, row, -dense_row(a, above)[r], dense_row(a, above), r, a.columns);
        if (!(row[r] > 0))
            return false;
        CLEAR(row, r);
        scale_from(row, 1 / sqrtf(row[r]), r, a.columns);
    }
    return true;
}

/* Cholesky's method, a band of LANES rows at a time. It reads the upper triangle alone. */
static bool factorise(Dense a)
{
    Dense spare = dense_new(LANES, a.columns);
    bool definite = true;
    for (int first = 0; first < a.rows && definite; first += LANES) {
        Dense band = dense_rows(a, first, MIN(LANES, a.rows - first));
        subtract_product(band, first, a.columns, transposed(one_by_one(a, 0, first)),
                         in_packs(a, 0, first), first, spare);
        definite = factorise_band(a, first, first + band.rows);
    }
    free(spare.at);
    return definite;
}

static void solve(Dense factor, Dense rows)
{
    int size = factor.rows;
    for (int r = 0; r < size; r++)
        for (int k = 0; k < rows.rows; k++) {
            float *v = dense_row(rows, k), solved = v[r] / dense_row(factor, r)[r];
            add_from(v, v, -solved, dense_row(factor, r), r, size);
            v[r] = solved;
        }
    for (int r = size - 1; r >= 0; r--)
        for (int k = 0; k < rows.rows; k++) {
            float *v = dense_row(rows, k), given = v[r];
            v[r] = 0;
            v[r] = (given - dot_from(dense_row(factor, r), v, r, size)) / dense_row(factor, r)[r];
        }
}

/* The lower triangle L with U'L = I. */
static Dense inverse_of_transpose(Dense factor)
{
    int size = factor.rows;
    Dense lower = dense_new(size, size), spare = dense_new(LANES, size);
    for (int first = 0; first < size; first += LANES) {
        Dense band = dense_rows(lower, first, MIN(LANES, size - first));
        for (int from = 0; from < first; from += 4 * LANES)
            subtract_product(band, from, MIN(from + 4 * LANES, first),
                             transposed(one_by_one(factor, from, first)),
                             in_packs(lower, from, from), first - from, spare);
        for (int r = first; r < first + band.rows; r++) {
            float *row = dense_row(lower, r);
            row[r] = 1;
            for (int above = first; above < r; above++)
                add_from(row, row, -dense_row(factor, above)[r], dense_row(lower, above), 0, r);
            scale_from(row, 1 / dense_row(factor, r)[r], 0, r + 1);
        }
    }
    free(spare.at);
    return lower;
}

/* The inverse is L'L, of which the upper triangle is worked out and then mirrored. */
static void invert(Dense factor)
{
    int size = factor.rows;
    Dense lower = inverse_of_transpose(factor);
    for (int first = 0; first < size; first += 2 * LANES) {
        int end = MIN(first + 2 * LANES, size);
        multiply_deep((Product){in_packs(factor, 0, first), transposed(one_by_one(lower, first, 0)),
                                in_packs(lower, first, first), end, packs_in(end - first),
                                size - first, false},
                      DEPTH);
    }
    dense_mirror(factor);
    free(lower.at);
}

const Algebra SIMD_NAME(algebra) = {multiply_plain, multiply_transposed, dot, add, factorise, solve,
                                    invert};
