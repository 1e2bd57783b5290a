#!/bin/sh
# The seconds of one run, as its report gives them, on one process and on two ranks.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/../trainers/common.sh"

# compare PROBLEM OPTION...
compare() {
    problem=$1
    shift
    "${problem}seq" "$@" -o one.model >one.report
    mpirun --allow-run-as-root -np 2 "${problem}par" "$@" -o two.model >two.report </dev/null
    cmp one.model two.model
    echo "$(totals seconds <one.report) $(totals seconds <two.report)" |
        awk -v name="$problem $*" '{ printf "%-32s %8.2f %8.2f %8.2f\n", name, $2, $4, $2 / $4 }'
}

printf '%-32s %8s %8s %8s\n' problem one two speed-up
compare tasks -T mountain -D 0.01
compare tasks -T pendulum -D 0.01
compare cmp -N "${BITS:-14}"
