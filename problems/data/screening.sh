#!/bin/sh
# usage: sh screening.sh [PATIENTS [SEED]] > screening.csv
# A made-up screening for a rare disease: two visits of each patient (default 600). The risk rises
# with age, smoking and the marker; height and sodium tell nothing.

case ${1:-1}${2:-1}:$# in
*[!0-9]*:* | *:[3-9])
    echo "usage: sh screening.sh [PATIENTS [SEED]]" >&2
    exit 2
    ;;
esac

awk -v patients="${1:-600}" -v seed="${2:-1}" '
# The generator of Park and Miller gives the same table under every awk.
function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }

BEGIN {
    state = seed % 10000 * 104729 + 12345
    split("never former current", habits)
    print "patient,age,smoker,height,marker,sodium,disease"
    for (patient = 1; patient <= patients; patient++) {
        age = int(35 + 45 * uniform())
        habit = 1 + int(3 * uniform())
        height = 170 + 9 * normal()
        level = normal()
        for (visit = 0; visit < 2; visit++) {
            marker = 0.8 * level + 0.6 * normal()
            odds = exp(-4.3 + 0.05 * (age - 57) + 0.6 * (habit - 1) + marker)
            printf "S%d-%d,%d,%s,%.0f,%.2f,", seed, patient, age + visit, habits[habit], height,
                exp(1 + 0.5 * marker)
            sodium = 140 + 2.5 * normal()
            printf "%.0f,%s\n", sodium, uniform() < odds / (1 + odds) ? "yes" : "no"
        }
    }
}'
