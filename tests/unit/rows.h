/* Made-up rows for the tests of the kinds. */
#ifndef BROOD_TESTS_ROWS_H
#define BROOD_TESTS_ROWS_H

#include "base/memory.h"
#include "encode/encoding.h"

/* Zeros, of class 0. */
static inline Dataset blank(int rows, int inputs, int classes)
{
    ptrdiff_t cells = (ptrdiff_t)rows * inputs;
    return (Dataset){.rows = rows,
                     .inputs = inputs,
                     .features = inputs,
                     .outputs = classes,
                     .x = NEW(float, cells),
                     .cells = NEW(double, cells),
                     .labels = NEW(int32_t, rows)};
}

/* One under which each of the data's inputs is a column. The caller frees it. */
static inline Encoding *encoding_for(const Dataset *data)
{
    Encoding *encoding = encoding_identity(data->inputs, data->outputs);
    encoding->classifies = data->labels != NULL;
    return encoding;
}

#endif
