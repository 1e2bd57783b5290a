#!/bin/sh
# Compare trainers over sizes and seeds: a table of success rate and expected time on standard
# output, and a plot. See brood-study(7).

refuse() {
    printf '%s\n' "$*" >&2
    exit 2
}

usage() {
    refuse "usage: study.sh [-r RUNS] [-t SECONDS] [-m LAUNCHER] [-o SVG]" \
        "[-a 'DRIVER [OPTIONS]']... 'PROBLEM [OPTIONS]' N..."
}

set -ef
newline='
'
runs=20 seconds=1 launcher='' picture=study.svg arms=''
while getopts r:t:m:o:a: letter; do
    case $letter in
    r) runs=$OPTARG ;;
    t) seconds=$OPTARG ;;
    m) launcher=$OPTARG ;;
    o) picture=$OPTARG ;;
    a)
        case ${OPTARG%% *} in
        seq | par | back) arms=$arms$OPTARG$newline ;;
        *) refuse "study.sh: -a $OPTARG: an arm starts with seq, par or back" ;;
        esac
        ;;
    *) usage ;;
    esac
done
shift $((OPTIND - 1))
[ $# -ge 2 ] || usage
[ "$runs" -ge 2 ] 2>/dev/null || refuse "study.sh: -r $runs: a rate needs at least 2 runs"
: "${arms:=seq -b0${newline}seq${newline}back$newline}"
subject=$1 problem=${1%% *}
options=${1#"$problem"}
shift
work=$(mktemp -d "$picture.XXXXXX") # beside the plot, where a launcher's rank 0 can reach it
trap 'rm -rf "$work"' EXIT
trap 'exit 3' INT TERM

row() {
    printf '%5s %-9s %6s %6s %7s %12s %12s %12s %s\n' "$@" | tee -a "$work/table"
}

# measure SIZE ARM: a row from the report of the arm's command.
# shellcheck disable=SC2046,SC2086 # the command and the figures are lists of words
measure() {
    driver=${2%% *}
    case $driver,$launcher in
    back,* | *,) program=$problem$driver ;;
    *) program="$launcher ${problem}par" ;;
    esac
    command=$program$options${2#"$driver"}
    rm -f "$work/report"
    $command -N "$1" -r "$runs" -t "$seconds" -j "$work/report" </dev/null 2>"$work/errors" ||
        { [ $? = 1 ] && [ -f "$work/report" ]; } || { cat "$work/errors" >&2 && exit 2; }
    row "$1" $(tr -d '%)' <"$work/report" | awk -v driver="$driver" '
        !/^#/ && ++line == 2 { print (driver == "back" ? "backprop" : $5) }
        /^# success rate:/ { print $6, $4, $8 }
        /^# expected time/ { print ($7 == "unknown" ? "inf" : $7), $(NF - 2), $NF }') \
        "\"$command\""
}

printf '# %s\n' "$subject: $runs runs of at most $seconds s each, for every size and command" \
    "expected: seconds to a solution; low and high: its 95% interval"
row size algorithm runs solved percent expected low high command
for size in "$@"; do
    while read -r arm; do
        [ -z "$arm" ] || measure "$size" "$arm"
    done <<END
$arms
END
done
TITLE="$subject: $runs runs of at most $seconds s" awk -f "$(dirname "$0")/study.awk" \
    "$work/table" >"$work/plot"
cat "$work/plot" >"$picture"
