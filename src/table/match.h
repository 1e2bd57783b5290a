/* Finding one table's columns in another: by name, or by position where either has no header. */
#ifndef BROOD_MATCH_H
#define BROOD_MATCH_H

#include "table/table.h"

typedef struct {
    const char *name; /* of the file or model, for messages */
    const Words *names;
    bool headed;
} Heading;

/*
 * For each known column, its place in the other table, or -1; the caller frees them. Without names
 * to go by, the other table may lack the unused columns, or the targets, or both.
 */
int32_t *columns_match(Heading known, const Role *roles, Heading other);
/* Refuse the other table for want of a known column. */
_Noreturn void column_missing(Heading known, int column, Heading other);

#endif
