#include "csv/words.h"

#include "base/memory.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 20 };

typedef struct WordSlot {
    uint32_t hash;
    int32_t number; /* plus 1, or 0 if the slot is empty */
} Slot;

typedef struct WordBlock {
    struct WordBlock *before;
    size_t size, used;
    char texts[];
} Block;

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

/* Texts that differ only in letter case have the same hash. */
static uint32_t hash_folded(const char *text, size_t size)
{
    uint64_t hash = 1;
    for (const char *at = text, *end = text + size; at < end;) {
        unsigned c = (unsigned char)*at < 0x80 ? (unsigned char)*at++ : take_folded(&at, end);
        hash = (hash + (c | ' ')) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (uint32_t)(hash >> 32);
}

/* The slot that holds the text, or else the empty one where it belongs. */
static inline Slot *find_slot(const Words *words, const char *text, size_t size, uint32_t hash,
                              Sameness *same)
{
    for (size_t at = hash;; at++) {
        Slot *slot = &words->slots[at & (words->slot_count - 1)];
        if (!slot->number ||
            (same && slot->hash == hash && same(words->texts[slot->number - 1], text, size)))
            return slot;
    }
}

/* Texts of one hash keep their order, as the old slots are taken from an empty one on. */
static void grow(Words *words)
{
    Slot *old = words->slots;
    size_t count = words->slot_count, start = 0;
    words->slot_count = MAX(8, 2 * count);
    words->slots = NEW(Slot, words->slot_count);
    RESIZE(words->texts, words->slot_count / 2);
    while (start < count && old[start].number)
        start++;
    for (size_t i = start; i < start + count; i++) {
        Slot slot = old[i & (count - 1)];
        if (slot.number)
            *find_slot(words, NULL, 0, slot.hash, NULL) = slot;
    }
    free(old);
}

static char *keep_text(Words *words, const char *text, size_t size)
{
    Block *block = words->block;
    if (!block || block->size - block->used <= size) {
        size_t room = size + 1 + (block ? MIN(2 * block->size, BLOCK_SIZE) : 0);
        block = reallocate(NULL, 1, sizeof(Block) + room);
        *block = (Block){.before = words->block, .size = room};
        words->block = block;
    }
    char *kept = memcpy(block->texts + block->used, text, size);
    kept[size] = '\0';
    block->used += size + 1;
    return kept;
}

static int add(Words *words, const char *text, size_t size, uint32_t hash)
{
    if ((size_t)words->count == words->slot_count / 2)
        grow(words);
    Slot *slot = find_slot(words, text, size, hash, same_bytes);
    if (!slot->number) {
        words->texts[words->count] = keep_text(words, text, size);
        *slot = (Slot){hash, ++words->count};
    }
    return slot->number - 1;
}

int words_add(Words *words, const char *text, size_t size)
{
    return add(words, text, size, hash_folded(text, size));
}

/* A search waits for memory three times: a slot, a pointer and a text. Here many wait at once. */
void words_add_batch(Words *words, const char *texts, int count, int32_t numbers[WORDS_BATCH])
{
    uint32_t hashes[WORDS_BATCH];
    size_t sizes[WORDS_BATCH], mask = words->slot_count - 1;
    const char *text = texts;
    for (int i = 0; i < count; text += sizes[i++] + 1) {
        hashes[i] = hash_folded(text, sizes[i] = strlen(text));
        __builtin_prefetch(&words->slots[hashes[i] & mask]);
    }
    for (int i = 0; i < count; i++) {
        size_t at = hashes[i] & mask;
        while (words->slots[at].number && words->slots[at].hash != hashes[i])
            at = (at + 1) & mask;
        numbers[i] = MAX(words->slots[at].number - 1, 0);
        __builtin_prefetch(&words->texts[numbers[i]]);
    }
    for (int i = 0; i < count; i++)
        __builtin_prefetch(words->texts[numbers[i]]);
    for (int i = 0; i < count; texts += sizes[i++] + 1)
        numbers[i] = add(words, texts, sizes[i], hashes[i]);
}

static inline int find(const Words *words, const char *text, size_t size, Sameness *same)
{
    if (words->count == 0)
        return -1;
    return find_slot(words, text, size, hash_folded(text, size), same)->number - 1;
}

int words_find(const Words *words, const char *text, size_t size)
{
    return find(words, text, size, same_bytes);
}

int words_find_any_case(const Words *words, const char *text, size_t size)
{
    return find(words, text, size, same_folded);
}

int words_match(const Words *words, const char *text, size_t size)
{
    int number = words_find(words, text, size);
    return number >= 0 ? number : words_find_any_case(words, text, size);
}

void words_free(Words *words)
{
    for (Block *before; words->block; words->block = before) {
        before = words->block->before;
        free(words->block);
    }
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
