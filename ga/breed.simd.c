#include "ga/breed.h"
#include "net/vecmath.h"

/* One vector of a pack of children in the making. */
typedef struct {
    const Population *parents;
    float *children;
    IntVec mother, father;
    Vec growth, share, size;
    BitVec key;
} Part;

/* Copy and mutate `count` weights, `stride` apart, from a parent for each lane. */
INLINE void inherit(const Part *part, IntVec parent, int first, int count, int stride)
{
    int32_t places[VEC_WIDTH];
    vec_store((float *)places, (Vec)parent);
    for (ptrdiff_t at = (ptrdiff_t)first * LANES; count > 0;
         count--, at += (ptrdiff_t)stride * LANES) {
        const float *genes = part->parents->genes + at;
        Vec weight =
            part->parents->size <= LANES ? vec_lookup(genes, parent) : vec_gather(genes, places);
        BitVec bits = vec_scramble(part->key + (uint32_t)at);
        Vec luck = vec_from_ints((IntVec)(bits * 0x2c1b3c6dU >> 8)) * 0x1p-24F;
        Vec change = vec_select(luck < part->share, vec_normal(bits) * part->size, vec_all(0));
        vec_store(part->children + at, vec_fma(weight, part->growth, change));
    }
}

INLINE IntVec either_parent(const Part *part, int toss)
{
    IntVec coin = (IntVec)vec_scramble(part->key - (uint32_t)(toss + 1) * LANES) < 0;
    return (IntVec)vec_select(coin, (Vec)part->father, (Vec)part->mother);
}

/* Unless crossover is uniform, a hidden unit comes whole from one parent, inputs and outputs. */
static void conceive(const Population *parents, const Shape *shape, const Mating *mating,
                     float *children)
{
    int second = shape_second_layer(shape), attractors = shape_attractors(shape);
    int width = shape_width(shape), fan_in = shape_fan_in(shape), biases = fan_in - shape->hidden;
    for (int lane = 0; lane < LANES; lane += VEC_WIDTH) {
        float *genes = children + lane;
        Part part = {parents,
                     genes,
                     ints_load(mating->mother + lane),
                     ints_load(mating->father + lane),
                     vec_load(mating->growth + lane),
                     vec_load(mating->share + lane),
                     vec_load(mating->size + lane),
                     (BitVec)ints_from(lane) + mating->key};
        if (mating->uniform) {
            for (int i = mating->from; i < mating->to; i++)
                inherit(&part, either_parent(&part, i), i, 1, 1);
            continue;
        }
        for (int j = mating->from; j < mating->to; j++) {
            IntVec parent = either_parent(&part, j);
            inherit(&part, parent, j * (shape->inputs + 1), shape->inputs + 1, 1);
            inherit(&part, parent, second + biases + j, width, fan_in);
        }
        if (mating->from > 0)
            continue;
        inherit(&part, part.mother, second, biases * width, fan_in);
        inherit(&part, part.mother, attractors, parents->weights - attractors, 1);
    }
}

static void overwrite(float *pack, const float *children, int weights, const int32_t *chosen)
{
    for (int lane = 0; lane < LANES; lane += VEC_WIDTH) {
        IntVec taken = ints_load(chosen + lane) != 0;
        for (ptrdiff_t at = lane; at < (ptrdiff_t)weights * LANES; at += LANES)
            vec_store(pack + at, vec_select(taken, vec_load(children + at), vec_load(pack + at)));
    }
}

const Operators SIMD_NAME(operators) = {conceive, overwrite};
