/* Dense matrices of floats, for the kinds that solve equations. Every path gives the same bits. */
#ifndef BROOD_LEARN_ALGEBRA_H
#define BROOD_LEARN_ALGEBRA_H

#include "base/archive.h"
#include "base/cpu.h"
#include "base/lanes.h"
#include "model/source.h"

/* Each row is padded to whole packs. The padding must be zeros wherever rows are summed along. */
typedef struct {
    float *at;
    int rows, columns;
    ptrdiff_t stride;
} Dense;

/* Zeros. The caller frees `at`. */
Dense dense_new(int rows, int columns);

/* A matrix with a row for each column of these rows, and 0 for NaN, after `above` rows of zeros. */
Dense dense_from_columns(const float *values, int rows, int columns, int above);

/* The other way: its columns, one after another. */
void dense_to_columns(Dense m, float *values);

/* Copy the upper triangle to the lower. */
void dense_mirror(Dense m);

/* A line for each row, in decimal if legible. A reader refuses what is not finite. */
void dense_archive(Archive *archive, const char *tag, Dense m, bool legible);
/* Define its rows, without padding, as source_float_array does. */
void dense_write_c(Dense m, const char *name, const char *suffix, const CSource *source);

static inline float *dense_row(Dense m, int row)
{
    return m.at + row * m.stride;
}

/* Some of its rows. */
static inline Dense dense_rows(Dense m, int first, int count)
{
    return (Dense){dense_row(m, first), count, m.columns, m.stride};
}

typedef struct {
    /* c = a b, and c = a b'. */
    void (*multiply)(Dense c, Dense a, Dense b);
    void (*multiply_transposed)(Dense c, Dense a, Dense b);

    /* The sum of the products of their elements, and to = a + factor b. */
    double (*dot)(Dense a, Dense b);
    void (*add)(Dense to, Dense a, float factor, Dense b);

    /* Replace a symmetric a by the upper triangle U with U'U = a; false if it is not definite. */
    bool (*factorise)(Dense a);

    /* With that factor, replace each row v by the solution of a w = v. */
    void (*solve)(Dense factor, Dense rows);

    /* Replace that factor by the inverse of a. */
    void (*invert)(Dense factor);
} Algebra;

SIMD_DECLARE(const Algebra, algebra);

#endif
