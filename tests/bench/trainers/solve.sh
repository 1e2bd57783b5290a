#!/bin/sh
# Expected time to a solution: all time spent, over the runs solved. ONLY is a pattern of problems.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

# ours SUFFIX PROBLEM OPTION...: "solved seconds", over ever more seeds until that took a second.
ours() {
    : >report
    for runs in 4 16 64 256; do
        run "$@" -s "$runs" -r "$runs" >>report
        grep -v '^#' report | awk 'NR == 1 || $1 != "problem"' | totals solved seconds >sums
        read -r _ solved seconds <sums
        awk "BEGIN { exit !($seconds < 0.4) }" || break
    done
    echo "$solved $seconds"
}

# theirs PROBLEM SETTING: "solved seconds method", had the peer known its best restart length.
theirs() {
    method=${2#*-a }
    # shellcheck disable=SC2086
    run peer "$1" -s 1000000 $2 | totals solved seconds best_seconds |
        awk -v method="${method%% *}" '{ print $2, $2 ? $2 * $4 : $3, method }'
}

# winners PEER: lines of "problem|setting"
winners() {
    sed -n "s/^$1 | \(.*\) | /\1|/p" "$HERE/winners.txt" | grep -E "^[^|]*(${ONLY:-.})" || :
}

# table NAME...: from lines of "problem|solved seconds method|solved seconds|...", one for each name.
table() {
    awk -F'|' -v names="$*" '
        function expected(field) { split(field, part, " "); return part[1] ? 1000 * part[2] / part[1] : 0 }
        function shown(ms) { return ms ? sprintf(ms < 100 ? "%.3g" : "%.0f", ms) : "none" }
        BEGIN {
            count = split(names, name, " ")
            printf "%-13s %-13s %6s %8s", "problem", "peer", "solved", "peer_ms"
            for (i = 1; i <= count; i++) printf " %8s", name[i] "_ms"
            printf " %8s\n", "ratio"
        }
        {
            peer = expected($2); spent = 1000 * part[2]; best = 0
            gsub(/ /, "", $1)
            printf "%-13s %-13s %6d %8s", $1, part[3], part[1], shown(peer)
            for (i = 3; i <= NF; i++) {
                ms = expected($i)
                if (ms && (!best || ms < best)) best = ms
                printf " %8s", shown(ms)
            }
            ratio = best ? (peer ? peer : spent) / best : 0
            printf " %8s\n", (peer || !best ? "" : ">") sprintf("%.1f", ratio)
            fflush()
            if (!peer) next
            if (!rows++ || ratio < least) least = ratio
            if (ratio) logs += log(ratio)
        }
        END {
            if (rows)
                printf "# Over the %d that the peer solved: geometric mean %.1f, least %.1f\n",
                    rows, least ? exp(logs / rows) : 0, least
        }'
}

heading "$(encback --version)" 'The better of back and seq at their defaults, beside FANN at its best.'
winners fann | while IFS='|' read -r problem setting; do
    echo "$problem|$(theirs "$problem" "$setting")|$(ours back "$problem" -t2)|$(ours seq "$problem" -t2)"
done | table back seq

heading 'The pure genetic algorithm (-b0), beside the best of GAlib and pagmo.'
winners evolution | while IFS='|' read -r problem setting; do
    echo "$problem|$(theirs "$problem" "$setting")|$(ours seq "$problem" -b0 -t2)"
done | table pure

heading 'Error estimation, the default, beside judging by all patterns (-x0).'
echo 'cmp -N8' | grep -E "${ONLY:-.}" | while read -r problem; do
    echo "$problem|$(ours seq "$problem" -x0 -t5) -x0|$(ours seq "$problem" -t5)"
done | table seq
