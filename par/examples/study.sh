#!/bin/sh
# Compare the genetic algorithm, the combined one and backpropagation over sizes and seeds: a table
# of success rate and expected time on standard output, and a plot. See brood-cluster(7).

usage() {
    echo "usage: study.sh [-r RUNS] [-t SECONDS] [-m LAUNCHER] [-o SVG] 'PROBLEM [OPTIONS]' N..." >&2
    exit 2
}

set -ef
runs=20 seconds=1 launcher='' picture=study.svg
while getopts r:t:m:o: letter; do
    case $letter in
    r) runs=$OPTARG ;;
    t) seconds=$OPTARG ;;
    m) launcher=$OPTARG ;;
    o) picture=$OPTARG ;;
    *) usage ;;
    esac
done
shift $((OPTIND - 1))
[ $# -ge 2 ] || usage
[ "$runs" -ge 2 ] || { echo "study.sh: -r $runs: a rate needs at least 2 runs" >&2 && exit 2; }
subject=$1 problem=${1%% *}
options=${1#"$problem"}
shift
evolver=${problem}seq
[ -z "$launcher" ] || evolver="$launcher ${problem}par"
work=$(mktemp -d "$picture.XXXXXX") # beside the plot, where a launcher's rank 0 can reach it
trap 'rm -rf "$work"' EXIT
trap 'exit 3' INT TERM

row() {
    printf '%5s %-9s %6s %6s %7s %12s %12s %12s\n' "$@" | tee -a "$work/table"
}

# measure SIZE ALGORITHM COMMAND...: a row from the closing comments of the command's report.
# shellcheck disable=SC2046,SC2086 # the options and the figures are lists of words
measure() {
    size=$1 algorithm=$2
    shift 2
    rm -f "$work/report"
    "$@" $options -N "$size" -r "$runs" -t "$seconds" -j "$work/report" 2>"$work/errors" ||
        { [ $? = 1 ] && [ -f "$work/report" ]; } || { cat "$work/errors" >&2 && exit 2; }
    row "$size" "$algorithm" "$runs" $(tr -d '%)' <"$work/report" | awk '
        /^# success rate:/ { print $4, $8 }
        /^# expected time/ { print ($7 == "unknown" ? "inf" : $7), $(NF - 2), $NF }')
}

echo "# $subject: $runs runs of at most $seconds s each, for every size and algorithm"
echo "# expected: seconds to a solution; low and high: its 95% interval"
row size algorithm runs solved percent expected low high
# shellcheck disable=SC2086
for n in "$@"; do
    measure "$n" genetic $evolver -b0
    measure "$n" combined $evolver
    measure "$n" backprop "${problem}back"
done
TITLE="$subject: $runs runs of at most $seconds s" awk -f "$(dirname "$0")/study.awk" \
    "$work/table" >"$work/plot"
cat "$work/plot" >"$picture"
