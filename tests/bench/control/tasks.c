/* Control tasks as one problem with a fitness. Inputs are in the simulators' own units. */
#include "tasks.h"

#include "base/clock.h"
#include "run/problem.h"

#include <math.h>

typedef struct {
    double x, speed, angle, spin;
} Cart;

static void push_cart(Cart *cart, double force, double seconds)
{
    double sine = sin(cart->angle), cosine = cos(cart->angle);
    double pull = (force + 0.05 * cart->spin * cart->spin * sine) / 1.1;
    double turn = (9.8 * sine - cosine * pull) / (0.5 * (4.0 / 3 - 0.1 * cosine * cosine / 1.1));
    cart->speed += seconds * (pull - 0.05 * turn * cosine / 1.1);
    cart->spin += seconds * turn;
    cart->x += seconds * cart->speed;
    cart->angle += seconds * cart->spin;
}

/* Keep a pole up by pushes of 10 N left or right, from four starts: the steps that it lasts. */
static double cartpole(const Net *net)
{
    static const Cart starts[] = {
        {1.5, 0, 0.1, 0}, {-1, -1, 0, 0.5}, {0, 1, -0.1, 0}, {-2, 0, 0, 0}};
    int steps = 0;
    for (int i = 0; i < LENGTH(starts); i++) {
        Cart c = starts[i];
        float y;
        for (int t = 0; t < 300 && fabs(c.x) < 2.4 && fabs(c.angle) < 0.21; t++, steps++)
            push_cart(&c, ACT(net, &y, c.x, c.speed, c.angle, c.spin) > 0 ? 10 : -10, 0.02);
    }
    return steps;
}

/* Swing that pole up from hanging, and keep it there: its mean height, from 0 to 1. */
static double swingup(const Net *net)
{
    Cart c = {.angle = M_PI};
    double sum = 0;
    float y;
    for (int t = 0; t < 200 && fabs(c.x) < 2.4; t++) {
        push_cart(&c, 10 * ACT(net, &y, c.x, c.speed, cos(c.angle), sin(c.angle), c.spin), 0.03);
        sum += (1 + cos(c.angle)) / 2;
    }
    return sum / 200;
}

/* Rock a weak car out of a valley, by one of three actions: minus the mean steps that it takes. */
static double mountain(const Net *net)
{
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        double x = -0.58 + 0.14 * i, speed = 0, highest = x;
        int t = 0;
        for (float y[3]; t < 200 && x < 0.5; t++) {
            ACT(net, y, x, 10 * speed);
            int action = y[0] > fmaxf(y[1], y[2]) ? -1 : y[2] > y[1];
            speed = CLAMP(speed + 0.001 * action - 0.0025 * cos(3 * x), -0.07, 0.07);
            x += speed;
            if (x < -1.2)
                x = -1.2, speed = 0;
            highest = fmax(highest, x);
        }
        sum += t + 10 * fmax(0.5 - highest, 0);
    }
    return -sum / 2;
}

/* Raise the tip of two links with a motor at the elbow: minus the steps that it takes. */
static double acrobot(const Net *net)
{
    double a = 0.05, b = 0, da = 0, db = 0, highest = -2;
    int t = 0;
    for (float y; t < 300 && highest < 1; t++) {
        double sa = sin(a), ca = cos(a), sb = sin(b), cb = cos(b);
        double torque = ACT(net, &y, ca, sa, cb, sb, da, db);
        double d1 = 3.5 + cb, d2 = 1.25 + 0.5 * cb, p2 = 4.9 * (sa * cb + ca * sb);
        double p1 = -0.5 * db * sb * (db + 2 * da) + 14.7 * sa + p2;
        double ddb = (torque + d2 / d1 * p1 - 0.5 * da * da * sb - p2) / (1.25 - d2 * d2 / d1);
        da -= 0.07 * (d2 * ddb + p1) / d1;
        db += 0.07 * ddb;
        a += 0.07 * da;
        b += 0.07 * db;
        highest = fmax(highest, -ca - (ca * cb - sa * sb));
    }
    return -t - 10 * fmax(1 - highest, 0);
}

/* Swing a pendulum up with a weak motor and hold it, from two starts: minus the mean cost. */
static double pendulum(const Net *net)
{
    double cost = 0;
    for (int i = 0; i < 2; i++) {
        double angle = i ? -2 : 3, spin = 0;
        float y;
        for (int t = 0; t < 120; t++) {
            double sine = sin(angle), torque = 2 * ACT(net, &y, cos(angle), sine, spin);
            cost += angle * angle + 0.1 * spin * spin + 0.001 * torque * torque;
            spin = CLAMP(spin + 0.05 * (15 * sine + 3 * torque), -8, 8);
            angle += 0.05 * spin;
            angle -= 2 * M_PI * ((angle > M_PI) - (angle < -M_PI));
        }
    }
    return -cost / 2;
}

