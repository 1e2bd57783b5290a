/* Files in other formats, which are refused by name and with the way to convert them. */
#ifndef BROOD_CSV_FOREIGN_H
#define BROOD_CSV_FOREIGN_H

#include "csv/preview.h"

/* Refuse those that their first bytes give away. */
void foreign_refuse_start(const Bytes *text, const char *name);
/* Whether only the length of the whole text can tell one from a table. */
bool foreign_needs_whole(const Preview *preview);
/* Refuse those that would pass for a table. The whole text may be NULL. */
void foreign_refuse_rows(const Preview *preview, const char *whole, const char *name);

#endif
