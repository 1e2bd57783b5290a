/* Our own reading and writing of numbers, against the C library's. */
#include "base/number.h"
#include "base/rng.h"
#include "tests/check.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 200000 };

static float random_float(Rng *rng)
{
    uint32_t bits = (uint32_t)rng_next(rng);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1;
}

static bool formats_as(float value, const char *expected)
{
    char text[NUMBER_SIZE];
    return float_format(text, value) == (int)strlen(expected) && strcmp(text, expected) == 0;
}

static void floats_are_written_briefly(void)
{
    CHECK(formats_as(0, "0") && formats_as(-0.0F, "-0") && formats_as(1, "1"));
    CHECK(formats_as(0.1F, "0.1") && formats_as(-12.75F, "-12.75") && formats_as(1500, "1500"));
    CHECK(formats_as(0.00025F, "0.00025") && formats_as(2.5e-5F, "2.5e-05"));
    CHECK(formats_as(1e9F, "1e+09") && formats_as(1 / 3.0F, "0.33333334"));
    CHECK(formats_as(FLT_MAX, "3.4028235e+38") && formats_as(0x1p-149F, "1e-45"));
    CHECK(formats_as(-INFINITY, "-inf") && formats_as(-NAN, "nan"));
}

static void check_round_trip(float value)
{
    char text[NUMBER_SIZE], *end;
    int length = float_format(text, value);
    CHECK(strtof(text, NULL) == value);
    CHECK(float_scan(text, &end) == value && end == text + length);
}

static void floats_read_back_exactly(void)
{
    Rng rng = rng_seeded(1);
    for (int i = 0; i < TRIALS; i++)
        check_round_trip(random_float(&rng));
    for (int exponent = -149; exponent < 128; exponent++) {
        float power = ldexpf(1, exponent);
        check_round_trip(power);
        check_round_trip(nextafterf(power, 0));
        check_round_trip(nextafterf(power, INFINITY));
    }
}

static void check_reading(const char *text)
{
    double value;
    char *end;
    CHECK(real_parse(text, &value) && value == strtod(text, NULL));
    CHECK(float_scan(text, &end) == strtof(text, NULL) && *end == '\0');
}

static void decimals_are_rounded_correctly(void)
{
    static const char *const patterns[] = {"%.*f", "%.*e", "%.*g"};
    Rng rng = rng_seeded(2);
    char text[128];
    for (int i = 0; i < TRIALS; i++) {
        double value = (double)(int64_t)rng_next(&rng) * pow(10, rng_below(&rng, 50) - 45);
        snprintf(text, sizeof text, patterns[i % 3], rng_below(&rng, 24), value);
        check_reading(text);
    }
}

/* These are where rounding twice goes wrong. */
static void numbers_near_ties_are_rounded_correctly(void)
{
    Rng rng = rng_seeded(3);
    char text[128];
    for (int i = 0; i < TRIALS; i++) {
        double value = (double)(rng_next(&rng) >> 11) * 0x1p-50;
        snprintf(text, sizeof text, "%.19Lg", ((long double)value + nextafter(value, 9)) / 2);
        check_reading(text);
        snprintf(text, sizeof text, "%.17g",
                 ((double)(float)value + nextafterf((float)value, 9)) / 2);
        check_reading(text);
    }
    check_reading("9007199254740993");
}

static void only_decimal_numbers_are_read(void)
{
    static const char *const others[] = {"",    "-",   ".",   "+-1", "1e",  "1e+",  "e5",
                                         "0x1", "inf", "nan", "1,5", "1 2", "1..2", "1e999"};
    double value;
    for (int i = 0; i < LENGTH(others); i++)
        CHECK(!real_parse(others[i], &value));
    CHECK(real_parse("+.5", &value) && value == 0.5);
    CHECK(real_parse("-5.E1", &value) && value == -50);
}

int main(void)
{
    RUN(floats_are_written_briefly);
    RUN(floats_read_back_exactly);
    RUN(decimals_are_rounded_correctly);
    RUN(numbers_near_ties_are_rounded_correctly);
    RUN(only_decimal_numbers_are_read);
    return 0;
}
