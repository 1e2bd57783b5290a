/* Users' text in the CSV that we write. */
#ifndef BROOD_CSV_QUOTE_H
#define BROOD_CSV_QUOTE_H

#include "base/bytes.h"

/* Append one field: quoted if need be, and after an apostrophe if it would pass for a formula. */
void csv_append(Bytes *line, const char *text);
/* The text that csv_append was given, from that of the field once its quotes are off. */
const char *csv_unguarded(const char *text);

#endif
