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

/* Make the features the same as the inputs. */
static inline void dataset_features_from_inputs(Dataset *data)
{
    ptrdiff_t count = (ptrdiff_t)data->rows * data->inputs;
    data->features = data->inputs;
    if (!data->cells)
        data->cells = NEW(double, count);
    for (ptrdiff_t i = 0; i < count; i++)
        data->cells[i] = data->x[i];
}

/* One under which each of the data's inputs is a column. The caller frees it. */
static inline Encoding *encoding_for(const Dataset *data)
{
    Encoding *encoding = encoding_identity(data->inputs, data->outputs);
    encoding->classifies = data->labels != NULL;
    return encoding;
}

#endif
