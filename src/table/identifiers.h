/* Columns that name a row or its subject and do not describe it, and so are no inputs. */
#ifndef BROOD_TABLE_IDENTIFIERS_H
#define BROOD_TABLE_IDENTIFIERS_H

#include "table/draft.h"

/* TYPE_FREE_TEXT, TYPE_IDENTIFIER or TYPE_ROW_NUMBER for a column that is one; else its type. */
ColumnType identifier_type(const Draft *draft, int column);
/* Leave those out, and the subject, by which the rows are then grouped unless -G is given. */
void identifiers_find(Draft *draft);

#endif
