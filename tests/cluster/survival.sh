#!/bin/sh
# Jobs that are killed, that lose a rank, or that run out of disk.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh
isolate "$0"
ip link set lo up

JOB='-N9 -M5 -i12 -b24 -y8 -e0 -r2'

children() {
    ps -o pid= --ppid "$1"
}

furthest_step() {
    awk '$1 == "run" && $3 > most { most = $3 } END { print most + 0 }' checkpoint
}

# shellcheck disable=SC2086
finishes_as_if_unbroken() {
    steps=$(($(furthest_step) + 20)) # past the two intervals of -y that an island may be ahead
    exits 1 cntseq $JOB -g $steps -o unbroken -j rows -l steps
    exits 1 ranks 2 cntpar $JOB -g $steps -o model -l trace -k checkpoint
    cmp model unbroken
    same_rows rows out
    same "$(untimed trace | sort | cksum)" "$(untimed steps | sort | cksum)"
}

await_other_checkpoint() {
    for _ in $(seq 1200); do
        cmp -s checkpoint earlier || return 0
        sleep 0.05
    done
    die "no checkpoint came"
}

# Rank count 0 is seq. Every other job saves some work first, however busy the machine is.
# shellcheck disable=SC2046,SC2086
fifty_kills_change_nothing() {
    needs_mpi
    awk 'BEGIN { srand(1); for (i = 0; i < 50; i++) print i * 3 % 5, i % 2, 0.5 * rand() }' >plan
    : >checkpoint
    while read -r count saves seconds <&3; do
        cp checkpoint earlier
        if [ "$count" = 0 ]; then
            cntseq $JOB -t 1000 -k checkpoint -l trace -j report &
        else
            start_ranks "$count" cntpar $JOB -t 1000 -k checkpoint -l trace -j report
        fi
        [ "$saves" = 0 ] || await_other_checkpoint
        sleep "$seconds"
        kill -STOP $! # so that it starts no more ranks
        kill -KILL $(children $!) $!
        ends $! 137
        furthest_step >>progress
    done 3<plan
    sort -c -n progress
    holds "$(furthest_step) > 0"
    finishes_as_if_unbroken
}

# shellcheck disable=SC2086
killed_rank_ends_the_job() {
    needs_mpi
    for victim in 1 3; do
        start_ranks 3 cntpar $JOB -t 1000 -k checkpoint -l trace -j report
        sleep 1
        await checkpoint
        kill -KILL "$(children $! | awk "NR == $victim { print \$1 }")"
        ends $! 137
    done
    finishes_as_if_unbroken
}

# shellcheck disable=SC2086
sigterm_to_mpirun_saves_in_time() {
    needs_mpi
    start_ranks 3 cntpar $JOB -t 1000 -k checkpoint -l trace -j report -o model
    await checkpoint
    kill -TERM $!
    wait $! && die "mpirun ended with 0"
    contains model "network 9 5 4"
    same "$(stood_at report | sort -n | tail -n 1)" "$(furthest_step)"
    finishes_as_if_unbroken
}

# shellcheck disable=SC2086
full_disk_spares_the_last_checkpoint() {
    needs_mpi
    mkdir disk
    mount -t tmpfs -o size=16m none disk
    trap 'umount disk' EXIT
    exits 1 cntseq $JOB -g 5 -k disk/checkpoint -l trace
    cat /dev/zero >disk/filler || true
    refuses "checkpoint: No space left" ranks 3 cntpar $JOB -t 1000 -k disk/checkpoint -l trace
    same "$(echo disk/*)" "disk/checkpoint disk/filler"
    cp disk/checkpoint .
    finishes_as_if_unbroken
}

run fifty_kills_change_nothing killed_rank_ends_the_job sigterm_to_mpirun_saves_in_time \
    full_disk_spares_the_last_checkpoint
