#include "table/note.h"

#include <stdarg.h>
#include <stdio.h>

enum { NOTE_SIZE = 2048 };

void note(Bytes *notes, const char *format, ...)
{
    char line[NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
    bytes_printf(notes, "# %s\n", line);
}
