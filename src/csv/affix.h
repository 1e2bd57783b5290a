/* Numbers with a currency or a unit round them, such as R$ 2.501,72 or 12 kg. */
#ifndef BROOD_CSV_AFFIX_H
#define BROOD_CSV_AFFIX_H

#include "csv/cell.h"

enum { AFFIX_SIZE = 24, BARE_SIZE = 64 };

/* The bytes before and after the number, without its sign and outer blanks. */
typedef struct {
    char prefix[AFFIX_SIZE], suffix[AFFIX_SIZE];
} Affix;

static inline bool affix_is_empty(const Affix *affix)
{
    return !*affix->prefix && !*affix->suffix;
}

/* Take a field apart into its affix and its first run of digits and marks, with the sign. */
bool affix_split(Field field, Affix *affix, char bare[BARE_SIZE]);
/* Whether they differ at most by the s of a plural. */
bool affix_same(const Affix *a, const Affix *b);
/* Whether a prefix is a currency's, where that of a code such as A11 is not. */
bool prefix_is_currency(const char *prefix);
/* Whether it is that, or only a suffix that starts as a unit does, where that of 309_1 does not. */
bool affix_is_unit(const Affix *affix);

#endif
