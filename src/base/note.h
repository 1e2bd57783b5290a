/* Lines for a report's comments, which users' text can neither break nor turn into commands. */
#ifndef BROOD_NOTE_H
#define BROOD_NOTE_H

#include "base/bytes.h"

/* Append "# ", the text with spaces in place of control characters, and a line end. */
void note(Bytes *notes, const char *format, ...) PRINTF_LIKE(2);

#endif
