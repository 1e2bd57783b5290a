#!/bin/sh
# The trainers solve what they should, and what they save is what they claim.
. tests/check.sh

# solves RUNS COMMAND...: every run, with nothing wrong.
solves() {
    runs=$1
    shift
    exits 0 "$@" -r "$runs"
    same "$* $(column solved out | grep -c 1) $(column wrong out | sort -u)" "$* $runs 0"
}

defaults_solve_small_and_hard_problems() {
    for kind in seq back; do
        for problem in enc cnt cmp; do
            solves 20 "$problem$kind"
        done
        solves 5 "enc$kind" -N64
        solves 5 "enc$kind" -N12 -M2
        solves 5 "cnt$kind" -N7
        solves 5 "cnt$kind" -N8 -O1
        solves 2 "cmp$kind" -N8
        solves 5 "cmp$kind" -N5 -Q1
        solves 2 "cnt$kind" -e0.01
    done
}

pure_evolution_solves_the_defaults() {
    for problem in enc cnt cmp; do
        solves 20 "${problem}seq" -b0
        same "$(column algorithm out | sort -u)" genetic
    done
    solves 3 cmpseq -b0 -p 75 -i 2 -x 20
}

each_rule_trains_one_network() {
    for rule in sgd rprop adam; do
        for batch in 0 1 3; do
            [ "$rule" != rprop ] || [ "$batch" = 0 ] || continue
            solves 5 encback -N8 -a "$rule" -z "$batch"
            same "$(column restarts out | sort -u)" 0
        done
        exits 1 cmpback -N6 -a "$rule" -e0 -g7
        same "$(column steps out) $(column presentations out)" "7 $((7 * 4096))"
    done
    exits 1 cmpback -N1 -Q1 -a rprop -u 10 -g 500
    holds "$(column restarts out) > 3"
}

# The number of patterns that plain logistic neurons, in awk, get outside the tolerance.
wrong_in_awk() {
    awk -F '[ ,]' '
        function unit(weights, row, values, count, i, sum) {
            sum = weights[row, 0]
            for (i = 1; i <= count; i++) sum += weights[row, i] * values[i]
            return sum < -50 ? 0 : 1 / (1 + exp(-sum))
        }
        $1 == "network" { n = $2; m = $3; o = $4 }
        $1 == "hidden" { j++; for (i = 2; i <= NF; i++) first[j, i - 2] = $i }
        $1 == "output" { k++; for (i = 2; i <= NF; i++) second[k, i - 2] = $i }
        FNR < NR && FNR > 1 {
            for (i = 1; i <= n; i++) x[i] = $i
            for (j = 1; j <= m; j++) h[j] = unit(first, j, x, n)
            missed = 0
            for (k = 1; k <= o; k++) missed += (unit(second, k, h, m) - $(n + k)) ^ 2 >= 0.16
            wrong += missed > 0
        }
        END { print wrong }' "$1" "$2"
}

saved_networks_are_plain_logistic_neurons() {
    for command in 'encback -N9' 'cntseq -N6' 'cmpback -N6' 'cmpseq -N5 -Q1' 'cntseq -N4 -b0'; do
        $command -d >patterns.csv
        $command -o solved.model >/dev/null
        same "$(wrong_in_awk solved.model patterns.csv)" 0
        # shellcheck disable=SC2086 # the command is several words
        exits 1 $command -g0 -o rough.model
        holds "$(column wrong out) > 0"
        same "$(wrong_in_awk rough.model patterns.csv)" "$(column wrong out)"
    done
}

# by_hand MODEL PATTERNS EPOCHS RATE MOMENTUM: the weights after so many textbook epochs.
by_hand() {
    awk -F '[ ,]' -v epochs="$3" -v rate="$4" -v momentum="$5" '
        function logistic(z) { return 1 / (1 + exp(-z)) }
        function add_gradient(p,    i, j, k, z, h, y, delta, blame) {
            h[0] = 1
            for (j = 1; j <= m; j++) {
                for (z = i = 0; i <= n; i++) z += w[j, i] * x[p, i]
                h[j] = logistic(z)
            }
            for (k = 1; k <= o; k++) {
                for (z = j = 0; j <= m; j++) z += w[m + k, j] * h[j]
                y = logistic(z)
                delta = (y - x[p, n + k]) * y * (1 - y)
                for (j = 0; j <= m; j++) {
                    g[m + k, j] += delta * h[j]
                    blame[j] += delta * w[m + k, j]
                }
            }
            for (j = 1; j <= m; j++)
                for (i = 0; i <= n; i++) g[j, i] += blame[j] * h[j] * (1 - h[j]) * x[p, i]
        }
        $1 == "network" { n = $2; m = $3; o = $4 }
        $1 == "hidden" || $1 == "output" { u++; for (i = 2; i <= NF; i++) w[u, i - 2] = $i }
        FNR < NR && FNR > 1 { x[++count, 0] = 1; for (i = 1; i <= NF; i++) x[count, i] = $i }
        END {
            while (epochs--) {
                for (p = 1; p <= count; p++) add_gradient(p)
                for (at in w) {
                    v[at] = momentum * v[at] - rate * g[at] / count
                    w[at] += v[at]
                    g[at] = 0
                }
            }
            for (j = 1; j <= m + o; j++) for (i = 0; i <= (j <= m ? n : m); i++) print w[j, i]
        }' OFMT=%.9f "$1" "$2"
}

weights_of() {
    awk '$1 == "hidden" || $1 == "output" { for (i = 2; i <= NF; i++) print $i }' "$1"
}

