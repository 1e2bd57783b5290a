#!/bin/sh
# Every program as a whole process, on a small input and a large one.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

# made_up ROWS: twenty numbers, a category and one of four classes, with some noise in the class.
made_up() {
    awk -v rows="$1" 'BEGIN {
        srand(1)
        for (i = 1; i <= 20; i++) printf "x%d,", i
        print "site,class"
        while (rows--) {
            for (i = 1; i <= 20; i++) printf "%.3f,", x[i] = 2 * rand() - 1
            site = int(5 * rand())
            class = 2 * (x[1] * x[2] + 0.2 * rand() > 0.1) + (x[3] + x[4] + site / 4 > rand())
            print "site" site ",class" class
        }
    }'
}

# timed OUTPUT COMMAND...
timed() {
    stopwatch "$@" 2>errors </dev/null || { cat errors >&2 && exit 2; }
    printf ' %9d ' "$(wc -c <"$1")"
    shift
    echo " $*"
}

made_up 1000000 >million.csv
head -n 20001 million.csv >20000.csv
head -n 201 million.csv >200.csv

heading "$(encseq --version)" 'Wall time, peak memory and standard output. N.csv has N rows of 22 columns.'
printf '%9s %7s %9s  %s\n' ms MB bytes command
suffixes='seq back'
! command -v encpar >/dev/null || suffixes="$suffixes par"
for suffix in $suffixes; do
    timed out "enc$suffix"
    timed out "enc$suffix" -N700
    timed out "cnt$suffix"
    timed out "cnt$suffix" -N11 -O1 -t10
    timed out "cmp$suffix"
    timed out "cmp$suffix" -N11 -t10
    timed out "tab$suffix" 200.csv
    timed out "tab$suffix" 20000.csv
    [ "$suffix" = back ] || timed out "exam$suffix" 200.csv
    [ "$suffix" = back ] || timed out "exam$suffix" -r2 20000.csv
done
timed out examseq -o report.html 200.csv
timed out examseq -d million.csv -r1
timed out cntback -N20 -d
timed out encback -N3000 -d
timed out tabback -g1 million.csv

for kind in replicant forest mlp boost som auto; do
    timed out broodfit -a "$kind" -o small.model 200.csv
    timed out broodfit -a "$kind" -o "$kind.model" 20000.csv
    timed out broodrun "$kind.model" 200.csv
    timed out broodrun "$kind.model" million.csv
    timed out brood2c "$kind.model"
    timed out broodplot "$kind.model"
done
timed out broodplot replicant.model million.csv

timed out encback -N3000 -M300 -g1 -o large.model
encback -N3000 -d | head -n 2 >row.csv
timed out broodrun large.model row.csv
timed out brood2c large.model
timed out broodplot large.model
timed out cntback -a rprop -e0 -g100 -l short.trace
timed out cntback -a rprop -e0 -g1000000 -l long.trace
timed out broodplot short.trace
timed out broodplot long.trace
