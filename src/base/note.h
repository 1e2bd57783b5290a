/* Lines for a report's comments, which users' text can neither break nor turn into commands. */
#ifndef BROOD_NOTE_H
#define BROOD_NOTE_H

#include "base/bytes.h"
#include "base/fail.h"

/* Append "# ", the text with spaces in place of control characters, and a line end. */
PRINTF_LIKE(2) static inline void note(Bytes *notes, const char *format, ...)
{
    bytes_puts(notes, "# ");
    size_t start = notes->size;
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(notes, format, arguments);
    va_end(arguments);
    blank_controls(notes->data + start);
    bytes_puts(notes, "\n");
}

#endif
