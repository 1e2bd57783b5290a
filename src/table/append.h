/* The rows of a second file: those of -A, and rows to test on. */
#ifndef BROOD_TABLE_APPEND_H
#define BROOD_TABLE_APPEND_H

#include "table/draft.h"

/* Add its rows, read under the table's formats. It must have every input and target. */
void append_file(Draft *draft, const char *path, Team *team);

#endif
