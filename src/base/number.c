#include "base/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_POWER = 22, LONG_EXACT_POWER = 27, DIGIT_LIMIT = 19, TEXT_LIMIT = 512 };

const double exact_powers_of_ten[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Within a few units of the last place of 10^exponent. */
static double power_of_ten(int exponent)
{
    double power = 1;
    for (int left = abs(exponent); left > 0; left -= EXACT_POWER)
        power *= exact_powers_of_ten[MIN(left, EXACT_POWER)];
    return exponent < 0 ? 1 / power : power;
}

/* The fewest digits that, times 10^exponent, lie nearer a positive value than other floats. */
static uint64_t shortest_digits(float value, int *exponent)
{
    const double margin = 1e-4; /* far above the error of scaling, and far below a float's step */
    uint32_t bits;
    float before;
    memcpy(&bits, &value, sizeof bits);
    bits--;
    memcpy(&before, &bits, sizeof bits);
    int binary = ilogbf(value);
    double step = (double)value - before, step_up = step;
    if ((~bits & 0x7fffff) == 0 && value > FLT_MIN)
        step_up *= 2;
    *exponent = (binary + 1000) * 30103 / 100000 - 301 - 9;
    double scale = power_of_ten(-*exponent), scaled = value * scale;
    uint64_t low = (uint64_t)(int64_t)(scaled - step * scale / 2 + margin);
    uint64_t high = (uint64_t)(int64_t)(scaled + step_up * scale / 2 - margin);
    int dropped = 0;
    for (; low / 10 < high / 10; low /= 10, high /= 10)
        dropped++;
    *exponent += dropped;
    uint64_t nearest = (uint64_t)(int64_t)(scaled / exact_powers_of_ten[dropped] + 0.5);
    return CLAMP(nearest, low + 1, high);
}

/* Write the digits of a number, with a point before the last few. */
static char *put_digits(char *text, uint64_t number, int count, int decimals)
{
    char *end = text + count + (decimals > 0), *at = end;
    for (int i = 0; i < count; i++, number /= 10) {
        if (i > 0 && i == decimals)
            *--at = '.';
        *--at = (char)('0' + number % 10);
    }
    return end;
}

/* Lay digits times 10^exponent out as %.9g would. */
static char *put_decimal(char *text, uint64_t digits, int exponent)
{
    int count = 1;
    while ((double)(int64_t)digits >= exact_powers_of_ten[count])
        count++;
    int magnitude = count - 1 + exponent;
    if (magnitude < -4 || magnitude >= 9) {
        text = put_digits(text, digits, count, count - 1);
        *text++ = 'e';
        *text++ = magnitude < 0 ? '-' : '+';
        return put_digits(text, (uint64_t)abs(magnitude), 2, 0);
    }
    if (exponent >= 0)
        return put_digits(text, digits * (uint64_t)exact_powers_of_ten[exponent], magnitude + 1, 0);
    return put_digits(text, digits, MAX(count, 1 - exponent), -exponent);
}

int float_format(char text[NUMBER_SIZE], float value)
{
    if (!isfinite(value))
        return snprintf(text, NUMBER_SIZE, "%g", isnan(value) ? NAN : (double)value);
    int exponent = 0;
    uint64_t digits = value == 0 ? 0 : shortest_digits(fabsf(value), &exponent);
    *text = '-';
    char *end = put_decimal(text + (signbit(value) != 0), digits, exponent);
    *end = '\0';
    return (int)(end - text);
}

int double_format(char text[NUMBER_SIZE], double value)
{
    if (fabs(value) < 1e6 && value == trunc(value))
        return float_format(text, (float)value);
    int length = snprintf(text, NUMBER_SIZE, "%.15g", value);
    return strtod(text, NULL) == value ? length : snprintf(text, NUMBER_SIZE, "%.17g", value);
}

bool integer_parse(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

bool real_parse(const char *text, double *value)
{
    const char *end = decimal_scan(text + (text[0] == '+' && text[1] != '-'), '.', value);
    return end && *end == '\0';
}

static const char *exponent_scan(const char *text, int *exponent)
{
    if ((*text | ' ') != 'e')
        return text;
    Digits digits = {0};
    const char *end = digits_scan(text + 1 + (text[1] == '-' || text[1] == '+'), &digits);
    int size = digits.count > 4 ? 10000 : (int)digits.value;
    *exponent += text[1] == '-' ? -size : size;
    return digits.count > 0 ? end : text;
}

/* One operation on exact operands. A second rounding errs only from a tie, which is refused. */
static bool scale_exactly(uint64_t digits, int exponent, double *value)
{
    int size = abs(exponent);
    if (digits >> DBL_MANT_DIG == 0 && size <= EXACT_POWER) {
        double power = exact_powers_of_ten[size];
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    if (LDBL_MANT_DIG < 64 || size > LONG_EXACT_POWER)
        return false;
    long double power = (long double)exact_powers_of_ten[size / 2];
    power *= exact_powers_of_ten[size - size / 2];
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

static int leading_zeros(const char *text, const char *end)
{
    int zeros = 0;
    for (; text < end && *text <= '0'; text++)
        zeros += *text == '0';
    return zeros;
}

const char *decimal_finish(const char *start, const char *end, Digits digits, ptrdiff_t decimals,
                           double *value)
{
    if (digits.count > DIGIT_LIMIT)
        digits.count -= leading_zeros(start, end);
    int exponent = -(int)MIN(decimals, TEXT_LIMIT);
    end = exponent_scan(end, &exponent);
    if (end - start >= TEXT_LIMIT)
        return NULL;
    if (digits.count <= DIGIT_LIMIT && scale_exactly(digits.value, exponent, value)) {
        *value = copysign(*value, *start == '-' ? -1 : 1);
        return end;
    }
    char copy[TEXT_LIMIT], *to = copy;
    for (; start < end; start++)
        *to++ = (char)(*start == ',' ? '.' : *start);
    *to = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value) ? end : NULL;
}

float float_scan(const char *text, char **end)
{
    double wide;
    const char *after = decimal_scan(text, '.', &wide);
    if (after && (*after | ' ') != 'x' && fabs(wide) <= FLT_MAX) {
        float value = (float)wide;
        double mirrored = wide + (wide - value);
        *end = (char *)after;
        if (wide == value || (float)mirrored != mirrored)
            return value;
    }
    return strtof(text, end);
}
