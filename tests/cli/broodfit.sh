#!/bin/sh
# broodfit, and its models in broodrun and brood2c.
. tests/check.sh

MODELS="forest:trees=20 forest:trees=20:split=random boost:rounds=20 som linear"

# Digits with a missing value in every seventh cell: 700 rows to learn from, and 300 others.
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
    for model in $MODELS auto; do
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
    refuses "the target is numeric" broodfit -a som -b -o model t.csv
    same "$(cat model)" earlier
}

# made_up ROWS SEED TARGET: columns a, b and c are uniform on 0 to 1, and e is noise of the same kind.
made_up() {
    awk -v rows="$1" -v seed="$2" 'function uniform() { return (seed = seed * 16807 % 2147483647) / 2147483647 }
    BEGIN {
        print "a,b,c,y"
        while (rows--) {
            a = uniform(); b = uniform(); c = uniform(); e = uniform()
            printf "%.4f,%.4f,%.4f,%s\n", a, b, c, ('"$3"')
        }
    }'
}

# The noise alone has an RMSE of 28.9, and the best straight line one of 88.2.
auto_learns_a_numeric_target_and_knows_how_well() {
    made_up 500 11111 '1000 * a * b + 100 * e' >train.csv
    made_up 1000 22222 '1000 * a * b + 100 * e' >test.csv
    broodfit -T test.csv -o model train.csv >report
    holds "$(column test report) > 27 && $(column test report) < 32"
    holds "$(column validation report) > 26 && $(column validation report) < 34"
    broodfit -o - train.csv | cmp - model
    broodfit -a linear -T test.csv -o model train.csv >report
    holds "$(column test report) > 83 && $(column test report) < 94"
}

auto_does_not_flatter_itself_on_noise() {
    made_up 600 33333 'e < 0.5 ? "yes" : "no"' >noise.csv
    broodfit -o model noise.csv >report
    holds "$(column validation report) < 57"
}

balance_finds_the_rare_class() {
    made_up 800 44444 'e < 0.2 * a ? "rare" : "usual"' >train.csv
    broodfit -a linear -o plain train.csv >/dev/null
    broodfit -a linear -b -o balanced train.csv >/dev/null
    holds "$(broodrun plain train.csv | grep -c rare) < 20"
    holds "$(broodrun balanced train.csv | grep -c rare) > 200"
}

auto_fits_the_smallest_tables() {
    printf 'x,y\n1,a\n2,b\n' >two.csv
    printf 'x,g,y\n1,g,0.5\n2,g,1.5\n3,g,2.5\n' >one-group.csv
    broodfit -o model two.csv >/dev/null
    same "$(broodrun model two.csv | grep -c '^[ab]$')" 2
    broodfit -o model one-group.csv >/dev/null
    same "$(broodrun model one-group.csv | grep -c '^[0-9]')" 3
}

auto_finds_parity_in_rows_that_it_has_not_seen() {
    sh "$ROOT/problems/data/parity.sh" 9 |
        awk 'NR == 1 || NR % 7 == 3 { print >"test.csv" } NR == 1 || NR % 7 != 3' >train.csv
    broodfit -T test.csv -o model train.csv >report
    holds "$(column test report) >= 98"
}

fitpar_writes_the_bytes_of_broodfit() {
    needs_mpi
    made_up 200 55555 'e < a * b ? "yes" : "no"' >classes.csv
    made_up 800 66666 'a * b + e / 9' >numbers.csv # enough for weak kinds to be dropped early
    sh "$ROOT/problems/data/parity.sh" 6 >parity.csv
    for case in "2 classes.csv" "3 numbers.csv" "2 parity.csv" "2 -a forest classes.csv"; do
        # shellcheck disable=SC2086 # the words are apart
        set -- $case
        count=$1
        shift
        broodfit -o alone "$@" >report
        ranks "$count" fitpar -o shared -j shared-report "$@"
        cmp alone shared
        same "$(column params shared-report)" "$(column params report)"
    done
}

run saved_models_answer_as_they_did models_as_c_give_the_same_answers the_seed_changes_a_forest \
    bad_usage_keeps_the_earlier_model auto_learns_a_numeric_target_and_knows_how_well \
    auto_does_not_flatter_itself_on_noise balance_finds_the_rare_class \
    auto_fits_the_smallest_tables auto_finds_parity_in_rows_that_it_has_not_seen \
    fitpar_writes_the_bytes_of_broodfit
