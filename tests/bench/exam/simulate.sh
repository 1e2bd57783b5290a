#!/bin/sh
# usage: [SPLITS=N] sh tests/bench/exam/simulate.sh TABLES [MODELS]
# How often the exam's conclusions are right, on simulated tables of 40 to 400 rows.
# With fewer than 5 splits, a rare class may go untested, and the run for AUC then fails.
set -eu

tables=$1 models=${2:-linear,forest:trees=20,forest:trees=20:depth=3,boost:rounds=10,som}
splits=${SPLITS:-10}
PATH=$(cd "${BIN:-bin}" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# table NUMBER SIGNAL SHARE [ROWS]: y follows SIGNAL times the first two of five inputs, and noise.
# It is the class of about that share of the rows or, for a share of 0, a number.
table() {
    awk -v number="$1" -v signal="$2" -v share="$3" -v rows="${4:-0}" '
        function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }
        BEGIN {
            state = (number * 104729 + rows) % 2147483646 + 1
            uniform(); uniform()
            if (!rows) rows = int(40 * 10 ^ uniform())
            print "a,b,c,d,e,y"
            for (r = 0; r < rows; r++) {
                for (i = 0; i < 5; i++) printf "%.3f,", x[i] = normal()
                y = signal * (x[0] + 0.7 * x[1])
                if (!share) print y + normal()
                else print r < 2 ? r : uniform() < share / (share + (1 - share) * exp(-y)) ? 1 : 0
            }
        }'
}

exam() {
    examseq -G 0 -N a,b,c,d,e "$@" 2>"$work/err" || { cat "$work/err" >&2 && exit 2; }
}

# floor SIGNAL SHARE [ROWS]: how often a model is said to beat the floor.
floor() {
    for number in $(seq "$tables"); do
        table "$number" "$@" | exam -a "$models" -r "$splits" -s "$number" -
    done | awk -v signal="$1" -v share="$2" -v tables="$tables" '
        /^# floor/ { beats += /the best model beats/; reports++ }
        END {
            if (reports != tables) exit 2
            print signal ? "finds_effect" : "false_alarm", signal, share, tables, 100 * beats / tables
        }'
}

# coverage SIGNAL SHARE MEASURE: how often the interval holds the best model's score on new rows.
coverage() {
    signal=$1
    shift
    table 0 "$signal" "$1" 4000 >"$work/new.csv"
    for number in $(seq "$tables"); do
        table "$number" "$signal" "$1" >"$work/table.csv"
        line=$(exam -a "$models" -r "$splits" -m "$2" -s "$number" "$work/table.csv" | grep '^# best')
        best=${line#'# best: '}
        echo "$line"
        exam -a "${best%%,*}" -m "$2" -T "$work/new.csv" "$work/table.csv" | grep '^# best'
    done | awk -v signal="$signal" -v share="$1" -v measure="$2" -v tables="$tables" '
        { for (at = 1; $at != "(95%"; at++) if (at > NF) exit 2 }
        NR % 2 { low = $(at + 2); high = $(at + 4) + 0; next }
        { covered += low <= $(at - 1) && $(at - 1) <= high }
        END {
            if (NR != 2 * tables) exit 2
            print "covers_" measure, signal, share, tables, 100 * covered / tables
        }'
}

echo "# share: of the rarer class; 0 is a numeric target"
echo "event signal share tables percent"
for share in 0.5 0.25 0.1 0; do floor 0 $share; done
floor 0.7 0.5 200
floor 1 0.1 200
floor 0.3 0 200
for signal in 0.4 1.5; do
    coverage "$signal" 0.5 accuracy
    coverage "$signal" 0.1 accuracy
    coverage "$signal" 0.1 auc
    coverage "$signal" 0 rmse
done
