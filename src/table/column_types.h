/* Deciding what the cells of a column are: numbers, amounts, dates, flags or categories. */
#ifndef BROOD_TABLE_COLUMN_TYPES_H
#define BROOD_TABLE_COLUMN_TYPES_H

#include "table/draft.h"

/* Give each column that is used its type, format and values, or refuse it with the cause. */
void column_types_decide(Draft *draft);

#endif
