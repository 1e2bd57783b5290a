#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int float_format(char text[NUMBER_SIZE], float value)
{
    return snprintf(text, NUMBER_SIZE, "%.9g", (double)value);
}

int double_format(char text[NUMBER_SIZE], double value)
{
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
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value) && !strpbrk(text, "xX");
}
