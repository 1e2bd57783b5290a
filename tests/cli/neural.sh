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

trainers_find_parity_on_rows_they_have_not_seen() {
    sh "$DATA/parity.sh" 10 >parity.csv
    for program in tabback tabseq; do
        for kind in sigmoid relu replicant; do
            $program -K $kind -f 0.2 parity.csv >report
            holds "$(column test report) > 98"
        done
    done
    tabback -a auto:start=random -g 30 parity.csv >report
    same "$(column start report)" random
}

parity_with_rows_deleted_is_learned() {
    sh "$DATA/parity.sh" 8 | sed '7d;100d;201d' >parity.csv
    for kind in sigmoid relu replicant; do
        tabback -K $kind parity.csv >report
        same "$(column wrong report)" 0
    done
}

an_exact_fit_holds_no_row_back() {
    awk 'BEGIN { for (k = 0; k < 64; k++) {
        for (b = 1; b < 64; b *= 2) printf "%d,", int(k / b) % 2
        print k * k * k % 67 % 2 } }' >table.csv
    tabback -E table.csv >report
    same "$(column wrong report)" 0
    same "$(grep -c 'held back' report)" 0
    refuses "both choose the test rows" tabback -f 0.2 -T table.csv table.csv
}

every_rule_learns_and_resumes() {
    awk 'BEGIN { for (k = 0; k < 150; k++) print k % 13 / 4 "," k % 7 "," sin(k % 13 / 4) + k % 7 / 9 }' >curve.csv
    for rule in auto sgd 'sgd -z1' rprop adam textbook; do
        # shellcheck disable=SC2086
        set -- -a $rule
        rm -f checkpoint
        tabback "$@" -g 1100 -o whole curve.csv >report
        holds "$(column r2 report) > 0.95"
        for epochs in 7 400 1100; do
            tabback "$@" -g $epochs -k checkpoint -o resumed curve.csv >report
        done
        cmp whole resumed
    done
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
    replicant_reads_digits evolved_finds_parity trainers_find_parity_on_rows_they_have_not_seen \
    parity_with_rows_deleted_is_learned an_exact_fit_holds_no_row_back \
    every_rule_learns_and_resumes saved_models_repeat_and_compile \
    bad_settings_are_refused
