#ifndef BROOD_ROWS_H
#define BROOD_ROWS_H

#include "encode/dataset.h"
#include "net/patterns.h"

/* A table's rows as patterns. They stay the data's. */
static inline Patterns dataset_patterns(const Dataset *data)
{
    return (Patterns){.count = data->rows,
                      .input = INPUT_ROWS,
                      .rows = data->x,
                      .target = data->labels ? TARGET_CLASS : TARGET_VALUES,
                      .codes = data->labels,
                      .values = data->values};
}

#endif
