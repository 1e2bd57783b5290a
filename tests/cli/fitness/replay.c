/*
 * Replay a network from brood2c on the double pole. This shares no code with problems/pol.c: it
 * solves Lagrange's equations, M(q) q'' = f(q, q'), by elimination. Prints the actions survived.
 */
#include <math.h>
#include <stdio.h>

int model_predict(const double *values, double *outputs);

/* The cart's place and the poles' angles, and their rates. */
typedef struct {
    double q[3], rate[3];
} State;

static const double mass[] = {1, 0.1, 0.01}, reach[] = {0, 0.5, 0.05};

static State derivative(State s, double force)
{
    double m[3][4] = {{mass[0] + mass[1] + mass[2], 0, 0, force}};
    m[0][3] -= s.rate[0] > 0 ? 5e-4 : s.rate[0] < 0 ? -5e-4 : 0;
    for (int i = 1; i < 3; i++) {
        double moment = mass[i] * reach[i];
        m[0][i] = m[i][0] = moment * cos(s.q[i]);
        m[i][i] = moment * reach[i] * 4 / 3;
        m[0][3] += moment * sin(s.q[i]) * s.rate[i] * s.rate[i];
        m[i][3] = moment * 9.8 * sin(s.q[i]) - 2e-6 * s.rate[i];
    }
    for (int pivot = 0; pivot < 3; pivot++)
        for (int row = 0; row < 3; row++) {
            double factor = row == pivot ? 0 : m[row][pivot] / m[pivot][pivot];
            for (int column = 0; column < 4; column++)
                m[row][column] -= factor * m[pivot][column];
        }
    return (State){{s.rate[0], s.rate[1], s.rate[2]},
                   {m[0][3] / m[0][0], m[1][3] / m[1][1], m[2][3] / m[2][2]}};
}

static State moved(State s, double seconds, State by)
{
    for (int i = 0; i < 3; i++) {
        s.q[i] += seconds * by.q[i];
        s.rate[i] += seconds * by.rate[i];
    }
    return s;
}

static State step(State s, double force, double h)
{
    State a = derivative(s, force), b = derivative(moved(s, h / 2, a), force);
    State c = derivative(moved(s, h / 2, b), force), d = derivative(moved(s, h, c), force);
    return moved(moved(moved(moved(s, h / 6, a), h / 3, b), h / 3, c), h / 6, d);
}

int main(void)
{
    double degree = atan(1) / 45;
    State s = {{0, 4 * degree, 0}, {0}};
    int actions = 0;
    for (; actions < 100000; actions++) {
        double seen[] = {s.q[0], s.rate[0], s.q[1], s.rate[1], s.q[2], s.rate[2]}, output;
        model_predict(seen, &output);
        double force = 20 * (output - 0.5), least = 10.0 / 256;
        if (fabs(force) < least)
            force = force < 0 ? -least : least;
        s = step(step(s, force, 0.01), force, 0.01);
        if (fabs(s.q[0]) > 2.4 || fabs(s.q[1]) > 36 * degree || fabs(s.q[2]) > 36 * degree)
            break;
    }
    return printf("%d\n", actions) < 0;
}
