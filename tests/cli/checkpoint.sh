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
    for program in cntback cntseq; do
        : >checkpoint
        exits 1 $program -e0 -t 0.2 -k checkpoint
        mv out first
        exits 1 $program -e0 -t 0.1 -k checkpoint
        same "$(grep -v '^#' out)" "$(grep -v '^#' first)"
        exits 1 $program -e0 -t 0.3 -k checkpoint
        holds "$(column seconds out) >= 0.3"
    done
}

signals_stop_and_save() {
    hangup=HUP
    ! sh -c 'kill -HUP $$' || hangup= # ignored, as under nohup
    for signal in TERM INT USR1 XCPU $hangup; do
        rm -f checkpoint model
        cntseq -N7 -b24 -y32 -e0 -t 100 -k checkpoint -o model -l trace >stopped 2>err &
        await checkpoint
        kill -"$signal" $!
        ends $! 3
        contains model "network 7 7 3"
        contains err "stopped by a signal"
    done
    steps=$(($(stood_at stopped) + 70)) # past the two migration intervals that an island may be ahead
    exits 1 cntseq -N7 -b24 -y32 -e0 -g $steps -o unbroken -j rows -l steps
    exits 1 cntseq -N7 -b24 -y32 -e0 -g $steps -k checkpoint -o model -l trace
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
    sed '1s/2/99/' checkpoint >newer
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

second_job_on_a_checkpoint_is_refused() {
    cntback -N7 -e0 -t 100 -k checkpoint >first 2>&1 &
    await checkpoint
    refuses "another job" cntback -N7 -e0 -t 100 -k checkpoint
    kill $!
    ends $! 3
    exits 1 cntback -N7 -e0 -g0 -k checkpoint
}

# Beside each sample are its command, and the figures and weights that its own release gave.
stored_checkpoints_open_whole() {
    cp "$ROOT"/tests/checkpoints/*.csv .
    for file in "$ROOT"/tests/checkpoints/*.checkpoint; do
        echo "$file"
        expected=${file%.*}.expected
        command=$(head -n 1 "$expected")
        cp "$file" checkpoint
        unsure=$(sed -n 's/^run open .*/5d/p' checkpoint) # taking up a network presents patterns
        for _ in as_it_was written_again; do
            $command -k checkpoint -o model >rows || same $? 1
            { echo "$command" && figures rows && weights model; } >found
            same "$(sed "$unsure" found)" "$(sed "$unsure" "$expected")"
        done
    done
}

stored_checkpoints_go_on() {
    cp "$ROOT"/tests/checkpoints/*.csv .
    for file in "$ROOT"/tests/checkpoints/*.checkpoint; do
        echo "$file"
        ! grep -q '^run closed' "$file" || continue
        command=$(head -n 1 "${file%.*}.expected")
        steps=${command##*-g}
        cp "$file" checkpoint
        cp "$file" unbroken
        $command -g $((steps + 3)) -k unbroken -o unbroken.model -l trace >rows || same $? 1
        same "$(column step trace)" "$(seq $((steps + 1)) $((steps + 3)))"
        for more in 1 3; do
            $command -g $((steps + more)) -k checkpoint -o model >again || same $? 1
        done
        cmp model unbroken.model
        same_rows rows again
    done
}

format_1_of_other_jobs_is_refused() {
    cp "$ROOT/tests/checkpoints/genetic-v1.checkpoint" checkpoint
    for other in "cntseq -N2 -M2 -O1 -e0 -p4 -i2" "cntseq -N2 -O1 -b0" "cntseq -N2 -M2 -e0 -b0 -p8" \
        "cntback -N2 -M2 -e0" "cntseq -N2 -e0 -b0 -r2" "cntseq -N2 -e0 -b0 -f0.5"; do
        refuses "other options" sh -c "$other -k checkpoint"
    done
    cp "$ROOT/tests/checkpoints/classes-v1.checkpoint" checkpoint
    sed '$d' "$ROOT/tests/checkpoints/table.csv" >shorter
    refuses "other data" tabback shorter -C grade -M3 -k checkpoint
    cmp checkpoint "$ROOT/tests/checkpoints/classes-v1.checkpoint"
}

run larger_budget_resumes_to_the_same_bytes finished_rows_are_printed_again time_goes_on \
    signals_stop_and_save trace_is_cut_back_to_the_checkpoint other_jobs_are_refused \
    damaged_checkpoints_are_refused failed_write_spares_the_last_checkpoint \
    second_job_on_a_checkpoint_is_refused stored_checkpoints_open_whole stored_checkpoints_go_on \
    format_1_of_other_jobs_is_refused
