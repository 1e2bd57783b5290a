/* Categories that are spelled nearly alike. */
#ifndef BROOD_TABLE_SPELLINGS_H
#define BROOD_TABLE_SPELLINGS_H

#include "table/table.h"

/* Make one category of spellings whose letter case carries no meaning, and note what was done. */
void spellings_merge(Table *table, int column, Bytes *notes);
/* Warn of the first rare category that differs from a common one in punctuation or accents. */
void spellings_check(const Table *table, int column, Bytes *notes);

#endif
