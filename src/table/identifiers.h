/* Columns that name a row or its subject and do not describe it, and so are no inputs. */
#ifndef BROOD_TABLE_IDENTIFIERS_H
#define BROOD_TABLE_IDENTIFIERS_H

#include "table/draft.h"

/* Whether a name is one such as id, user_id, PassengerId, patient or subject_no. */
bool name_is_identifier(const char *name);
/* TYPE_FREE_TEXT, TYPE_IDENTIFIER or TYPE_ROW_NUMBER for a column that is one; else its type. */
ColumnType identifier_type(const Draft *draft, int column);
/* Leave those out, and the subject, by which the rows are then grouped unless -G is given. */
void identifiers_find(Draft *draft);
/* Leave out whole numbers that rise or fall through a file that is sorted by its target. */
void serial_numbers_find(Draft *draft);

#endif
