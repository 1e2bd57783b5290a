#include "table/words.h"

#include "base/bytes.h"
#include "base/memory.h"

#include <string.h>
#include <strings.h>

/* Texts that differ only in letter case start their search at the same slot. */
static size_t first_slot(const Words *words, const char *text, size_t size)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        hash = (hash ^ (c >= 'A' && c <= 'Z' ? c + 32U : c)) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash & (words->slot_count - 1);
}

/* The slot that holds the text, or else the empty one where it belongs. */
static int32_t *find_slot(const Words *words, const char *text, size_t size,
                          int (*compare)(const char *, const char *, size_t))
{
    size_t at = first_slot(words, text, size);
    for (; words->slots[at]; at = (at + 1) & (words->slot_count - 1)) {
        const char *other = words->texts[words->slots[at] - 1];
        if (compare(other, text, size) == 0 && strnlen(other, size + 1) == size)
            break;
    }
    return &words->slots[at];
}

static void grow(Words *words)
{
    words->slot_count = MAX(8, 2 * words->slot_count);
    free(words->slots);
    words->slots = NEW(int32_t, words->slot_count);
    RESIZE(words->texts, words->slot_count / 2);
    for (int i = 0; i < words->count; i++)
        *find_slot(words, words->texts[i], strlen(words->texts[i]), strncmp) = i + 1;
}

int words_add(Words *words, const char *text, size_t size)
{
    if ((size_t)words->count == words->slot_count / 2)
        grow(words);
    int32_t *slot = find_slot(words, text, size, strncmp);
    if (!*slot) {
        words->texts[words->count] = memcpy(NEW(char, size + 1), text, size);
        *slot = ++words->count;
    }
    return *slot - 1;
}

int words_find(const Words *words, const char *text, size_t size)
{
    return words->count ? *find_slot(words, text, size, strncmp) - 1 : -1;
}

int words_find_any_case(const Words *words, const char *text, size_t size)
{
    return words->count ? *find_slot(words, text, size, strncasecmp) - 1 : -1;
}

int words_match(const Words *words, const char *text, size_t size)
{
    int number = words_find(words, text, size);
    return number >= 0 ? number : words_find_any_case(words, text, size);
}

void words_free(Words *words)
{
    for (int i = 0; i < words->count; i++)
        free(words->texts[i]);
    free(words->texts);
    free(words->slots);
    *words = (Words){0};
}

Words words_copy(const Words *words)
{
    Words copy = {0};
    for (int i = 0; i < words->count; i++)
        words_add(&copy, words->texts[i], strlen(words->texts[i]));
    return copy;
}
