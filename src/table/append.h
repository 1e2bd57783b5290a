/* The rows of -A. */
#ifndef BROOD_APPEND_H
#define BROOD_APPEND_H

#include "table/sheet.h"

/* Add a sheet's rows to a settled table. It must have every column that is not ROLE_UNUSED. */
void append_sheet(Table *table, const Role *roles, Sheet *sheet);

#endif
