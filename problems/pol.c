/* Balance poles on a cart, by the equations of Wieland (1991). There are no patterns to learn. */
#include "net/answer.h"
#include "run/problem.h"

#include <math.h>

/* The state: the cart's position and velocity, then each pole's angle and angular velocity. */
enum { STATE = 6, ACTIONS = 100000 };

static const double degree = M_PI / 180, gravity = 9.8, cart_mass = 1, time_step = 0.01;
static const double masses[] = {0.1, 0.01}, half_lengths[] = {0.5, 0.05};
static const double hinge_friction = 2e-6, track_friction = 5e-4;
static int poles = 2, hidden = 6;

void problem_declare(Command *command)
{
    const Option options[] = {
        {'N', "POLES", "poles on the cart (default: 2)", .integer = &poles, .low = 1, .high = 2},
        {'M', "UNITS", "hidden units (default: 6)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
    };
    command->summary = "Evolve a network that balances poles on a cart.";
    COMMAND_ADD(command, options);
}

static void differentiate(const double *state, double force, double *rates)
{
    int count = MIN(poles, LENGTH(masses));
    double mass = cart_mass, cosines[2], falls[2];
    force -= track_friction * ((state[1] > 0) - (state[1] < 0));
    for (int i = 0; i < count; i++) {
        double m = masses[i], l = half_lengths[i], spin = state[3 + 2 * i];
        double sine = sin(state[2 + 2 * i]), cosine = cos(state[2 + 2 * i]);
        falls[i] = gravity * sine - hinge_friction * spin / (m * l);
        cosines[i] = cosine;
        force += m * (l * spin * spin * sine - 0.75 * cosine * falls[i]);
        mass += m * (1 - 0.75 * cosine * cosine);
    }
    rates[0] = state[1];
    rates[1] = force / mass;
    for (int i = 0; i < count; i++) {
        rates[2 + 2 * i] = state[3 + 2 * i];
        rates[3 + 2 * i] = 0.75 / half_lengths[i] * (falls[i] - rates[1] * cosines[i]);
    }
}

static void runge_kutta(double *state, double force)
{
    double rates[4][STATE] = {0}, trial[STATE];
    differentiate(state, force, rates[0]);
    for (int k = 1; k < 4; k++) {
        for (int i = 0; i < STATE; i++)
            trial[i] = state[i] + (k < 3 ? 0.5 : 1) * time_step * rates[k - 1][i];
        differentiate(trial, force, rates[k]);
    }
    for (int i = 0; i < STATE; i++)
        state[i] += time_step / 6 * (rates[0][i] + 2 * (rates[1][i] + rates[2][i]) + rates[3][i]);
}

static double actions_survived(const Net *net)
{
    double state[STATE] = {[2] = 4 * degree};
    for (int action = 0; action < ACTIONS; action++) {
        float inputs[STATE], output;
        for (int i = 0; i < STATE; i++)
            inputs[i] = (float)state[i];
        net_answer(net, inputs, &output);
        double push = 2.0 * output - 1, force = copysign(10 * fmax(fabs(push), 1.0 / 256), push);
        runge_kutta(state, force);
        runge_kutta(state, force);
        if (!(fabs(state[0]) <= 2.4 && fmax(fabs(state[2]), fabs(state[4])) <= 36 * degree))
            return action;
    }
    return ACTIONS;
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    problem->name = "pol";
    problem->shape = (Shape){.inputs = 2 + 2 * poles, .hidden = hidden, .outputs = 1};
    problem->fitness = actions_survived;
    problem->goal = ACTIONS;
}
