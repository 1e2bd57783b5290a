#include "csv/words.h"

#include "base/memory.h"

#include <string.h>

/* Take a character of ASCII or two bytes of UTF-8, in lower case and with no-break spaces plain. */
static unsigned take_folded(const char **text, const char *end)
{
    unsigned c = (unsigned char)*(*text)++;
    if (c < 0x80)
        return c >= 'A' && c <= 'Z' ? c + 32 : c;
    if (c < 0xc2 || c > 0xdf || *text == end || (**text & 0xc0) != 0x80)
        return c << 16;
    c = (c & 0x1f) << 6 | ((unsigned char)*(*text)++ & 0x3f);
    bool latin = c >= 0xc0 && c <= 0xde && c != 0xd7, greek = c >= 0x391 && c <= 0x3ab;
    if (latin || greek || (c >= 0x410 && c <= 0x42f))
        return c + 32;
    return c == 0xa0 ? ' ' : c;
}

typedef bool Sameness(const char *known, const char *text, size_t size);

static bool same_bytes(const char *known, const char *text, size_t size)
{
    size_t same = 0;
    while (same < size && known[same] && known[same] == text[same])
        same++;
    return same == size && known[same] == '\0';
}

static bool same_folded(const char *known, const char *text, size_t size)
{
    const char *known_end = known + strlen(known), *end = text + size;
    while (known < known_end && text < end)
        if (take_folded(&known, known_end) != take_folded(&text, end))
            return false;
    return known == known_end && text == end;
}

/* The slot that holds the text, or else the empty one where it belongs. */
static int32_t *find_slot(const Words *words, const char *text, size_t size, Sameness *same)
{
    /* Texts that differ only in letter case start their search at the same slot. */
    uint64_t hash = 1;
    for (const char *at = text; at < text + size;)
        hash = (hash + take_folded(&at, text + size)) * UINT64_C(0x9e3779b97f4a7c15);
    size_t mask = words->slot_count - 1, at = (size_t)(hash >> 32) & mask;
    while (words->slots[at] && !same(words->texts[words->slots[at] - 1], text, size))
        at = (at + 1) & mask;
    return &words->slots[at];
}

static void grow(Words *words)
{
    words->slot_count = MAX(8, 2 * words->slot_count);
    free(words->slots);
    words->slots = NEW(int32_t, words->slot_count);
    RESIZE(words->texts, words->slot_count / 2);
    for (int i = 0; i < words->count; i++)
        *find_slot(words, words->texts[i], strlen(words->texts[i]), same_bytes) = i + 1;
}

int words_add(Words *words, const char *text, size_t size)
{
    if ((size_t)words->count == words->slot_count / 2)
        grow(words);
    int32_t *slot = find_slot(words, text, size, same_bytes);
    if (!*slot) {
        words->texts[words->count] = memcpy(NEW(char, size + 1), text, size);
        *slot = ++words->count;
    }
    return *slot - 1;
}

int words_find(const Words *words, const char *text, size_t size)
{
    return words->count ? *find_slot(words, text, size, same_bytes) - 1 : -1;
}

int words_find_any_case(const Words *words, const char *text, size_t size)
{
    return words->count ? *find_slot(words, text, size, same_folded) - 1 : -1;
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
