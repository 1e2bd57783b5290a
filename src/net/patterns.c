#include "net/patterns.h"

void pattern_input(const Patterns *patterns, int32_t k, int inputs, float *input)
{
    k = pattern_number(patterns, k);
    for (int i = 0; i < inputs; i++) {
        if (patterns->input == INPUT_ROWS)
            input[i] = patterns->rows[(ptrdiff_t)k * inputs + i];
        else
            input[i] = (float)(patterns->input == INPUT_BITS ? k >> i & 1 : k == i);
    }
}

void pattern_target(const Patterns *patterns, int32_t k, int outputs, float *target)
{
    int32_t code = patterns->target == TARGET_VALUES ? 0 : pattern_code(patterns, k);
    k = pattern_number(patterns, k);
    for (int i = 0; i < outputs; i++) {
        if (patterns->target == TARGET_VALUES)
            target[i] = patterns->values[(ptrdiff_t)k * outputs + i];
        else
            target[i] = (float)(patterns->target == TARGET_BITS ? code >> i & 1 : code == i);
    }
}
