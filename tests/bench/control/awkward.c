/* Tasks that ignore the manual's advice: large inputs, a fitness that is huge, NaN or in steps. */
#include "tasks.h"

#include <math.h>

/* Back a trailer up to a dock, from four starts, in metres: minus the mean miss. */
double truck(const Net *net)
{
    double miss = 0;
    for (int i = 0; i < 4; i++) {
        double x = 40 + 5 * i, side = i & 1 ? 12 : -8, trailer = i & 2 ? 1 : -0.7, hitch = 0;
        float y;
        for (int t = 0; t < 100 && x > 0 && fabs(hitch) < 1.5; t++) {
            double steer = 0.7 * ACT(net, &y, x, side, trailer, hitch);
            x -= cos(hitch) * cos(trailer), side -= cos(hitch) * sin(trailer);
            trailer -= sin(hitch) / 8;
            hitch += sin(hitch) / 8 - tan(steer) / 4;
        }
        miss += hypot(fmax(x, 0), side) + 5 * fabs(trailer);
    }
    return -miss / 4;
}

/* Hold a reactor that may run away at two set points, in kelvin: minus the squared error. */
double reactor(const Net *net)
{
    double cost = 0;
    for (int i = 0; i < 2; i++) {
        double target = i ? 350 : 335, heat = 325, feed = 0.85;
        float y;
        for (int t = 0; t < 150; t++) {
            double coolant = 300 + 40 * ACT(net, &y, heat, feed, target);
            double rate = 7.2e10 * exp(-8750 / heat) * feed;
            feed += 0.02 * (1 - feed - rate);
            heat += 0.02 * (350 - heat + 209 * rate + 2.09 * (coolant - heat));
            if (heat > 450)
                return NAN;
            cost += (heat - target) * (heat - target);
        }
    }
    return -1e6 * cost / 300;
}

/* Tell whether an odd number of three bits is set: the answers that are right. */
double parity(const Net *net)
{
    int right = 0;
    float y;
    for (int k = 0; k < 8; k++)
        right += (ACT(net, &y, k & 1, k >> 1 & 1, k >> 2) > 0) == ((k ^ k >> 1 ^ k >> 2) & 1);
    return right;
}
