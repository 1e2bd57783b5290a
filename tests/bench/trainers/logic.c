/* Families of Boolean targets, written to brood-problem(3) as a user would write them. */
#include "base/fail.h"
#include "base/rng.h"
#include "run/problem.h"

enum { INPUT_LIMIT = 24 };

static int family, n = 3, parts = 4, hidden = 4;
static int32_t low; /* the mask of n bits */
/* What the random families draw: a subset, weights, and the terms of a formula. */
static int32_t subset, weights[INPUT_LIMIT], cares[INPUT_LIMIT], wants[INPUT_LIMIT];

static int32_t multiplexer(int32_t k)
{
    return k >> n >> (k & low) & 1;
}

static int32_t shifter(int32_t k)
{
    int32_t word = k >> n, width = 1 << n;
    return (word | word << width) >> (k & low) & ((1 << width) - 1);
}

static int32_t adder(int32_t k)
{
    return (k & low) + (k >> n);
}

static int32_t multiplier(int32_t k)
{
    return (k & low) * (k >> n);
}

static int32_t random_table(int32_t k)
{
    Rng rng = rng_seeded((uint64_t)k);
    return rng_below(&rng, 2);
}

static int32_t subset_parity(int32_t k)
{
    return __builtin_parity((unsigned)(k & subset));
}

static int32_t threshold(int32_t k)
{
    int32_t sum = 0;
    for (int i = 0; i < n; i++)
        sum += (2 * (k >> i & 1) - 1) * weights[i];
    return sum > 0;
}

static int32_t symmetry(int32_t k)
{
    int32_t differences = 0;
    for (int i = 0; i < n / 2; i++)
        differences |= k >> i ^ k >> (n - 1 - i);
    return ~differences & 1;
}

static int32_t gray(int32_t k)
{
    return k ^ k >> 1;
}

static int32_t priority(int32_t k)
{
    return k ? 32 - __builtin_clz((unsigned)k) : 0;
}

static int32_t dnf(int32_t k)
{
    int32_t any = 0;
    for (int term = 0; term < parts; term++)
        any |= ((k ^ wants[term]) & cares[term]) == 0;
    return any;
}

static int32_t distance(int32_t k)
{
    return __builtin_abs((k & low) - (k >> n));
}

static int32_t maximum(int32_t k)
{
    return MAX(k & low, k >> n);
}

static int32_t divisible(int32_t k)
{
    return k % parts == 0;
}

static int32_t prime(int32_t k)
{
    int32_t divisor = 2;
    while (divisor * divisor <= k && k % divisor != 0)
        divisor++;
    return k > 1 && divisor * divisor > k;
}

/* Whether the ones lie in an odd number of runs. */
static int32_t runs(int32_t k)
{
    return __builtin_parity((unsigned)(k & ~(k >> 1)));
}

static int32_t majority(int32_t k)
{
    return 2 * __builtin_popcount((unsigned)k) > n;
}

static int32_t increment(int32_t k)
{
    return (k + 1) & low;
}

static const char *const names[] = {"mux",    "shift",     "add",      "mul",       "random",
                                    "parity", "threshold", "symmetry", "gray",      "priority",
                                    "dnf",    "distance",  "max",      "divisible", "prime",
                                    "runs",   "increment", "majority", NULL};

void problem_declare(Command *command)
{
    const Option options[] = {
        {'F', "FAMILY", "the target (default: mux)", .integer = &family, .choices = names},
        {'N', "BITS", "of an operand, or of the address of mux and shift (default: 3)",
         .integer = &n, .low = 1, .high = INPUT_LIMIT},
        {'K', "PARTS", "bits of parity, terms of dnf, or the divisor (default: 4)",
         .integer = &parts, .low = 1, .high = INPUT_LIMIT},
        {'M', "UNITS", "hidden units (default: 4)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
    };
    command->summary = "Train a network on one of several families of Boolean functions.";
    COMMAND_ADD(command, options);
}

static int32_t draw_bits(Rng *rng, int count)
{
    int32_t bits = 0;
    while (__builtin_popcount((unsigned)bits) < MIN(count, n))
        bits |= 1 << rng_below(rng, n);
    return bits;
}

static void draw_targets(void)
{
    Rng rng = rng_seeded((uint64_t)n);
    subset = draw_bits(&rng, parts);
    for (int i = 0; i < INPUT_LIMIT; i++) {
        weights[i] = rng_below(&rng, 41) - 20;
        cares[i] = draw_bits(&rng, 4);
        wants[i] = rng_below(&rng, low + 1);
    }
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    const struct {
        int32_t (*code)(int32_t k);
        int inputs, outputs;
    } families[] = {{multiplexer, n + (1 << n), 1},
                    {shifter, n + (1 << n), 1 << n},
                    {adder, 2 * n, n + 1},
                    {multiplier, 2 * n, 2 * n},
                    {random_table, n, 1},
                    {subset_parity, n, 1},
                    {threshold, n, 1},
                    {symmetry, n, 1},
                    {gray, n, n},
                    {priority, n, bits_for(n + 1)},
                    {dnf, n, 1},
                    {distance, 2 * n, n},
                    {maximum, 2 * n, n},
                    {divisible, n, 1},
                    {prime, n, 1},
                    {runs, n, 1},
                    {increment, n, n},
                    {majority, n, 1}};
    int inputs = families[family].inputs;
    if (inputs > INPUT_LIMIT)
        fail("-N %d: that is more than %d inputs", n, INPUT_LIMIT);
    low = (1 << n) - 1;
    draw_targets();
    problem->name = names[family];
    problem->shape =
        (Shape){.inputs = inputs, .hidden = hidden, .outputs = families[family].outputs};
    problem->patterns = (Patterns){.count = 1 << inputs,
                                   .input = INPUT_BITS,
                                   .target = TARGET_BITS,
                                   .code = families[family].code};
}
