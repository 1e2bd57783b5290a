#!/bin/sh
# No way of naming, replacing or abandoning a file loses work, or keeps a signal waiting.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

inputs_are_spared_under_any_name() {
    cp "$ROOT/tests/checkpoints/table.csv" .
    ln table.csv alias
    refuses "overwrite the input" sh -c 'broodfit -o table.csv - <table.csv'
    refuses "overwrite the input" tabback -o alias table.csv
    refuses "same file" sh -c 'tabback -T - -o table.csv /dev/null <table.csv'
    refuses "same file" sh -c 'encback -o model >model'
    ln -s nowhere link
    refuses "same file" encback -o link -l ./nowhere
    refuses "same bytes" sh -c 'cat table.csv | tabback -o table.csv -'
    refuses "same bytes" sh -c 'cat table.csv | examseq -l table.csv -'
    tabback -g1 -o model table.csv >report
    refuses "also standard output" sh -c 'broodrun model table.csv >>alias'
    refuses "also standard output" sh -c 'broodrun model <table.csv >>table.csv'
    refuses "also standard output" sh -c 'tabback -w model table.csv >>model'
    cmp table.csv "$ROOT/tests/checkpoints/table.csv"
}

standard_output_is_shared_in_order() {
    refuses "only one of" broodfit -o - -j - "$ROOT/tests/checkpoints/table.csv"
    encback -r2 -o model >report
    encback -r2 -o /dev/stdout >both
    sed -n '/^brood model/,/^end /p' both | cmp - model
}

closed_output_is_not_the_trace() {
    refuses "standard output" sh -c 'encback -l trace >&-'
    encback -l trace -j report <&- >&- 2>&-
    same "$(column step trace | tail -n 1)" "$(column steps report)"
}

links_are_followed_and_kept() {
    mkdir folder
    ln -s ../target folder/link
    encback -o folder/link >report
    contains target "network 3 2 3"
    ln target twin
    encback -N4 -o folder/link >report
    contains twin "network 4 2 4"
    same "$(echo folder/* t*) $(readlink folder/link)" "folder/link target twin ../target"
}

# access FILE
access() {
    getfacl -n "$1" | sed 1d
}

permissions_are_those_that_the_shell_gives() {
    mkdir folder
    setfacl -d -m u:12345:r,o::- folder || skip "needs ACLs (Debian: apt-get install acl)"
    umask 022
    echo >folder/shell
    encback -o folder/model >report
    same "$(access folder/model)" "$(access folder/shell)"
    setfacl -b -m u:54321:rw folder/model
    chown 12345:12346 folder/model || chgrp "$(id -G | sed 's/.* //')" folder/model
    before=$(access folder/model)
    encback -o folder/model >report
    same "$(access folder/model)" "$before"
}

# A file that is a mount point cannot be renamed over. Where the copy fails too, the draft stays.
failed_rename_loses_nothing() {
    unshare --map-root-user --mount true || skip "needs unshare"
    mkdir disk
    touch real model
    unshare --map-root-user --mount sh -c 'mount --bind real model && encback -o model >report'
    contains real "network 3 2 3"
    same "$(echo model*)" model
    refuses "the finished work is in" unshare --map-root-user --mount sh -c 'mount -t tmpfs \
        -o size=4k none disk && touch disk/x && mount --bind disk/x model && encback -N99 -o model'
    contains model.* "network 99 7 99"
}

closed_pipe_spares_the_model() {
    cmpback -r 3000 -o whole >report
    cmpback -r 3000 -o model | head -n 1 >line
    cmp model whole
}

pipe_without_a_reader_can_be_left() {
    mkfifo pipe
    cntseq -o pipe -k checkpoint >report 2>err &
    await checkpoint
    kill $!
    ends $! 2
    contains err "waiting for a reader"
}

reader_that_does_not_read_costs_no_model() {
    mkfifo pipe
    exec 3<>pipe
    cmpback -r 1000000 -o model >pipe 2>err &
    head -n 20 <&3 >rows
    sleep 0.2 # for the pipe to fill
    kill $!
    wait $! || true
    contains model "network 6 2 1"
}

# The patterns are far too many to be printed before the signal comes.
killed_program_leaves_no_draft() {
    echo earlier >patterns
    cntseq -N30 -d -j patterns &
    until [ -n "$(find . -name 'patterns.*' -size +0)" ]; do sleep 0.01; done
    kill $!
    ends $! 143
    same "$(echo *) $(cat patterns)" "patterns earlier"
}

ignored_hangup_stays_ignored() {
    nohup cntback -N7 -e0 -t 0.7 -k checkpoint >report 2>err &
    await checkpoint
    kill -HUP $! || true
    ends $! 1
}

run inputs_are_spared_under_any_name closed_output_is_not_the_trace links_are_followed_and_kept \
    permissions_are_those_that_the_shell_gives failed_rename_loses_nothing \
    closed_pipe_spares_the_model pipe_without_a_reader_can_be_left \
    reader_that_does_not_read_costs_no_model killed_program_leaves_no_draft \
    ignored_hangup_stays_ignored standard_output_is_shared_in_order
