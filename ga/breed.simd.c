#include "ga/breed.h"
#include "net/vecmath.h"

/* One vector of a litter of children in the making. */
typedef struct {
    const Population *parents;
    float *children;
    IntVec mother, father;
    Vec growth, share, size;
    BitVec key;
} Brood;

/* Copy and mutate `count` weights, `stride` apart, from a parent for each lane. */
INLINE void inherit(const Brood *brood, IntVec parent, int first, int count, int stride)
{
    int32_t places[VEC_WIDTH];
    vec_store((float *)places, (Vec)parent);
    for (ptrdiff_t at = (ptrdiff_t)first * LANES; count > 0;
         count--, at += (ptrdiff_t)stride * LANES) {
        const float *genes = brood->parents->genes + at;
        Vec weight =
            brood->parents->size <= LANES ? vec_lookup(genes, parent) : vec_gather(genes, places);
        BitVec bits = vec_scramble(brood->key + (uint32_t)at);
        Vec luck = vec_from_ints((IntVec)(bits * 0x2c1b3c6dU >> 8)) * 0x1p-24F;
        Vec change = vec_select(luck < brood->share, vec_normal(bits) * brood->size, vec_all(0));
        vec_store(brood->children + at, vec_fma(weight, brood->growth, change));
    }
}

/* A hidden unit comes whole from one parent: the weights into it, and those out of it. */
static void conceive(const Population *parents, const Shape *shape, const Mating *mating,
                     float *children)
{
    int second = shape_second_layer(shape), attractors = shape_attractors(shape);
    int width = shape_width(shape), fan_in = shape_fan_in(shape), biases = fan_in - shape->hidden;
    for (int lane = 0; lane < LANES; lane += VEC_WIDTH) {
        float *part = children + lane;
        Brood brood = {parents,
                       part,
                       ints_load(mating->mother + lane),
                       ints_load(mating->father + lane),
                       vec_load(mating->growth + lane),
                       vec_load(mating->share + lane),
                       vec_load(mating->size + lane),
                       (BitVec)ints_from(lane) + mating->key};
        for (int j = 0; j < shape->hidden; j++) {
            IntVec coin = (IntVec)vec_scramble(brood.key - (uint32_t)(j + 1) * LANES) < 0;
            IntVec parent = (IntVec)vec_select(coin, (Vec)brood.father, (Vec)brood.mother);
            inherit(&brood, parent, j * (shape->inputs + 1), shape->inputs + 1, 1);
            inherit(&brood, parent, second + biases + j, width, fan_in);
        }
        inherit(&brood, brood.mother, second, biases * width, fan_in);
        inherit(&brood, brood.mother, attractors, parents->weights - attractors, 1);
    }
}

static void overwrite(float *litter, const float *children, int weights, const int32_t *chosen)
{
    for (int lane = 0; lane < LANES; lane += VEC_WIDTH) {
        IntVec taken = ints_load(chosen + lane) != 0;
        for (ptrdiff_t at = lane; at < (ptrdiff_t)weights * LANES; at += LANES)
            vec_store(litter + at,
                      vec_select(taken, vec_load(children + at), vec_load(litter + at)));
    }
}

const Operators SIMD_NAME(operators) = {conceive, overwrite};
