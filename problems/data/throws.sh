#!/bin/sh
# usage: sh throws.sh [ROWS [SEED]] > throws.csv
# Simulated throws (default 500) of three kinds of ball, with drag and wind, and the distance in
# metres, measured with an error of 0.5. The hour of the day tells nothing.

case ${1:-1}${2:-1}:$# in
*[!0-9]*:* | *:[3-9])
    echo "usage: sh throws.sh [ROWS [SEED]]" >&2
    exit 2
    ;;
esac

awk -v rows="${1:-500}" -v seed="${2:-1}" '
# The generator of Park and Miller gives the same table under every awk.
function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }

# From a height of 2 m. Drag slows the ball by its factor times the square of its air speed.
function distance(speed, angle, wind, drag,    x, y, across, up, air) {
    across = speed * cos(angle / 57.29578)
    up = speed * sin(angle / 57.29578)
    for (y = 2; y > 0; y += 0.005 * up) {
        air = sqrt((across - wind) ^ 2 + up ^ 2)
        across -= 0.005 * drag * air * (across - wind)
        up -= 0.005 * (9.8 + drag * air * up)
        x += 0.005 * across
    }
    return x
}

BEGIN {
    state = seed % 10000 * 104729 + 12345
    split("cricket tennis football", balls)
    split("0.006 0.02 0.035", drags)
    print "ball,speed,angle,wind,hour,distance"
    for (row = 0; row < rows; row++) {
        ball = 1 + int(3 * uniform())
        speed = int(100 + 200 * uniform()) / 10
        angle = int(10 + 70 * uniform())
        wind = int(20 * normal()) / 10
        hour = int(8 + 12 * uniform())
        printf "%s,%.1f,%d,%.1f,%d,%.2f\n", balls[ball], speed, angle, wind, hour,
            distance(speed, angle, wind, drags[ball]) + 0.5 * normal()
    }
}'
