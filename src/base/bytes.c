#include "base/bytes.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

char *bytes_room(Bytes *bytes, size_t more)
{
    if (!bytes->data || bytes->size + more >= bytes->capacity) {
        bytes->capacity = MAX(bytes->size + more + 1, bytes->capacity + bytes->capacity / 2 + 64);
        RESIZE(bytes->data, bytes->capacity);
    }
    return bytes->data + bytes->size;
}

void bytes_resize(Bytes *bytes, size_t size)
{
    bytes_room(bytes, size > bytes->size ? size - bytes->size : 0);
    bytes->size = size;
    bytes->data[size] = '\0';
}

void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    if (size > 0)
        memcpy(bytes_room(bytes, size), data, size);
    bytes_resize(bytes, bytes->size + size);
}

void bytes_puts(Bytes *bytes, const char *text)
{
    bytes_append(bytes, text, strlen(text));
}

void bytes_vprintf(Bytes *bytes, const char *format, va_list arguments)
{
    for (size_t room = 128;;) {
        va_list copy;
        va_copy(copy, arguments);
        size_t length = (size_t)vsnprintf(bytes_room(bytes, room), room + 1, format, copy);
        va_end(copy);
        if (length <= room) {
            bytes->size += length;
            return;
        }
        room = length;
    }
}

void bytes_printf(Bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(bytes, format, arguments);
    va_end(arguments);
}

void bytes_free(Bytes *bytes)
{
    free(bytes->data);
    *bytes = (Bytes){0};
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    const unsigned char *byte = data;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
    return hash;
}
