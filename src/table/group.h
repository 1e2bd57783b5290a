/* The groups of -G COL[:SEP]. */
#ifndef BROOD_GROUP_H
#define BROOD_GROUP_H

#include "csv/reader.h"
#include "table/labelled.h"

typedef struct {
    int column;            /* or -1 without the option */
    const char *separator; /* or NULL to take the whole text */
} Grouping;

Grouping grouping_parse(const Reader *reader, const char *option);
/* Fill in the sample's groups from a column of categories. A row with a gap stands alone. */
void grouping_apply(Grouping grouping, LabelledTable *labelled);

#endif
