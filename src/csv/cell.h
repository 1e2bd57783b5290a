/* What one field of a table says: a missing value, a number as people write them, or a word. */
#ifndef BROOD_CSV_CELL_H
#define BROOD_CSV_CELL_H

#include "base/bytes.h"

/* A field without its quotes and outer blanks. It points into the file's text. */
typedef struct {
    const char *text;
    uint32_t size;
    char escape; /* in quotes, the byte that stands before a quote within; else 0 */
} Field;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_ascii_letter(char c)
{
    return (unsigned char)((c | ' ') - 'a') < 26;
}

/* Any byte past ASCII counts as one. */
static inline bool is_letter(char c)
{
    return is_ascii_letter(c) || (unsigned char)c >= 0x80;
}

/* Whether it starts with a zero that a number would not have, as 00501 does. */
static inline bool field_is_padded(Field field)
{
    return field.size > 1 && field.text[0] == '0' && is_digit(field.text[1]);
}

/* Lists that end in NULL. The first is matched exactly, the others in any ASCII letter case. */
extern const char *const missing_words[];
extern const char *const filler_words[]; /* missing, except among categories */
extern const char *const true_words[], *const false_words[];

/* Whether it is in a list of words in lower case. */
bool field_is_among(Field field, const char *const *words);
bool field_is_missing(Field field);
/* Read a word that may stand among numbers: NaN for a filler, or an infinity. */
bool field_stand_in(Field field, double *value);
/* Whether it is missing or such a word, and so does not tell numbers from categories. */
bool field_tells_nothing(Field field);
/* 1 for a word such as yes, 0 for one such as no, or else -1. */
int field_truth(Field field);
/* Most words, amounts and dates show at a glance that they are no number. */
bool field_may_be_number(Field field);
/* Read a number with this decimal mark; the other mark, or a space, may group its thousands. */
bool field_number(Field field, char mark, double *value);
/* The same under a point or, failing that, a comma. */
bool field_any_number(Field field, double *value);
bool field_is_number(Field field);
/* The one mark that can explain it; 0 if both can, or neither. */
char field_mark(Field field);
/* Its text, which replaces the contents of the buffer. */
const char *field_text(Field field, Bytes *buffer);
/* A field that holds this text. */
Field text_field(const char *text);

#endif
