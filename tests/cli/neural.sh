#!/bin/sh
# The replicant on the paper's problems, and the networks through the programs.
. tests/check.sh

DATA=$ROOT/problems/data

replicant_learns_parity_with_few_parameters() {
    for bits in 8 12; do
        sh "$DATA/parity.sh" "$bits" | examseq -a replicant -r 3 - >report
        same "$(column test report)" 100.00
        holds "$(column params report) <= 32"
    done
}

reactions_are_learned_from_other_reactions() {
    sh "$DATA/reactions.sh" tested >tested.csv
    sh "$DATA/reactions.sh" added >added.csv
    examseq -a replicant,mlp -r 4 -f 5 -A added.csv tested.csv >report
    holds "$(column test report | sed -n 1p) >= 95"
    holds "$(column test report | sed -n 2p) >= 80"
}

replicant_reads_digits() {
    examseq -a replicant -r 1 -f 410 "$DATA/digits.csv" >report
    holds "$(column test report) > 96"
}

evolved_finds_parity() {
    sh "$DATA/parity.sh" 8 | examseq -a evolved -r 2 - >report
    holds "$(column test report) > 90"
}

saved_models_repeat_and_compile() {
    for model in mlp replicant:dim=3 evolved deep; do
        set -- -a "$model" -C fruit -X id,price "$ROOT/tests/models/rows.csv"
        broodfit -o model "$@" >/dev/null
        broodfit -o - "$@" | cmp - model
        broodrun model "$ROOT/tests/models/rows.csv" >answers
        brood2c -m model >model.c
        ${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -o run model.c -lm
        ./run <"$ROOT/tests/models/rows.csv" | cmp - answers
    done
}

bad_settings_are_refused() {
    refuses "dim takes auto or a whole number from 1 to 64" examseq -a replicant:dim=0 "$DATA/digits.csv"
    refuses "hidden takes auto, min or" examseq -a mlp:hidden=few "$DATA/digits.csv"
}

run replicant_learns_parity_with_few_parameters reactions_are_learned_from_other_reactions \
    replicant_reads_digits evolved_finds_parity saved_models_repeat_and_compile \
    bad_settings_are_refused
