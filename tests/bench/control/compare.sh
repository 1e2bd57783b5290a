#!/bin/sh
# The expected cost of a solution: that of all runs, over those that solved. RUNS sets how many.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/../trainers/common.sh"
RUNS=${RUNS:-20}

# expected: solved runs, evaluations and milliseconds. No solution counts as half of one.
expected() {
    totals solved evaluations seconds |
        awk '{ k = $2 ? $2 : 0.5; printf "%d %.0f %.2f\n", $2, $3 / k, 1000 * $4 / k }'
}

peer_settings() {
    for range in 1 2 4; do
        echo "-a cmaes -p 16 -w $range"
    done
    echo '-a cmaes -p 10 -w 2'
    echo '-a de -p 20 -w 3'
    echo '-a ga -p 20 -w 5'
}

# peer TASK RUNS: each setting on standard input with its figures, the fastest first.
peer() {
    while read -r setting; do
        # shellcheck disable=SC2086
        echo "$(run pagmo "tasks -T$1" -r "$2" -u 8000 -g 16000 $setting | expected) $setting"
    done >tried
    sort -g -k3,3 tried
}

heading 'The double pole, on 50 seeds' 'solved evaluations ms'
run seq 'pol -N2' -r 50 | expected

heading "Control tasks, on $RUNS seeds. pagmo has the faster of its two best settings in a trial."
for task in cartpole swingup mountain acrobot pendulum hover beam arm ring truck reactor parity; do
    peer_settings | peer "$task" $((RUNS / 10 + 1)) | head -n 2 | cut -d' ' -f4- >finalists
    echo "$task $(run seq "tasks -T$task" -r "$RUNS" | expected) $(peer "$task" "$RUNS" <finalists | head -n 1)"
done | awk 'BEGIN {
        format = "%-9s %6s %6s %8s | %6s %6s %8s | %6s %6s  %s\n"
        printf format, "task", "solved", "calls", "ms", "solved", "calls", "ms", "calls", "time", "pagmo"
    }
    {
        setting = $9; for (i = 10; i <= NF; i++) setting = setting " " $i
        printf format, $1, $2, $3, $4, $5, $6, $7, sprintf("%.1f", $6 / $3), sprintf("%.1f", $7 / $4), setting
        calls += log($6 / $3); time += log($7 / $4)
    }
    END { printf "# geometric mean: %.1f in calls, %.1f in time\n", exp(calls / NR), exp(time / NR) }'
