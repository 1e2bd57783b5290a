/* A set of texts, numbered in the order of their arrival. It starts as {0}. */
#ifndef BROOD_CSV_WORDS_H
#define BROOD_CSV_WORDS_H

#include "base/common.h"

typedef struct {
    char **texts;
    int count;
    struct WordSlot *slots; /* a hash table */
    size_t slot_count;
    struct WordBlock *block; /* the latest of those that hold the texts */
} Words;

/* The number of a text of this size, which is added if it is new. */
int words_add(Words *words, const char *text, size_t size);
enum { WORDS_BATCH = 32 };
/* The same, faster in a large set, for texts that lie end to end. The set must not be empty. */
void words_add_batch(Words *words, const char *texts, int count, int32_t numbers[WORDS_BATCH]);
/* The number of a text, or -1. */
int words_find(const Words *words, const char *text, size_t size);
/* The first text that differs in nothing but letter case or its kind of space, or -1. */
int words_find_any_case(const Words *words, const char *text, size_t size);
/* The one, or failing that the other. */
int words_match(const Words *words, const char *text, size_t size);
Words words_copy(const Words *words);
void words_free(Words *words);

#endif
