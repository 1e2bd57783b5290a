#!/bin/sh
# The speed of an epoch beside FANN and NumPy: the best of some rounds, in each of which all take a turn.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

# inputs hidden outputs patterns, and the problem of that shape if there is one
SHAPES=${SHAPES:-'10 10 1 1024 cnt -N10 -O1
16 3 1 65536 cmp -N8
128 7 128 128 enc -N128
64 64 10 2048
12 12 4 4096 cnt -N12
32 5 32 32 enc -N32
20 20 3 500
33 17 5 1000
100 40 2 4096'}

numpy_rate() (
    unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
    OPENBLAS_NUM_THREADS=1 "$PYTHON" "$HERE/kernel.py" "$@"
)

# program_rate PROBLEM WEIGHTS PATTERNS: from the program's own report, over 4e9 weights times patterns.
program_rate() {
    run back "$1" -a rprop -z0 -e0 -g $((4000000000 / $2 / $3)) | totals steps seconds |
        awk -v work=$(($2 * $3)) '{ print "program", $2 * work / $3 / 1e6 }'
}

for _ in $(seq "${ROUNDS:-5}"); do
    echo "$SHAPES" | while read -r n m o patterns problem; do
        kernel -N "$n" -M "$m" -O "$o" -P "$patterns" >turn
        numpy_rate "$n" "$m" "$o" "$patterns" >>turn
        [ -z "$problem" ] || program_rate "$problem" $((m * (n + 1) + o * (m + 1))) "$patterns" >>turn
        sed "s/^/$n-$m-$o $patterns /" turn
    done
done >rates

heading "$(encback --version)" 'Rates are in millions of weights times patterns a second.'
awk '
    !($1 in patterns) { shapes[++count] = $1; patterns[$1] = $2 }
    $4 > best[$1, $3] { best[$1, $3] = $4 }
    $3 == "multiply-adds" && $4 > peak { peak = $4 }
    function rate(who) { return best[shapes[i], who] ? sprintf("%.0f", best[shapes[i], who]) : "-" }
    function ratio(who, other) {
        if (rate(who) == "-") return "-"
        return sprintf("%.2f", best[shapes[i], who] / best[shapes[i], other])
    }
    END {
        print "\n# A batch epoch on dense rows, and of the program that has this shape."
        printf "# The peak of this core is %.1f G multiply-adds a second.\n", peak / 1000
        row = "%-10s %8s %7s %6s %6s %7s %8s %7s %8s\n"
        printf row, "shape", "patterns", "brood", "fann", "numpy", "x_fann", "x_numpy", "of_peak", "program"
        for (i = 1; i <= count; i++)
            printf row, shapes[i], patterns[shapes[i]], rate("brood"), rate("fann"), rate("numpy"),
                ratio("brood", "fann"), ratio("brood", "numpy"), ratio("brood", "peak"), rate("program")
        print "\n# The narrower vector paths, and online learning."
        row = "%-10s %7s %9s %8s %7s %7s %11s %7s\n"
        printf row, "shape", "avx2", "of_widest", "generic", "x_fann", "online", "fann_online", "x_fann"
        for (i = 1; i <= count; i++)
            printf row, shapes[i], rate("avx2"), ratio("avx2", "brood"), rate("generic"),
                ratio("generic", "fann"), rate("brood-online"), rate("fann-online"),
                ratio("brood-online", "fann-online")
    }' rates
