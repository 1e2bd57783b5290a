/* Which columns of a table are its target, and whether they hold classes or numbers. */
#ifndef BROOD_TABLE_TARGET_H
#define BROOD_TABLE_TARGET_H

#include "table/labelled.h"

struct Draft;

/* Give ROLE_TARGET to the columns of -C, or to the last one or block that is still an input. */
void target_choose(struct Draft *draft);
/* Refuse a target whose type cannot be one, or that was taken by default and hardly is one. */
void target_check(const struct Draft *draft);
/* Fill in the classes and each row's label, unless the target is numeric. No row may lack it. */
void target_label(struct Draft *draft);
/* A row's label, or its first numeric target. */
double target_value(const struct Draft *draft, int row);
/* Warn of test rows whose labels, such as this, are no class of training; refuse if all are so. */
void untrained_check(Bytes *notes, const char *name, int count, int rows, const char *label,
                     const char *trained);

/* The class that a row marks with its one 1 among 0s in these columns, or else one of these. */
enum { MARKED_MISSING = -1, MARKED_BADLY = -2 };
int marked_class(const double *cells, const int32_t *columns, int count);
/* The class of this name, or of the same number or truth value however it is spelled; or -1. */
int class_match(const Words *classes, const char *label);

#endif
