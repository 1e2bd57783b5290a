/* Two spirals wind round each other: say which one a point lies on. See brood-problem(3). */
#include <brood.h>

#include <math.h>

enum { POINTS_A_TURN = 32, TURN_LIMIT = 100, PATTERN_LIMIT = 2 * POINTS_A_TURN * TURN_LIMIT };

static int turns = 1, hidden = 16;
static float points[PATTERN_LIMIT][2];

void problem_declare(Command *command)
{
    const Option options[] = {
        {'N', "TURNS", "of each spiral (1)", .integer = &turns, .low = 1, .high = TURN_LIMIT},
        {'M', "UNITS", "hidden units (16)", .integer = &hidden, .low = 1, .high = 1000},
    };
    command->summary = "Train a network to tell two spirals apart.";
    COMMAND_ADD(command, options);
}

static int32_t spiral_of(int32_t k)
{
    return k % 2;
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    int steps = turns * POINTS_A_TURN;
    for (int k = 0; k < 2 * steps; k++) {
        int step = k / 2;
        double angle = acos(-1) * (2.0 * step / POINTS_A_TURN + spiral_of(k));
        double radius = 0.25 + 2.0 * step / steps;
        points[k][0] = (float)(radius * cos(angle));
        points[k][1] = (float)(radius * sin(angle));
    }
    problem->name = "spirals";
    problem->shape = (Shape){.inputs = 2, .hidden = hidden, .outputs = 1};
    problem->patterns = (Patterns){.count = 2 * steps,
                                   .input = INPUT_ROWS,
                                   .rows = (const float *)points,
                                   .target = TARGET_BITS,
                                   .code = spiral_of};
}
