/* The matrix product that every layer's forward, backward and gradient step comes down to. */
#ifndef BROOD_PRODUCT_H
#define BROOD_PRODUCT_H

#include "base/vec.h"

/* Element (r, c) is at[r * row + c * column]: a pack, or one float that all lanes share. */
typedef struct {
    float *at;
    ptrdiff_t row, column;
    bool shared;
} Matrix;

INLINE float *matrix_at(Matrix m, int row, int column)
{
    return m.at + row * m.row + column * m.column;
}

INLINE Matrix matrix_from(Matrix m, int row, int column)
{
    m.at = matrix_at(m, row, column);
    return m;
}

INLINE Matrix transposed(Matrix m)
{
    return (Matrix){m.at, m.column, m.row, m.shared};
}

/* One vector of a pack, or the shared float in every lane. */
INLINE Vec element_part(const float *element, bool shared, int part)
{
    return shared ? vec_all(*element) : vec_load(element + part * VEC_WIDTH);
}

typedef struct {
    Matrix c, a, b;
    int rows, columns, depth;
    bool adding;
} Product;

void SIMD_NAME(multiply_shared)(const Product *product);
void SIMD_NAME(multiply_packs)(const Product *product);
void SIMD_NAME(multiply_across)(const Product *product);

/*
 * c = a b, or c += a b, lane by lane. At most one of the three is shared; if c is, it takes the sum
 * over the lanes, and its rows must be contiguous.
 */
INLINE void multiply(Product p)
{
    if (p.b.shared)
        p = (Product){transposed(p.c), transposed(p.b), transposed(p.a), p.columns,
                      p.rows,          p.depth,         p.adding};
    if (p.c.shared)
        SIMD_NAME(multiply_across)(&p);
    else if (p.a.shared)
        SIMD_NAME(multiply_shared)(&p);
    else
        SIMD_NAME(multiply_packs)(&p);
}

#endif
