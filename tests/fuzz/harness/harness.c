#include "harness.h"

#include "base/fail.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_LIMIT = 1 << 20 };

static _Thread_local bool tracking;
static void *blocks[BLOCK_LIMIT];
static int block_count;
static jmp_buf refused;
static bool refusal_forbidden;

static void *track(void *block)
{
    if (tracking && block && block_count < BLOCK_LIMIT)
        blocks[block_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (int i = block_count - 1; tracking && block && i >= 0; i--)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            return;
        }
}

/* The linker sends each call of NAME to __wrap_NAME, and each of __real_NAME to the library. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return track(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return track(real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    forget(block);
    return track(real_realloc(block, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return track(real_aligned_alloc(alignment, size));
}

WRAP(char *, strdup, (const char *text))
{
    return track(real_strdup(text));
}

WRAP(void, free, (void *block))
{
    forget(block);
    real_free(block);
}

static void leave(const char *cause)
{
    if (!refusal_forbidden)
        longjmp(refused, 1);
    fprintf(stderr, "a refusal where none may be: %s\n", cause);
    abort();
}

void fuzz_forbid_refusal(void)
{
    refusal_forbidden = true;
}

void fuzz_sign(Bytes *text)
{
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != '\r')
            text->data[size++] = text->data[i];
    bytes_resize(text, size);
    const char *trailer = strstr(text->data, "\nend ");
    if (!trailer)
        return;
    bytes_resize(text, (size_t)(trailer + 1 - text->data));
    bytes_printf(text, "end %016" PRIx64 "\n", hash_bytes(HASH_START, text->data, text->size));
}

int test_one_input(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int test_one_input(const uint8_t *data, size_t size)
{
    notices_mute(true);
    fail_handler_set(leave);
    refusal_forbidden = false;
    tracking = true;
    if (setjmp(refused) == 0) {
        Bytes input = {0};
        bytes_append(&input, data, size);
        fuzz_one(input);
        if (block_count > 0) {
            fprintf(stderr, "%d blocks have leaked\n", block_count);
            abort();
        }
    }
    while (block_count > 0)
        real_free(blocks[--block_count]);
    tracking = false;
    return 0;
}
