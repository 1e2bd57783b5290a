/* The 1-norm: count the ones among N bits. The count's lowest bit is their parity. */
#include "run/problem.h"

static int bits = 3, hidden, outputs;
static uint32_t output_mask;

void problem_declare(Command *command)
{
    const Option options[] = {
        {'N', "BITS", "inputs (default: 3)", .integer = &bits, .low = 1, .high = 30},
        {'M', "UNITS", "hidden units (default: N)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
        {'O', "BITS", "low bits of the count; 1 is parity (default: log2 N, rounded up)",
         .integer = &outputs, .low = 1, .high = 30},
    };
    command->summary = "Train a network to count the ones among N bits.";
    COMMAND_ADD(command, options);
}

/* Summed in place: without -mpopcnt, the compiler's builtin is a call into its library. */
static int32_t count_ones(int32_t k)
{
    uint32_t pairs = (uint32_t)k - ((uint32_t)k >> 1 & 0x55555555);
    uint32_t nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
    return (int32_t)(((nibbles + (nibbles >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24 & output_mask);
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    hidden = hidden ? hidden : bits;
    outputs = outputs ? outputs : bits_for(bits);
    output_mask = (1U << outputs) - 1;
    problem->name = "cnt";
    problem->shape = (Shape){.inputs = bits, .hidden = hidden, .outputs = outputs};
    problem->patterns = (Patterns){
        .count = 1 << bits, .input = INPUT_BITS, .target = TARGET_BITS, .code = count_ones};
}