/* Fly a craft with two rotors to a point that is not the origin: minus the mean distance. */
static double hover(const Net *net)
{
    double cost = 0;
    for (int i = 0; i < 2; i++) {
        double x = i ? -1 : 2, z = i, tilt = 0, dx = 0, dz = 0, spin = 0;
        float y[2];
        for (int t = 0; t < 100; t++) {
            ACT(net, y, x, z, tilt, dx, dz, spin);
            double lift = 7 * (y[0] + y[1]);
            dx -= 0.05 * lift * sin(tilt);
            dz += 0.05 * (lift * cos(tilt) - 9.8);
            spin += 0.05 * 10 * (y[0] - y[1]);
            x += 0.05 * dx, z += 0.05 * dz, tilt += 0.05 * spin;
            cost += sqrt((x - 0.5) * (x - 0.5) + (z - 2) * (z - 2));
        }
    }
    return -cost / 200;
}

/* Roll a ball along a beam to each of two set points: minus the mean distance. */
static double beam(const Net *net)
{
    double cost = 0;
    for (int i = 0; i < 2; i++) {
        double target = i ? 0.6 : -0.3, x = -target, speed = 0, tilt = 0, spin = 0;
        int t = 0;
        for (float y; t < 120 && fabs(x) < 1 && fabs(tilt) < 0.8; t++) {
            spin += 0.04 * (4 * ACT(net, &y, x, speed, tilt, spin, target) - 2 * x - 0.5);
            speed += 0.04 * 5 / 7 * (x * spin * spin - 9.8 * sin(tilt));
            x += 0.04 * speed, tilt += 0.04 * spin;
            cost += fabs(x - target);
        }
        cost += 2 * (120 - t);
    }
    return -cost / 240;
}

/* Set the two joints of an arm so that its hand is at each of 12 points: minus the mean miss. */
static double arm(const Net *net)
{
    double miss = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            double x = 0.7 * column - 1.05, z = 0.5 * row + 0.3;
            float y[2];
            double shoulder = M_PI * ACT(net, y, x, z), elbow = shoulder + M_PI * y[1];
            miss += hypot(cos(shoulder) + cos(elbow) - x, sin(shoulder) + sin(elbow) - z);
        }
    return -miss / 12;
}

/* Steer a car round a ring road of radius 2, knowing only where it is: minus the mean miss. */
static double ring(const Net *net)
{
    double cost = 0;
    for (int i = 0; i < 2; i++) {
        double x = i ? 0.5 : -3, z = 0;
        float y[2];
        for (int t = 0; t < 60; t++) {
            double dx = ACT(net, y, x, z), dz = 2.0 * y[1] - 1, radius = sqrt(x * x + z * z);
            cost += fabs(radius - 2) + fabs(0.8 - (x * dz - z * dx) / (radius + 1e-9));
            x += 0.25 * dx, z += 0.25 * dz;
        }
    }
    return -cost / 120;
}

static const char *const names[] = {"cartpole", "swingup", "mountain", "acrobot", "pendulum",
                                    "hover",    "beam",    "arm",      "ring",    "truck",
                                    "reactor",  "parity",  NULL};
static const Problem tasks[] = {
    {.shape = {.inputs = 4, .hidden = 4, .outputs = 1}, .fitness = cartpole, .goal = 1200},
    {.shape = {.inputs = 5, .hidden = 8, .outputs = 1}, .fitness = swingup, .goal = 0.72},
    {.shape = {.inputs = 2, .hidden = 4, .outputs = 3}, .fitness = mountain, .goal = -105},
    {.shape = {.inputs = 6, .hidden = 6, .outputs = 1}, .fitness = acrobot, .goal = -200},
    {.shape = {.inputs = 3, .hidden = 6, .outputs = 1}, .fitness = pendulum, .goal = -260},
    {.shape = {.inputs = 6, .hidden = 8, .outputs = 2}, .fitness = hover, .goal = -0.5},
    {.shape = {.inputs = 5, .hidden = 5, .outputs = 1}, .fitness = beam, .goal = -0.25},
    {.shape = {.inputs = 2, .hidden = 6, .outputs = 2}, .fitness = arm, .goal = -0.17},
    {.shape = {.inputs = 2, .hidden = 6, .outputs = 2}, .fitness = ring, .goal = -0.55},
    {.shape = {.inputs = 4, .hidden = 5, .outputs = 1}, .fitness = truck, .goal = -1},
    {.shape = {.inputs = 3, .hidden = 4, .outputs = 1}, .fitness = reactor, .goal = -4e7},
    {.shape = {.inputs = 3, .hidden = 5, .outputs = 1}, .fitness = parity, .goal = 8},
};
static int chosen;
static double delay;

void problem_declare(Command *command)
{
    const Option options[] = {
        {'T', "TASK", "the task (default: cartpole)", .integer = &chosen, .choices = names},
        {'D', "SECONDS", "be busy so much longer in each call (default: 0)", .real = &delay,
         .high = 60},
    };
    command->summary = "Evolve a controller for a task of the benchmark.";
    COMMAND_ADD(command, options);
}

static double fitness(const Net *net)
{
    for (double end = clock_seconds() + delay; delay > 0 && clock_seconds() < end;)
        continue;
    return tasks[chosen].fitness(net);
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    problem->name = names[chosen];
    problem->shape = tasks[chosen].shape;
    problem->fitness = fitness;
    problem->goal = tasks[chosen].goal;
}
