#!/bin/sh
# Problems with a fitness, and runs whose ranks share the scoring.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

PATH=$PATH:$(cd "${BUILD:-build}" && pwd)/tests/bench/control

# replays MODEL: the actions that it lasts in a simulator of its own.
replays() {
    brood2c "$1" >model.c 2>/dev/null
    ${CC:-cc} -O1 -o replay "$ROOT/tests/cli/fitness/replay.c" model.c -lm
    ./replay
}

saved_network_balances_in_another_simulator() {
    polseq -o model >report
    same "$(column fitness report)" 100000
    same "$(replays model)" 100000
    exits 1 polseq -g3 -o early
    same "$(replays early)" "$(column fitness out)"
}

double_pole_takes_few_evaluations() {
    polseq -r 25 >report
    same "$(column solved report | sort -u)" 1
    holds "$(column evaluations report | awk '{ sum += $1 } END { print sum / NR }') <= 450"
}

biases_and_curves_are_found_too() {
    for task in hover arm ring; do
        tasksseq -T $task -g 1500 >/dev/null
    done
}

large_inputs_are_scaled() {
    for task in truck reactor; do
        tasksseq -T $task -r 10 -g 400 >report
        same "$(column solved report | sort -u)" 1
    done
    tasksseq -T truck -o whole >/dev/null
    exits 1 tasksseq -T truck -g 2 -k checkpoint
    tasksseq -T truck -g 400 -k checkpoint -o resumed >/dev/null
    cmp whole resumed
    # With tiny steps, every child is nearly the saved network, scaled and scaled back.
    exits 1 tasksseq -T reactor -g 1 -s 2 -o early -j first
    exits 1 tasksseq -T reactor -g 1 -v 0.0001 -w early -l trace
    holds "($(column fitness trace) / $(column fitness first) - 1) ^ 2 < 0.0001"
}

calls_are_counted() {
    exits 1 tasksseq -T arm -g 5 -l trace
    same "$(column evaluations out) $(column presentations out)" '61 732'
    same "$(column evaluations trace | xargs)" '13 25 37 49 61'
    same "$(column fitness trace | sort -g | tail -n 1)" "$(column fitness out)"
    exits 1 tasksseq -T arm -g 5 -a textbook -p 30
    same "$(column evaluations out)" 150
}

saved_start_is_evaluated_as_it_is() {
    tasksseq -T beam -o solution >first
    tasksseq -T beam -w solution -o again >second
    cmp solution again
    same "$(column evaluations second) $(column start second)" '1 saved'
    exits 1 tasksseq -T arm -g 60 -o partial -j first
    exits 1 tasksseq -T arm -g 0 -w partial
    same "$(column fitness out)" "$(column fitness first)"
    tasksseq -T arm -w partial >second
    holds "$(column fitness second) > $(column fitness first)"
}

options_that_need_patterns_are_refused() {
    refuses polseq polback
    refuses 'cannot take -b' polseq -b5
    refuses 'cannot take -x' polseq -x5
    refuses 'cannot take start=staircase' polseq -a auto:start=staircase
    refuses 'only -a textbook has crossover' polseq -c0.5
}

# A job listens by the time that its report begins, and this generation would take 200 seconds.
signal_loses_no_evaluation() {
    tasksseq -T arm -D 0.1 -p 2000 -k checkpoint -o model >stopped 2>err &
    await stopped
    sleep 0.4 # for a few calls
    kill $!
    ends $! 3
    contains model 'network 2 6 2'
    exits 1 tasksseq -T arm -D 0.1 -p 2000 -k checkpoint -t 0
    holds "$(column evaluations out) > 0 && $(column steps out) == 0"
}

# After the first, the job waits for the call to return.
second_interrupt_kills() {
    tasksseq -D 60 >report 2>err &
    job=$!
    await report
    (while kill -INT $job 2>/dev/null; do sleep 0.02; done) &
    ends $job 130
}

# agree PROBLEM RANKS OPTION...
agree() {
    problem=$1 count=$2
    shift 2
    "${problem}seq" "$@" -o seq.model -j seq.report -l seq.trace
    ranks "$count" "${problem}par" "$@" -o par.model -j par.report -l par.trace
    cmp seq.model par.model
    same_rows seq.report par.report
    same_rows seq.trace par.trace
}

ranks_share_calls_and_sweeps() {
    needs_mpi
    export ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" # Open MPI never frees much of its memory
    agree tasks 3 -T mountain
    agree tasks 2 -T truck
    agree tasks 5 -T beam -i2 -p8 -y3
    agree cmp 3 -N10 -x96 -b12 -f0.1
    contains par.report ' on 1 island'
}

run saved_network_balances_in_another_simulator double_pole_takes_few_evaluations \
    biases_and_curves_are_found_too large_inputs_are_scaled calls_are_counted \
    saved_start_is_evaluated_as_it_is second_interrupt_kills \
    options_that_need_patterns_are_refused signal_loses_no_evaluation ranks_share_calls_and_sweeps
