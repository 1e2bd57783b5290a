#!/bin/sh
# broodfit, and its models in broodrun and brood2c.
. tests/check.sh

MODELS="forest:trees=20 forest:trees=20:split=random boost:rounds=20 som"

# Digits with a gap in every seventh cell: 700 rows to learn from, and 300 others.
digits() {
    awk -F, -v OFS=, 'NR > 1 { for (i = 1 + NR % 7; i < NF; i += 7) $i = "" }
        NR <= 701 { print >"train.csv" } NR == 1 || NR > 701 && NR <= 1001 { print >"new.csv" }' \
        "$ROOT/problems/data/digits.csv"
}

# agreement TABLE ANSWERS: in percent.
agreement() {
    paste -d, "$1" "$2" | awk -F, 'NR > 1 { n += $NF == $(NF - 1) }
        END { printf "%.2f", 100 * n / (NR - 1) }'
}

saved_models_answer_as_they_did() {
    digits
    for model in $MODELS; do
        broodfit -a "$model" -o model train.csv >report
        broodrun model train.csv >answers
        same "$(agreement train.csv answers)" "$(column train report)"
        broodrun model new.csv >answers
        holds "$(agreement new.csv answers) > 70"
        broodfit -a "$model" -o - train.csv | cmp - model
    done
}

models_as_c_give_the_same_answers() {
    digits
    for model in $MODELS; do
        broodfit -a "$model" -o model train.csv >/dev/null
        brood2c -m model >model.c
        ${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -o run model.c -lm
        broodrun model new.csv >answers
        ./run <new.csv | cmp - answers
    done
}

the_seed_changes_a_forest() {
    digits
    broodfit -a forest:trees=2 -o one train.csv >/dev/null
    broodfit -a forest:trees=2 -s 2 -o two train.csv >/dev/null
    ! cmp -s one two || die "the seed changes nothing"
}

bad_usage_keeps_the_earlier_model() {
    printf 'x,y\n1,0.5\n2,1.5\n3,0.25\n' >t.csv
    echo earlier >model
    refuses "expected -o MODEL" broodfit -a som t.csv
    refuses "expected one model" broodfit -a som,boost -o model t.csv
    refuses "unknown model" broodfit -a network -o model t.csv
    refuses tabback broodfit -a som -o model t.csv
    same "$(cat model)" earlier
}

run saved_models_answer_as_they_did models_as_c_give_the_same_answers the_seed_changes_a_forest \
    bad_usage_keeps_the_earlier_model
