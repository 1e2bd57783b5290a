/* Numbers as text. */
#ifndef BROOD_NUMBER_H
#define BROOD_NUMBER_H

#include "base/common.h"

enum { NUMBER_SIZE = 32, EXACT_DIGITS = 15 };

/* Write a short text that reads back as the same value, and return its length. */
int float_format(char text[NUMBER_SIZE], float value);
int double_format(char text[NUMBER_SIZE], double value);

/* Read a decimal number that fills the text. */
bool integer_parse(const char *text, int64_t *value);
bool real_parse(const char *text, double *value);

/* Act as strtof does in the C locale, several times as fast. */
float float_scan(const char *text, char **end);

/* Digits read so far. Past 19 of them the value has wrapped. */
typedef struct {
    uint64_t value;
    ptrdiff_t count;
} Digits;

static inline const char *digits_scan(const char *text, Digits *digits)
{
    const char *start = text;
    for (unsigned digit; (digit = (unsigned char)*text - (unsigned)'0') < 10; text++)
        digits->value = digits->value * 10 + digit;
    digits->count += text - start;
    return text;
}

/* The same from no digits. Whether there are one or two is unpredictable, so it takes no branch. */
static inline const char *first_digits_scan(const char *text, Digits *digits)
{
    uint64_t first = (unsigned char)text[0] - (uint64_t)'0';
    if (first >= 10)
        return text;
    uint64_t second = (unsigned char)text[1] - (uint64_t)'0', two = second < 10;
    *digits = (Digits){first + ((first * 9 + second) & -two), 1 + (ptrdiff_t)two};
    return digits_scan(text + 1 + two, digits);
}

/* The part of decimal_scan that few numbers need: an exponent, or many digits. */
const char *decimal_finish(const char *start, const char *end, Digits digits, ptrdiff_t decimals,
                           double *value);

extern const double exact_powers_of_ten[];

/* For up to EXACT_DIGITS. Both operands are then exact, so the quotient is rounded once. */
static inline double decimal_value(bool negative, Digits digits, ptrdiff_t decimals)
{
    static const double signs[] = {1, -1};
    return signs[negative] * (double)(int64_t)digits.value / exact_powers_of_ten[decimals];
}

/*
 * Read the nearest double to a number such as -12.5e3, with this decimal mark. Returns its end, or
 * NULL if there is none or it is not finite.
 */
__attribute__((always_inline)) static inline const char *decimal_scan(const char *text, char mark,
                                                                      double *value)
{
    bool negative = *text == '-';
    Digits digits = {0};
    const char *end = first_digits_scan(text + negative, &digits);
    ptrdiff_t whole = digits.count;
    if (*end == mark)
        end = digits_scan(end + 1, &digits);
    if (digits.count == 0)
        return NULL;
    if (digits.count > EXACT_DIGITS || (*end | ' ') == 'e')
        return decimal_finish(text, end, digits, digits.count - whole, value);
    *value = decimal_value(negative, digits, digits.count - whole);
    return end;
}

#endif