textbook_epochs_agree_with_a_hand_calculation() {
    # With one pattern, online learning is the same as a batch.
    for command in 'cntback -N3' 'encback -N4' 'cmpback -N2 -z 100' 'encback -N1 -M3 -z1'; do
        $command -d >patterns.csv
        # shellcheck disable=SC2086 # the command is several words
        exits 1 $command -a textbook -e 0.01 -g0 -o first.model
        weights_of first.model | awk '$1 ^ 2 > 0.25 || !$1 { exit 1 }'
        for epochs in 1 3; do
            # shellcheck disable=SC2086
            exits 1 $command -a textbook -e 0.01 -n 7 -m 0.6 -g $epochs -w first.model -o last.model
            by_hand first.model patterns.csv $epochs 7 0.6 >expected
            weights_of last.model | paste - expected |
                awk 'NF != 2 || ($1 - $2) ^ 2 > 1e-10 { exit 1 }' || die "$command, $epochs epochs"
        done
    done
}

starts_and_losses_can_be_chosen() {
    for name in auto adam textbook; do
        for loss in squared entropy margin; do
            solves 2 encback -N4 -a "$name:loss=$loss"
            solves 2 cmpback -N2 -z1 -a "$name:loss=$loss:start=staircase" -u 200
            same "$(column start out | uniq)" staircase
        done
    done
    solves 3 cntback -N6 -o six.model
    same "$(column start out | uniq)" staircase
    solves 1 cntback -N6 -w six.model
    same "$(column start out) $(column steps out)" "saved 0"
    solves 10 cntback -N6 -a auto:start=random
    same "$(column start out | uniq)" random
    grep -q -e '-a auto:start=random:loss=auto' out
    refuses 'unknown algorithm' cntback -a newton
    refuses 'loss takes' cntback -a sgd:loss=hinge
    refuses 'not one-hot' encback -a auto:start=staircase
}

# These are bounds on work, not on time: each is several times what the seeds take.
auto_escapes_from_local_minima() {
    solves 10 cntback -N7 -O1 -a auto:start=random -g 3000
    solves 5 cmpback -N6 -Q1 -g 15000
    solves 5 cmpseq -N7 -Q1
    holds "$(column presentations out | awk '{ sum += $1 } END { print sum }') < 3e7"
}

a_sample_spares_presentations() {
    exits 0 cmpseq -N7 -r3
    sampled=$(column presentations out | awk '{ sum += $1 } END { print sum }')
    exits 0 cmpseq -N7 -r3 -x0
    holds "$(column presentations out | awk '{ sum += $1 } END { print sum }') > 5 * $sampled"
}

split_digits() {
    awk 'NR == 1 || NR % 5' "$ROOT/problems/data/digits.csv" >train.csv
    awk 'NR == 1 || NR % 5 == 0' "$ROOT/problems/data/digits.csv" >test.csv
}

digits_are_learned_and_broodrun_agrees() {
    split_digits
    for command in tabback 'tabback -K relu' 'tabseq -i2 -g24'; do
        $command train.csv -T test.csv -o digits.model >report
        holds "$(column test report) >= 96"
        same "$(broodrun -I digit digits.model test.csv |
            awk -F, 'NR > 1 { right += $1 == $2 } END { printf "%.2f", 100 * right / (NR - 1) }')" \
            "$(column test report)"
    done
}

a_curve_is_fitted_beyond_the_tolerance() {
    awk 'BEGIN { print "x,y"; for (i = 0; i < 300; i++) print i / 30 "," sin(i / 30) }' >sine.csv
    for kind in back seq; do
        holds "$("tab$kind" sine.csv -T sine.csv | column test) < 0.1"
    done
}

a_regression_is_scored_as_broodrun_prints_it() {
    awk 'BEGIN { print "x,y"; for (i = 0; i < 99; i++) print i "," 500 * sin(i / 9) }' >wave.csv
    tabback wave.csv -g20 -e 100 -o wave.model >report
    broodrun -I y wave.model wave.csv | awk -F, 'NR > 1 { squares += ($1 - $2) ^ 2
        wrong += ($1 - $2) ^ 2 >= 100 ^ 2 } END { print squares / (NR - 1), wrong }' >sums
    read -r error wrong <sums
    holds "($error / $(column error report) - 1) ^ 2 < 1e-8 && $wrong > 0"
    same "$(column wrong report)" "$wrong"
}

a_network_is_trained_on_in_place() {
    exits 1 cntback -N6 -g2 -o net.model
    refuses 'needs the network of -w' cntback -N6 -w net.model -o net.model -k state
    refuses 'names the same file' cntback -N6 -w net.model -l net.model
    exits 0 cntback -N6 -w net.model -o net.model
    exits 0 cntback -N6 -w net.model -g0
}

work_shows_when_time_ends_before_the_last_island() {
    exits 1 encseq -N8 -b1 -e0 -y 20000 -i 16 -t 0.3 -l trace
    holds "$(column steps out) > 0"
    same "$(column step trace | tail -n 1)" "$(column steps out)"
}

impossible_populations_are_refused() {
    refuses 'each island needs two' encseq -p 9 -i 5
    refuses 'memory' encseq -N8192 -p 1000000 -i 1
    refuses 'memory' encseq -N8192 -p 1000000 -i 60000
}

run defaults_solve_small_and_hard_problems pure_evolution_solves_the_defaults \
    textbook_epochs_agree_with_a_hand_calculation starts_and_losses_can_be_chosen \
    auto_escapes_from_local_minima each_rule_trains_one_network \
    saved_networks_are_plain_logistic_neurons \
    a_sample_spares_presentations digits_are_learned_and_broodrun_agrees \
    a_curve_is_fitted_beyond_the_tolerance impossible_populations_are_refused \
    a_regression_is_scored_as_broodrun_prints_it a_network_is_trained_on_in_place \
    work_shows_when_time_ends_before_the_last_island
