#!/bin/sh
# Checkpoints and signals, on one process.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

larger_budget_resumes_to_the_same_bytes() {
    for command in "cntseq -N6 -M3" "cntseq -N5 -b0" "cmpseq -N7 -Q1 -M1" "cntback -N6 -M3" \
        "cmpback -N7 -Q1 -M1" "encback -N16 -a sgd -z1" "cntback -N6 -M3 -a rprop -u5"; do
        rm -f checkpoint
        exits 1 sh -c "$command -e0 -r2 -g 45 -o unbroken -j rows -l steps"
        for steps in 0 1 14 14 45; do
            exits 1 sh -c "$command -e0 -r2 -g $steps -o resumed -l trace -k checkpoint"
        done
        cmp unbroken resumed
        same_rows rows out
        same "$(untimed steps | sort)" "$(untimed trace | sort)"
    done
}

finished_rows_are_printed_again() {
    cntseq -N4 -r5 -k checkpoint -o first >rows
    cntseq -N4 -r5 -k checkpoint -o second -t 100 >again
    same "$(tail -n +2 rows)" "$(tail -n +2 again)"
    cmp first second
}

time_goes_on() {
    : >checkpoint
    exits 1 cntback -e0 -t 0.2 -k checkpoint
    mv out first
    exits 1 cntback -e0 -t 0.1 -k checkpoint
    same_rows first out
    holds "$(column seconds out) >= 0.2"
}

signals_stop_and_save() {
    for signal in TERM INT USR1; do
        rm -f checkpoint model
        cntseq -N7 -e0 -t 100 -k checkpoint -o model -l trace >stopped 2>err &
        await checkpoint
        kill -$signal $!
        ends $! 3
        contains model "network 7 7 3"
        contains err "stopped by a signal"
    done
    steps=$(($(stood_at stopped) + 70)) # past the two stretches that an island may be ahead
    exits 1 cntseq -N7 -e0 -g $steps -o unbroken -j rows -l steps
    exits 1 cntseq -N7 -e0 -g $steps -k checkpoint -o model -l trace
    cmp model unbroken
    same_rows rows out
    same_rows steps trace
}

trace_is_cut_back_to_the_checkpoint() {
    exits 1 encback -e0 -g 10 -k checkpoint -l trace
    printf 'half a ro' >>trace
    exits 1 encback -e0 -g 20 -k checkpoint -l trace
    same "$(column step trace)" "$(seq 20)"
    exits 1 encback -e0 -g 30 -k checkpoint -l other
    same "$(column step other)" "$(seq 21 30)"
    contains err "starts anew"
}

other_jobs_are_refused() {
    printf 'x,y\n1,a\n2,a\n3,b\n4,b\n' >table
    tabback table -g5 -k checkpoint >rows
    cp checkpoint copy
    refuses "other options" tabback table -k checkpoint -s2
    refuses "other options" tabback table -k checkpoint -r2
    refuses "other options" tabseq table -k checkpoint
    refuses "other options" cntback -k checkpoint
    sed s/^4/5/ table >changed
    refuses "other data" tabback changed -k checkpoint
    cmp checkpoint copy
    tabback - -g5 -k checkpoint <table >again
    same_rows rows again
}

damaged_checkpoints_are_refused() {
    exits 1 encseq -e0 -g2 -k checkpoint
    head -c 300 checkpoint >short
    sed 's/^budget 2/budget 3/' checkpoint >altered
    sed '1s/1/99/' checkpoint >newer
    refuses "cut short" encseq -e0 -k short
    refuses "checksum" encseq -e0 -k altered
    refuses "newer" encseq -e0 -k newer
    refuses "regular file" encseq -k /dev/null
}

failed_write_spares_the_last_checkpoint() {
    exits 1 encseq -N20 -e0 -g2 -k checkpoint
    cp checkpoint copy
    refuses "File too large" sh -c 'ulimit -f 8 && exec encseq -N20 -e0 -g4 -k checkpoint'
    cmp checkpoint copy
    same "$(echo checkpoint*)" checkpoint
}

# Each holds its options, and 10 steps of work.
stored_checkpoints_resume() {
    for file in "$ROOT"/tests/checkpoints/*; do
        cp "$file" checkpoint
        command=$(sed -n -E 's/^options "cnt (genetic|combined) (.*)"/cntseq \2/p
            s/^options "cnt [a-z]* (.*)"/cntback \1/p' checkpoint)
        $command -g 12 -k checkpoint -l trace >rows || same $? 1
        case $command in
        *"-e 0 "*) same "$(column step trace)" "$(seq 11 12)" ;;
        *) same "$(column seed rows)" "$(seq 3)" ;;
        esac
    done
}

run larger_budget_resumes_to_the_same_bytes finished_rows_are_printed_again time_goes_on \
    signals_stop_and_save trace_is_cut_back_to_the_checkpoint other_jobs_are_refused \
    damaged_checkpoints_are_refused failed_write_spares_the_last_checkpoint \
    stored_checkpoints_resume
