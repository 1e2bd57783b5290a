#!/bin/sh
# A short tour of the trainers, from the top of the tree: `make demo`.
set -eu
PATH=$(cd "${BIN:-bin}" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp problems/data/digits.csv "$scratch"
cd "$scratch"

# show CAPTION COMMAND...
show() {
    printf '\n== %s\n' "$1"
    shift
    for command in "$@"; do
        echo "\$ $command"
        eval "$command"
    done
}

show 'Evolution and backpropagation together learn the parity of 8 bits' \
    'cntseq -N8 -O1 -o parity.model'
show 'The saved network, on the first few patterns' \
    'cntseq -N8 -O1 -d | head -n 5 | broodrun -I 1-8 parity.model'
show 'Evolution alone, then backpropagation alone, five times each on 4 bits' \
    'cntseq -N4 -O1 -b0 -r5' 'cntback -N4 -O1 -r5'
show 'A table: learn handwritten digits, and test on every fifth' \
    "awk 'NR == 1 || NR % 5' digits.csv >train.csv" \
    "awk 'NR == 1 || NR % 5 == 0' digits.csv >test.csv" \
    'tabback -T test.csv train.csv'
printf '\nThe manual starts at: man -l man/brood.7\n'
