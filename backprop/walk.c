#include "backprop/walk.h"

#include "run/problem.h"

int walk_take(Walk *walk, int32_t *numbers, int wanted)
{
    return SIMD_CHOOSE(take_numbers)(walk, bits_for(walk->count), walk_left(walk), numbers, wanted);
}

int walk_span(Walk *walk, int32_t *numbers, int span)
{
    span = MIN(span, walk_left(walk));
    return SIMD_CHOOSE(take_numbers)(walk, bits_for(walk->count), span, numbers, span);
}

int walk_left(const Walk *walk)
{
    return (1 << bits_for(walk->count)) - walk->counter;
}

void walk_archive(Archive *archive, Walk *walk)
{
    archive_tag(archive, "walk");
    archive_bits(archive, &walk->key);
    archive_int(archive, &walk->counter, 0, 1 << bits_for(walk->count));
}
