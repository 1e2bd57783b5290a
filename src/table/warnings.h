/* Warnings about a table that would make a score misleading, each with the option that mends it. */
#ifndef BROOD_TABLE_WARNINGS_H
#define BROOD_TABLE_WARNINGS_H

#include "base/bytes.h"

struct Draft;

/* Add them to the table's comments. */
void warnings_find(struct Draft *draft);
/* Repeat the "# warning:" lines of comments on standard error, unless they go to a terminal. */
void warnings_echo(const Bytes *comments);

#endif
