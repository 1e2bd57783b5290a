/* The comments that tell a report's reader what became of each column, and how to change that. */
#ifndef BROOD_TABLE_DESCRIBE_H
#define BROOD_TABLE_DESCRIBE_H

#include "table/draft.h"

void describe(Draft *draft);

#endif
