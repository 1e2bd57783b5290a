#!/bin/sh
# The options that all trainers share, the report and the trace.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

first_comment_repeats_the_run() {
    for program in cntseq cntback; do
        $program -N4 -r2 -o "it's mine" >first
        mv "it's mine" model
        contains first "# $program -N 4 -M 4 -O 2 -s 1 -r 2 -e 0.4 -u "
        eval "$(sed -n '1s/^# //p' first)" >second
        same "$(head -n 2 first)" "$(head -n 2 second)"
        same_rows first second
        cmp model "it's mine"
    done
}

runs_are_independent_and_aligned() {
    cmpseq -s 98 -r 300 >all
    cmpseq -s 250 >one
    same "$(column seed all | tr '\n' ' ')" "$(seq 98 397 | tr '\n' ' ')"
    same "$(untimed all | awk '$6 == 250')" "$(untimed one | tail -n 1)"
    same "$(awk '!/^#/ { print length }' all | sort -u | grep -c '')" 1
    contains all "success rate: 300 of 300 solved"
    mean=$(column seconds all | awk '{ sum += $1 } END { print sum / NR }')
    holds "($(awk '/expected time/ { print $7 }' all) - $mean) ^ 2 < 4e-12"
}

best_run_is_saved() {
    exits 1 cntback -N6 -M2 -g30 -r6 -o best
    seed=$(untimed out | tail -n +2 | sort -k12,12n -k11,11g | awk '{ print $6; exit }')
    contains out "saved: the network of seed $seed"
    exits 1 cntback -N6 -M2 -g30 -s "$seed" -o alone
    cmp best alone
}

budgets_end_runs() {
    for program in encseq encback; do
        exits 1 $program -e0 -g 37
        same "$(column steps out) $(column solved out) $(column wrong out)" "37 0 3"
        exits 1 $program -e0 -t 0.3
        holds "$(column seconds out) >= 0.3"
    done
}

unsolvable_problem_ends_and_suggests_more_units() {
    for program in cmpseq cmpback; do
        exits 1 $program -N1 -Q1 -o model
        contains err "-M 1"
        contains model "network 2 1 1"
    done
}

saved_network_is_a_start() {
    cntback -N5 -o model >report
    cntback -N5 -w - -g0 <model >again
    same "$(column wrong again)" 0
    cntseq -N5 -w model -g1 >again
    refuses "5-5-3" cntseq -N4 -w model
    refuses "No such file" cntseq -w nothing
    refuses "not a brood model" cntseq -w report
}

trace_has_a_row_a_step_and_changes_nothing() {
    for program in cntseq cntback; do
        exits 1 $program -e0 -g 25 -r2 -o plain
        exits 1 $program -e0 -g 25 -r2 -o traced -l trace
        cmp plain traced
        same "$(column step trace | tr '\n' ' ')" "$({ seq 25 && seq 25; } | tr '\n' ' ')"
        same "$(column seed trace | uniq | tr '\n' ' ')" "1 2 "
    done
}

outputs_can_be_moved() {
    same "$(encseq -j report)" ""
    same "$(column solved report)" 1
    encseq -o model >/dev/null
    encseq -o - -j report | cmp - model
    refuses "standard output" encseq -o -
}

bad_requests_spare_earlier_files() {
    echo precious | tee model report trace >copy
    for mistake in "-r 0" "-e nan" "-g 1e3" "-Z" "-w nothing" "-k no/folder" "-k copy" \
        "-N 8192 -M 4000 -p 1000000"; do
        # shellcheck disable=SC2086
        refuses "encseq: " encseq -o model -j report -l trace $mistake
        same "$(cat out)" ""
    done
    same "$(cat model report trace copy | uniq)" precious
    same "$(echo ./*)" "./copy ./err ./model ./out ./report ./trace"
}

failed_writes_are_errors() {
    for letter in o j l; do
        refuses "No space left" encseq -$letter /dev/full
    done
    refuses "No space left" sh -c 'encseq >/dev/full'
    refuses "No space left" sh -c 'encseq -d >/dev/full'
}

# Of 2^30 patterns, neither training nor the closing sweep can see all.
huge_problem_keeps_to_its_time() {
    for program in cntseq cntback; do
        exits 1 timeout 20 $program -N30 -e0 -t 0.1
        contains out "its error is an estimate"
        holds "$(column seconds out) >= 0.35"
    done
}

test_patterns_never_train() {
    cntback -N6 -O1 -d | sort >all
    cntback -N6 -O1 -d -f 0.25 | sort >trained
    same "$(comm -23 all trained | grep -c '') $(comm -13 all trained)" "16 "
    for program in cntseq cntback; do
        $program -N6 -M9 -O1 -a auto:start=random -f 0.25 -g 100000 -o model >report
        same "$(column wrong report) $(column start report)" "0 random"
        { grep i1 all && comm -23 all trained; } | broodrun -I o1 model >answers
        right=$(awk -F, 'NR > 1 && ($1 - $2) ^ 2 < 0.25 { n++ } END { print n + 0 }' answers)
        holds "$(column test report) == 100 * $right / 16"
    done
    refuses "leaves none" cntback -f 1
}

regression_is_no_failure() {
    tabback "$ROOT/tests/checkpoints/table.csv" -g 300 -r2 >report
    same "$(column solved report | xargs) $(grep -c 'success rate' report)" "- - 0"
    holds "$(column r2 report | sort | head -n 1) > 0.8"
    holds "$(column validation report | head -n 1) < 1.5"
}

run first_comment_repeats_the_run runs_are_independent_and_aligned best_run_is_saved \
    budgets_end_runs unsolvable_problem_ends_and_suggests_more_units saved_network_is_a_start \
    trace_has_a_row_a_step_and_changes_nothing outputs_can_be_moved \
    bad_requests_spare_earlier_files failed_writes_are_errors huge_problem_keeps_to_its_time \
    test_patterns_never_train regression_is_no_failure
