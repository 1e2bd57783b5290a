/* Getting the text of a table: whole, or a piece at a time. */
#ifndef BROOD_CSV_FETCH_H
#define BROOD_CSV_FETCH_H

#include "base/team.h"

#include <stdio.h>

enum { ROW_BYTE_LIMIT = 1 << 26 };

/* The size of a regular file, which is refused past the limit; 0 for any other. */
size_t fetch_size(const char *path);
/* Read the whole file on the team's rank 0, and give its text to all. */
Bytes fetch_whole(const char *path, Team *team);
/* Append at least this many bytes, or one line. Both return false at the end of the stream. */
bool fetch_more(Bytes *text, size_t size, FILE *stream, const char *name);
bool fetch_line(Bytes *text, FILE *stream, const char *name);

#endif
