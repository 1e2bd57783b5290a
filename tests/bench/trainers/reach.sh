#!/bin/sh
# Large sizes, with only the size and -t given. A program gives up a size once it has failed on two
# of the ten seeds. ONLY is a pattern of problems.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

ROW='%-20s %-7s %5s %6s %8s %8s %12s\n'

# reach SUFFIX PROBLEM: print a row, and succeed if nine seeds of ten were solved.
reach() {
    : >runs
    for seed in 1 2 3 4 5 6 7 8 9 10; do
        run "$1" "$2" -s "$seed" -t "${LIMIT:-30}" | totals solved wrong seconds >>runs
        [ "$(grep -c '^1 0' runs)" -lt 2 ] || break
    done
    sort -g -k4,4 runs | awk -v row="$ROW" -v program="$1" -v problem="$2" '
        { solved += $2; seconds[NR] = $4; if (NR == 1 || $3 < wrong) wrong = $3 }
        END {
            sub(/logic -F/, "", problem)
            gsub(/ /, "", problem)
            median = (seconds[int((NR + 1) / 2)] + seconds[int(NR / 2) + 1]) / 2
            printf row, problem, program, NR, solved, sprintf("%.3f", median),
                sprintf("%.3f", seconds[NR]), wrong
            exit solved < 9
        }'
}

heading "$(encback --version)" "Seconds of a run, with -t ${LIMIT:-30}."
# shellcheck disable=SC2059
printf "$ROW" problem program seeds solved median longest fewest_wrong
printf '%s\n' 'cnt -N14 -O1' 'cnt -N12' 'enc -N32 -M2' 'enc -N4096' 'cmp -N12' 'cmp -N10 -Q1' \
    'logic -F parity -N16 -K11 -M14' |
    grep -E "${ONLY:-.}" | while read -r problem; do
    reach seq "$problem" || :
    reach back "$problem" || :
done
