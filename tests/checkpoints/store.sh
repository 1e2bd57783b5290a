#!/bin/sh
# Add the samples that this folder lacks for the format that $BIN's programs write: a checkpoint,
# and the command, figures and weights that go with it. What is there already never changes.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh
set -e
cd "$scratch"
cp "$ROOT"/tests/checkpoints/*.csv .
encback -k probe >rows
version=$(sed -n '1s/.* //p' probe)

# store NAME COMMAND...: a run that has had its budget, or else one that was killed.
store() {
    sample=$ROOT/tests/checkpoints/$1-v$version
    shift
    [ ! -e "$sample.expected" ] || return 0
    rm -f checkpoint
    if [ -e "$sample.checkpoint" ]; then
        cp "$sample.checkpoint" checkpoint
    elif [ "$1" = killed ]; then
        shift
        "$@" -t 100 -k checkpoint >rows &
        await checkpoint
        kill -KILL $!
        wait
        set -- "$@" "-g$(awk '$1 == "run" { print $3 }' checkpoint)"
    else
        "$@" -k checkpoint >rows 2>&1 || [ $? = 1 ]
    fi
    cp checkpoint "$sample.checkpoint"
    "$@" -k checkpoint -o model >rows 2>err || [ $? = 1 ]
    { echo "$*" && figures rows && weights model; } >"$sample.expected"
}

store combined cntseq -N4 -M1 -O1 -e0 -p4 -i2 -x8 -y4 -g10
store genetic cntseq -N2 -M2 -O1 -e0 -p4 -i2 -b0 -y4 -g10
store sgd cntback -N3 -M2 -O1 -e0 -a sgd -z1 -g10
store sampled cntback -N14 -M1 -O1 -e0 -g10
store runs cntback -N3 -M3 -O1 -r3 -g10
store open killed cntback -N8 -M2 -O1 -e0 -a rprop
store classes tabback table.csv -C grade -M3 -g10
if [ "$version" = 1 ]; then # which read letter case, and chose a target, in its own way
    store misread tabback misread.csv -M2 -g3
fi
store regression tabseq table.csv -M2 -p4 -i2 -g2
