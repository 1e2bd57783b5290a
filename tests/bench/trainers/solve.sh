#!/bin/sh
# Expected time to a solution: all time spent, over the runs solved. ONLY is a pattern of problems.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

# ours SUFFIX PROBLEM OPTION...: "solved seconds", over ever more seeds until that took a while.
ours() {
    : >report
    for runs in 4 16 64 256 1024; do
        run "$@" -s "$runs" -r "$runs" >>report
        grep -v '^#' report | awk 'NR == 1 || $1 != "problem"' | totals solved seconds >sums
        read -r _ solved seconds <sums
        awk "BEGIN { exit !($seconds < 0.1) }" || break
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
        function shown(x) { return x ? sprintf(x < 100 ? "%.3g" : "%.0f", x) : "none" }
        BEGIN {
            count = split(names, name, " ")
            printf "%-22s %-13s %6s %8s", "problem", "peer", "solved", "peer_ms"
            for (i = 1; i <= count; i++) printf " %14s %7s", name[i] "_ms", "ratio"
            print ""
        }
        {
            peer = expected($2)
            rows += peer > 0
            sub(/logic -F/, "", $1)
            gsub(/ /, "", $1)
            printf "%-22s %-13s %6d %8s", $1, part[3], part[1], shown(peer)
            for (i = 1; i <= count; i++) {
                ms = expected($(i + 2))
                ratio = ms ? peer / ms : 0
                printf " %14s %7s", shown(ms), ratio ? shown(ratio) : "-"
                if (peer && (rows == 1 || ratio < least[i])) least[i] = ratio
                if (ratio) logs[i] += log(ratio)
            }
            print ""
            fflush()
        }
        END {
            for (i = 1; rows && i <= count; i++)
                printf "# %s, over the %d that the peer solved: geometric mean %.1f, least %.1f\n",
                    name[i], rows, least[i] ? exp(logs[i] / rows) : 0, least[i]
        }'
}

# beside_fann SET: back and seq, at their defaults and without the staircase.
beside_fann() {
    winners "$1" | while IFS='|' read -r problem setting; do
        printf '%s|%s' "$problem" "$(theirs "$problem" "$setting")"
        for driver in back seq; do
            printf '|%s' "$(ours $driver "$problem" -t2)" \
                "$(ours $driver "$problem" -t2 -a auto:start=random)"
        done
        echo
    done | table back back_random seq seq_random
}

heading "$(encback --version)" 'Beside FANN at its best; _random is with start=random.' \
    'The three problems.'
beside_fann fann
heading 'The families of Boolean targets on which the defaults were chosen.'
beside_fann fann-families
heading 'Other families and sizes.'
beside_fann fann-unseen

heading 'The pure genetic algorithm (-b0), beside the best of GAlib and pagmo.'
winners evolution | while IFS='|' read -r problem setting; do
    echo "$problem|$(theirs "$problem" "$setting")|$(ours seq "$problem" -b0 -t2)"
done | table pure

heading 'Error estimation, the default, beside judging by all patterns (-x0).'
echo 'cmp -N8' | grep -E "${ONLY:-.}" | while read -r problem; do
    echo "$problem|$(ours seq "$problem" -x0 -t5) -x0|$(ours seq "$problem" -t5)"
done | table seq
