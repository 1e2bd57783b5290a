/* The comments that tell a report's reader what became of each column. */
#ifndef BROOD_DESCRIBE_H
#define BROOD_DESCRIBE_H

#include "table/labelled.h"

/* Why a column is left out. */
typedef enum { USED, EXCLUDED, GROUPING, ROW_NUMBERS, IDENTIFIER, CONSTANT, REASONS } Reason;

/* Add them to the sample's comments, given a reason for each column. */
void describe(LabelledTable *labelled, const Reason *reasons);

#endif
