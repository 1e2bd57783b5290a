/* Deciding whether a column with words in it holds categories, or numbers and a mistake. */
#ifndef BROOD_TABLE_COLUMN_TYPES_H
#define BROOD_TABLE_COLUMN_TYPES_H

#include "table/sheet.h"

/* Make each chosen column one of numbers or one of categories, or refuse it with the cause. */
void settle_columns(Sheet *sheet, const bool *chosen);
/* Make one category of spellings that differ only in letter case, and note that it was done. */
void settle_letter_case(Table *table, int column, Bytes *notes);

#endif
