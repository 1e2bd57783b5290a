/* The comparator of two N-bit numbers: a is the low half of the input, b the high half. */
#include "run/problem.h"

static int bits = 3, hidden, equality;
static int32_t low_half;

void problem_declare(Command *command)
{
    const Option options[] = {
        {'N', "BITS", "bits of each number (default: 3)", .integer = &bits, .low = 1, .high = 15},
        {'M', "UNITS", "hidden units (default: 1 + N/3, rounded down)", .integer = &hidden,
         .low = 1, .high = NET_UNIT_LIMIT},
        {'Q', "EQUAL", "0 asks whether a <= b, any other number whether a = b (default: 0)",
         .integer = &equality, .low = INT32_MIN, .high = INT32_MAX},
    };
    command->summary = "Train a network to compare two numbers of N bits.";
    COMMAND_ADD(command, options);
}

static int32_t at_most(int32_t k)
{
    return (k & low_half) <= k >> bits;
}

static int32_t equal(int32_t k)
{
    return (k & low_half) == k >> bits;
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    hidden = hidden ? hidden : 1 + bits / 3;
    low_half = (1 << bits) - 1;
    problem->name = "cmp";
    problem->shape = (Shape){.inputs = 2 * bits, .hidden = hidden, .outputs = 1};
    problem->patterns = (Patterns){.count = 1 << 2 * bits,
                                   .input = INPUT_BITS,
                                   .target = TARGET_BITS,
                                   .code = equality ? equal : at_most};
}
