/* The N-M-N encoder: pass each of N unit vectors through M hidden units. */
#include "run/problem.h"

static int units = 3, hidden;

void problem_declare(Command *command)
{
    const Option options[] = {
        {'N', "UNITS", "inputs and outputs (default: 3)", .integer = &units, .low = 1,
         .high = 1 << 16},
        {'M', "UNITS", "hidden units (default: log2 N, rounded up)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
    };
    command->summary = "Train a network to copy each of N unit vectors through M hidden units.";
    COMMAND_ADD(command, options);
}

static int32_t same_unit(int32_t k)
{
    return k;
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    hidden = hidden ? hidden : bits_for(units);
    problem->name = "enc";
    problem->shape = (Shape){.inputs = units, .hidden = hidden, .outputs = units};
    problem->patterns = (Patterns){
        .count = units, .input = INPUT_ONE_HOT, .target = TARGET_CLASS, .code = same_unit};
}
