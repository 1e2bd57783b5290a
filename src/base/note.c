#include "base/note.h"

#include "base/fail.h"

void note(Bytes *notes, const char *format, ...)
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
