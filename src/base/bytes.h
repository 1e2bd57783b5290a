/* A buffer that grows. It starts as {0}; once written to, a NUL follows its last byte. */
#ifndef BROOD_BYTES_H
#define BROOD_BYTES_H

#include "base/common.h"

#include <stdarg.h>

typedef struct {
    char *data;
    size_t size, capacity;
} Bytes;

/* Make room for more bytes and return where they go. The caller then calls bytes_resize. */
char *bytes_room(Bytes *bytes, size_t more);
/* Set the size, keeping whatever is in the room. */
void bytes_resize(Bytes *bytes, size_t size);
void bytes_append(Bytes *bytes, const void *data, size_t size);
void bytes_puts(Bytes *bytes, const char *text);
void bytes_printf(Bytes *bytes, const char *format, ...) PRINTF_LIKE(2);
void bytes_vprintf(Bytes *bytes, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void bytes_free(Bytes *bytes);

/* Extend a 64-bit FNV-1a hash, which starts as HASH_START. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);

#endif
