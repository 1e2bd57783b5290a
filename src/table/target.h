/* Which columns of a table are its target, and what classes they hold. */
#ifndef BROOD_TARGET_H
#define BROOD_TARGET_H

#include "table/labelled.h"
#include "table/sheet.h"

/* Give ROLE_TARGET to the columns of -C, or else to the last one or block that is still an input.
 */
void target_choose(Sheet *sheet, Role *roles, const char *list);
/* Whether the target is classes and not quantities. Refuses one that the options cannot take. */
bool target_classifies(Sheet *sheet, const Role *roles, const TableOptions *options);
/* Fill in the classes, and the label of each row of the sheet: -1 for a gap. */
void target_label(LabelledTable *labelled, Sheet *sheet);

/* The class that a row marks with its one 1 among 0s in these columns, or else one of these. */
enum { MARKED_GAP = -1, MARKED_BADLY = -2 };
int marked_class(const double *cells, const int32_t *columns, int count);
/* The class of this name, or of the same number however it is spelt; or -1. */
int class_match(const Words *classes, const char *label);

#endif
