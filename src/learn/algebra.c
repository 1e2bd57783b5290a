#include "learn/algebra.h"

#include "base/memory.h"

#include <math.h>

Dense dense_new(int rows, int columns)
{
    /* An odd number of packs keeps the rows of a block from sharing the cache's sets. */
    ptrdiff_t stride = (ptrdiff_t)(DIVIDE_UP(columns, LANES) | 1) * LANES;
    return (Dense){NEW_ALIGNED(float, stride *rows), rows, columns, stride};
}

Dense dense_from_columns(const float *values, int rows, int columns, int above)
{
    Dense m = dense_new(above + columns, rows);
    for (ptrdiff_t first = 0; first < rows; first += LANES)
        for (int c = 0; c < columns; c++)
            for (ptrdiff_t r = first; r < MIN(first + LANES, rows); r++) {
                float value = values[r * columns + c];
                dense_row(m, above + c)[r] = isnan(value) ? 0 : value;
            }
    return m;
}

void dense_to_columns(Dense m, float *values)
{
    for (int c = 0; c < m.columns; c++)
        for (int r = 0; r < m.rows; r++)
            *values++ = dense_row(m, r)[c];
}

void dense_mirror(Dense m)
{
    for (int first = 0; first < m.rows; first += LANES)
        for (int r = first; r < m.rows; r++)
            for (int c = first; c < MIN(first + LANES, r); c++)
                dense_row(m, r)[c] = dense_row(m, c)[r];
}

void dense_archive(Archive *archive, const char *tag, Dense m, bool legible)
{
    for (int r = 0; r < m.rows; r++) {
        archive_tag(archive, tag);
        if (legible)
            archive_floats(archive, dense_row(m, r), (size_t)m.columns);
        else
            archive_words(archive, dense_row(m, r), (size_t)m.columns);
        for (int c = 0; archive->reading && c < m.columns; c++)
            if (!isfinite(dense_row(m, r)[c]))
                archive_fail(archive, "a number is not finite");
    }
}

void dense_write_c(Dense m, const char *name, const char *suffix, const CSource *source)
{
    size_t count = (size_t)m.rows * (size_t)m.columns;
    float *values = NEW(float, count);
    for (ptrdiff_t r = 0; r < m.rows; r++)
        COPY(values + r * m.columns, dense_row(m, (int)r), m.columns);
    source_float_array(source, name, suffix, values, count);
    free(values);
}
