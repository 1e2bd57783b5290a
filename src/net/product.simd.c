/* The product is worked out in blocks whose sums stay in registers. */
#include "net/product.h"

/* Narrower paths have half as many registers. */
enum { BLOCK_ROWS = VEC_WIDTH == 16 ? 4 : 3, BLOCK_COLUMNS = 4, BLOCK_SIZE = 4 * BLOCK_COLUMNS };

typedef enum { SHARED_A, ALL_PACKS, SHARED_C } Form;

/* All but row and column are constants once inlined. */
typedef struct {
    Form form;
    int row, column, rows, columns;
} Block;

INLINE void add_products(const Product *p, Block block, int part, Vec sums[BLOCK_SIZE])
{
    const float *a = matrix_at(p->a, block.row, 0), *b = matrix_at(p->b, 0, block.column);
#pragma GCC unroll 2
    for (int k = p->depth; k > 0; k--, a += p->a.column, b += p->b.row) {
        Vec left[BLOCK_ROWS];
        UNROLLED (r, block.rows)
            left[r] = element_part(a + r * p->a.row, block.form == SHARED_A, part);
        UNROLLED (c, block.columns) {
            Vec right = element_part(b + c * p->b.column, false, part);
            UNROLLED (r, block.rows)
                sums[r * BLOCK_COLUMNS + c] = vec_fma(left[r], right, sums[r * BLOCK_COLUMNS + c]);
        }
    }
}

INLINE void block_by_lanes(const Product *p, Block block)
{
    for (int part = 0; part < PACK_VECS; part++) {
        Matrix to = matrix_from(p->c, block.row, block.column);
        to.at += part * VEC_WIDTH;
        Vec sums[BLOCK_SIZE] = {0};
        if (p->adding)
            UNROLLED (r, block.rows)
                UNROLLED (c, block.columns)
                    sums[r * BLOCK_COLUMNS + c] = vec_load(matrix_at(to, r, c));
        add_products(p, block, part, sums);
        UNROLLED (r, block.rows)
            UNROLLED (c, block.columns)
                vec_store(matrix_at(to, r, c), sums[r * BLOCK_COLUMNS + c]);
    }
}

INLINE void deliver_row(float *to, const float *totals, int count, bool adding)
{
    typedef float Row __attribute__((vector_size(4 * BLOCK_COLUMNS), aligned(4)));
    if (count == BLOCK_COLUMNS)
        *(Row *)to = *(const Row *)totals + (adding ? *(Row *)to : (Row){0});
    else
        UNROLLED (c, count)
            to[c] = totals[c] + (adding ? to[c] : 0);
}

INLINE void block_across_lanes(const Product *p, Block block)
{
    Vec parts[BLOCK_SIZE][PACK_VECS], narrowed[BLOCK_SIZE];
    UNROLLED (part, PACK_VECS) {
        Vec sums[BLOCK_SIZE] = {0};
        add_products(p, block, part, sums);
        UNROLLED (i, BLOCK_SIZE)
            parts[i][part] = sums[i];
    }
    UNROLLED (i, BLOCK_SIZE)
        narrowed[i] = pack_narrow(parts[i]);
    float totals[BLOCK_SIZE];
    UNROLLED (part, DIVIDE_UP(block.rows * BLOCK_COLUMNS, VEC_WIDTH))
        vec_store(totals + part * VEC_WIDTH, vec_sum_rows(narrowed + part * VEC_WIDTH));
    UNROLLED (r, block.rows)
        deliver_row(matrix_at(p->c, block.row + r, block.column), totals + r * BLOCK_COLUMNS,
                    block.columns, p->adding);
}

INLINE void multiply_block(const Product *p, Block block)
{
    if (block.form == SHARED_C)
        block_across_lanes(p, block);
    else
        block_by_lanes(p, block);
}

INLINE void multiply_strip(const Product *p, Form form, int column, int columns)
{
    int row = 0;
    for (; row + BLOCK_ROWS <= p->rows; row += BLOCK_ROWS)
        multiply_block(p, (Block){form, row, column, BLOCK_ROWS, columns});
    UNROLLED (rest, BLOCK_ROWS)
        if (rest > 0 && p->rows - row == rest)
            multiply_block(p, (Block){form, row, column, rest, columns});
}

INLINE void multiply_form(const Product *restrict p, Form form)
{
    int column = 0;
    for (; column + BLOCK_COLUMNS <= p->columns; column += BLOCK_COLUMNS)
        multiply_strip(p, form, column, BLOCK_COLUMNS);
    UNROLLED (rest, BLOCK_COLUMNS)
        if (rest > 0 && p->columns - column == rest)
            multiply_strip(p, form, column, rest);
}

void SIMD_NAME(multiply_shared)(const Product *product)
{
    multiply_form(product, SHARED_A);
}

void SIMD_NAME(multiply_packs)(const Product *product)
{
    multiply_form(product, ALL_PACKS);
}

void SIMD_NAME(multiply_across)(const Product *product)
{
    multiply_form(product, SHARED_C);
}
