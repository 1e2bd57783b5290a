/* Rows that stay on one side of every split: those of -G or of one subject, and copies. */
#ifndef BROOD_TABLE_GROUP_H
#define BROOD_TABLE_GROUP_H

#include "table/draft.h"

/* The grouping of -G COL[:SEP]. */
Grouping grouping_parse(const Reader *reader, const char *option);
/* How much of a cell's text names its group. */
size_t grouping_key_size(Grouping grouping, const char *text);
/* Fill in the groups, if there are any, and remark on them. */
void groups_find(Draft *draft);

#endif
