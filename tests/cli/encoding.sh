#!/bin/sh
# Columns that are awkward to learn from, and new rows that are unlike those of training.
# shellcheck source=tests/check.sh
. tests/check.sh

# table SEED ROWS HEADER STATEMENTS: they print a row, given its number i and normal a and b.
table() {
    awk -v seed="$1" -v rows="$2" -v header="$3" '
        function draw() { seed = (seed * 16807) % 2147483647; return seed / 2147483647 }
        function normal() { return sqrt(-2 * log(draw())) * cos(6.283185 * draw()) }
        BEGIN { OFS = ","; print header; draw()
            for (i = 1; i <= rows; i++) { a = normal(); b = normal(); '"$4"' } }'
}

# score MODEL FILE: the percentage of the rows whose class y it gets right.
score() {
    broodrun -I y "$1" "$2" 2>/dev/null |
        awk -F , 'NR > 1 { right += $1 == $2 } END { print 100 * right / (NR - 1) }'
}

# learns LEAST ROWS HEADER STATEMENTS: every family of models scores this on new rows.
learns() {
    table 1 "$2" "$3" "$4" >train.csv
    table 2 1000 "$3" "$4" >test.csv
    for kind in forest boost linear mlp; do
        exits 0 broodfit -a $kind -o $kind.model train.csv
        echo "$kind: $4"
        holds "$(score $kind.model test.csv) >= $1"
    done
}

one_huge_value_costs_no_model_its_column() {
    for huge in 9999 -1e10 1e300; do
        learns 95 150 a,b,y "print i == 9 ? $huge : a, b, (a > 0 ? \"p\" : \"q\")"
        same "$(score forest.model train.csv)" 100
    done
}

sentinels_leave_the_other_values_their_room() {
    for share in 0.05 0.3; do
        learns 95 300 a,b,y "s = draw() < $share; print s ? -999 : a, b, (s || a > 0 ? \"p\" : \"q\")"
    done
}

long_tails_are_evened_out() {
    learns 91 400 a,b,y 'print exp(3 * a), exp(4 * b), (a + b > 0 ? "p" : "q")'
}

that_a_value_is_missing_is_information() {
    learns 99 100 a,b,y 'print (a > 0 ? b : ""), normal(), (a > 0 ? "p" : "q")'
    for tick in x 1; do
        learns 100 40 noise,ticked,y "print b, (a > 0 ? \"$tick\" : \"\"), (a > 0 ? \"p\" : \"q\")"
    done
}

many_categories_keep_their_signal() {
    learns 99 4000 shop,noise,y 's = int(500 * draw()); print "s" s, b, (s * s % 7 < 2 ? "p" : "q")'
    learns 97 1500 shop,noise,y 's = int(120 * draw()); print "s" s, b, "class" s % 20'
}

many_categories_of_noise_are_not_learned() {
    learns 93 1000 a,shop,y 'print a, "s" int(300 * draw()), (a + 0.1 * b > 0 ? "p" : "q")'
}

truth_values_may_change_their_spelling() {
    printf 'f,y\nTRUE,b\nFALSE,a\nTRUE,b\nFALSE,a\nTRUE,b\nFALSE,a\n' >t.csv
    exits 0 broodfit -a forest -o model t.csv
    same "$(printf 'f\n1\n0\nyes\nfalse\n' | broodrun model | tr -d '\n')" predictedbaba
}

repeated_names_are_matched_in_turn() {
    table 1 60 y,v,v 'print (b > 0 ? "p" : "q"), a, b' >t.csv
    exits 0 broodfit -a forest -C y -o model t.csv
    printf 'v,v\n2,-2\n-2,2\n' >rows
    brood2c -m model >model.c 2>/dev/null
    ${CC:-cc} -o program model.c -lm
    same "$(broodrun model rows | tr -d '\n') $(./program rows | tr -d '\n')" "predictedqp predictedqp"
}

labels_that_do_not_match_are_refused() {
    table 1 40 a,y 'print a, (a > 0 ? "high" : "low")' >t.csv
    printf 'a,y\n-1,low.\n1,high.\n' >test.csv
    refuses 'this file has "low.", and that one "high"' tabback -T test.csv t.csv
    printf 'a,y\n-1,low\n1,high\n0,middling\n' >test.csv
    exits 0 tabback -T test.csv t.csv
    contains err '1 of the 3 test rows have a class that no training row has, such as "middling"'
}

columns_unlike_those_of_training_are_named() {
    row='print 1.7 + a / 10, b, (b > 0 ? "red" : a > 0 ? "green" : "blue"), (a > 0 ? "p" : "q")'
    table 1 100 height,weight,colour,y "$row" >t.csv
    exits 0 broodfit -a linear -o model t.csv
    table 2 50 height,weight,colour,y "$row" >rows
    exits 0 broodrun model rows
    same "$(cat err)" ""
    table 2 50 height,weight,colour 'print 170 + 10 * a, "", "rot"' >rows
    exits 0 broodrun model rows
    contains err "the column height is mostly far outside"
    contains err "the column weight is missing in every row"
    contains err "the column colour has none of the categories"
}

a_network_of_format_1_trains_on() {
    exits 0 tabback -w "$ROOT/tests/models/relu.model" -C fruit -X id,price -o model \
        "$ROOT/tests/models/rows.csv"
    same "$(head -n 1 model)" "brood model 2"
    same "$(printf '190,8.5,green\n60,4.5,red\n' | broodrun model | tr -d '\n')" predictedappleplum
}

run one_huge_value_costs_no_model_its_column sentinels_leave_the_other_values_their_room \
    long_tails_are_evened_out that_a_value_is_missing_is_information \
    many_categories_keep_their_signal many_categories_of_noise_are_not_learned \
    truth_values_may_change_their_spelling repeated_names_are_matched_in_turn \
    labels_that_do_not_match_are_refused columns_unlike_those_of_training_are_named \
    a_network_of_format_1_trains_on
