/* Categories that are spelled nearly alike. */
#ifndef BROOD_TABLE_SPELLINGS_H
#define BROOD_TABLE_SPELLINGS_H

#include "table/table.h"

/* Whether a spelling counts apart from the usual one, given the rows of each. */
typedef bool CaseRule(const char *text, int count, int usual_count);

/*
 * Make one category of spellings whose letter case carries no meaning, and note what was done. A
 * rule that is not NULL decides that.
 */
void spellings_merge(Table *table, int column, CaseRule *rule, Bytes *notes);
/* The same for a column of truth values, such as yes, Y, no and N. */
void spellings_merge_truths(Table *table, int column, Bytes *notes);
/*
 * A new row's category, or -1. It may be in another letter case, or be a code that was saved as a
 * number: 501 or 501.0 for 00501. The text ends in a NUL.
 */
int spelling_match(const Words *categories, const char *text, size_t size);
/* Warn of the first rare category that differs from a common one in punctuation or accents. */
void spellings_check(const Table *table, int column, Bytes *notes);

#endif
