#!/bin/sh
# Write this format's samples into tests/checkpoints. Those of a released version must never change.
set -e
store() {
    file=tests/checkpoints/$1-v1.checkpoint program=${BIN:-bin}/$2
    shift 2
    rm -f "$file"
    "$program" "$@" -g10 -k "$file" >/dev/null 2>&1 || [ $? = 1 ]
}

store combined cntseq -N4 -M1 -O1 -e0 -p4 -i2 -x8 -y4
store genetic cntseq -N2 -M2 -O1 -e0 -p4 -i2 -b0 -y4
store sgd cntback -N3 -M2 -O1 -e0 -a sgd -z1
store sampled cntback -N14 -M1 -O1 -e0
store runs cntback -N3 -M3 -O1 -r3
