#!/bin/sh
# What becomes of a table's columns, and the tables that are refused.
# shellcheck source=tests/check.sh
. tests/check.sh

# 20 subjects with 6 rows each. Diet and dose together spell the class.
study() {
    awk 'BEGIN {
        print ",id,mass,diet,dose,batch,class"
        for (i = 0; i < 120; i++) {
            s = int(i / 6)
            printf "%d,m%d_%d,%.2f,%s,%s,7,c%d\n", i, s, i % 6, s % 4 + (i * 37 % 100) / 90,
                s % 2 ? "fat" : "lean", s % 4 < 2 ? "low" : "high", s % 4
        }
    }' >t.csv
}

# learns FILE [OPTION...]: leaves the report in out and the model in model.
learns() {
    exits 0 tabback -g2 -o model "$@"
}

# table TEXT: with printf's escapes.
table() {
    printf '%b' "$1" >t.csv
}

the_report_names_each_role() {
    study
    learns t.csv
    contains out "# target: class (4 classes)"
    contains out "# inputs: mass (1 column of numbers)"
    contains out "# inputs: diet, dose (2 columns of categories)"
    contains out "# left out: column1 (row numbers)"
    contains out "# left out: id (an identifier"
    contains out "# left out: batch (the same in every row)"
}

warnings_give_the_option_that_mends_them() {
    study
    learns t.csv
    contains out "-X diet,dose"
    contains out "20 subjects stay together, by the start of id; -G 0"
    learns t.csv -X diet,dose -G id:_
    contains out "in 20 groups"
    ! grep warning out || die "a warning remains"
    sed '9s/fat/fat./' t.csv >typo.csv
    learns typo.csv
    contains out '"fat." may be a misspelling of "fat"'
}

columns_go_by_name_number_and_range() {
    study
    learns t.csv -C DIET -X 5-7
    contains out "# target: diet (2 classes)"
    contains out "# left out: dose, batch, class (by -X)"
    refuses 'no column "weight"' tabback -X weight t.csv
    refuses 'no column "5-8"' tabback -X 5-8 t.csv
    refuses "cannot be the target" tabback -C class -X class t.csv
    refuses "every group of id is one row" tabback -G id t.csv
    refuses "holds text" tabback -R t.csv
    refuses "both categories (-F) and numbers (-N)" tabback -F mass -N 3 t.csv
    refuses 't.csv:2: column 4 (diet): "lean" is no number' tabback -N diet t.csv
}

other_forms_give_the_same_model() {
    study
    learns t.csv
    mv model clean
    tr ',.' ';,' <t.csv | awk '{ printf "%s\r\n", $0 }' >european.csv
    { printf '\357\273\277Study,,,,,,\n\n' && cat t.csv && echo 'Total,,246.1,,,840,'; } >titled.csv
    awk 'NR == 2 { print ",,kg,,,no.," } NR == 9 { sub(/fat/, "FAT") } 1' t.csv >units.csv
    awk 'NR == 1 { header = $0 } NR == 50 { print header } 1' t.csv >joined.csv
    { seq 3000 | sed 's/.*/# Gauge &, as of May; "provisional/' && cat t.csv; } >comments.csv
    learns comments.csv
    contains out "the text above line 3001, as a title"
    for file in european.csv titled.csv comments.csv joined.csv units.csv; do
        learns - <$file
        cmp clean model
    done
    contains out "line 2, as a row of units"
    contains out '"fat" and "FAT" differ only in letter case'
}

headers_are_told_from_data() {
    table 'red,big,yes\nred,small,no\nblue,big,no\nblue,small,yes\n'
    learns t.csv
    contains out "4 rows of 3 columns, with no header"
    table 'colour,size,yes\nred,big,yes\nred,small,no\nblue,big,no\nblue,small,yes\n'
    learns t.csv
    contains out "# inputs: colour, size"
    table 'id,2019,2020,2021,sold\n1,5,3,4,0\n2,9,2,3,1\n3,4,4,1,0\n'
    learns t.csv
    contains out "# inputs: 2019, 2020, 2021"
    table '"a" "b" "y"\n"1" 0 1 0\n"2" 1 1 1\n"3" 1 0 1\n'
    learns t.csv
    contains out "# left out: column1 (row numbers)"
}

a_block_of_ones_and_zeros_is_one_class() {
    table 'a,b,is_x,is_y,is_z\n0,1,0,1,0\n1,1,0,0,1\n1,0,0,1,0\n'
    learns t.csv
    contains out "# target: is_x, is_y, is_z (3 classes)"
    same "$(broodrun -p model t.csv | head -n 1)" predicted,is_x,is_y,is_z
}

mistakes_are_refused_with_their_place() {
    table 'a,b,y\n1.5,2,p\n\n2.5,oops,q\n3.5,4,p\n'
    refuses 't.csv:4: column 2 (b): "oops"' tabback t.csv
    table 'oops,2,1\n2.5,3,0\n3.5,4,1\n1.5,3,1\n'
    refuses 't.csv:1: column 1' tabback t.csv
    table 'a,b,y\n1,2,p\n2,q\n3,4,p\n'
    refuses "t.csv:3: the row is short" tabback t.csv
    table '1,2\n1,2,0\n2,3,1\n3,4,0\n'
    refuses "t.csv:1: the row is short" tabback t.csv
    table 'a,b,y\n1,2,p\n1,200,3,q\n3,4,p\n'
    refuses "t.csv:3: the row is long" tabback t.csv
    table 'a,b,y\n1,2,p\n2,"3,q\n3,4,p\n'
    refuses "t.csv:3: a quote is never closed" tabback t.csv
    table 'a;y\n1,5;p\n2.5;q\n3,5;p\n'
    refuses 't.csv:3: column 1 (a): "2.5" does not have the decimal mark' tabback t.csv
    table 'a\ty\n1,500\tp\n2,250\tq\n3,125\tp\n'
    refuses "decimals or a thousands separator" tabback t.csv
    table 'a;y\n950;p\n1.250;q\n3.125;p\n'
    refuses "t.csv:3: column 1 (a): \"1.250\" may have decimals" tabback t.csv
}

other_files_are_refused_with_the_remedy() {
    table '\0377\0376a\0,\0b\0'
    refuses "UTF-8" tabback t.csv
    table 'PK\03\04...'
    refuses "save the sheet as CSV" tabback t.csv
    table '\n\n'
    refuses "empty" tabback t.csv
    table 'a,y\n1,p\n2,p\n'
    refuses "the same in every row" tabback t.csv
}

sizes_past_the_limits_are_refused() {
    awk 'BEGIN { for (i = 0; i <= 1000000; i++) printf "1,"; print 1 }' >t.csv
    refuses "limit of 1000000 columns" tabback t.csv
    awk 'BEGIN { for (i = 0; i <= 10000; i++) print i % 3, "c" i }' >t.csv
    refuses "limit of 10000 classes" tabback -C 2 t.csv
}

# shellcheck disable=SC3045
an_endless_table_is_refused_under_a_memory_cap() {
    yes 1,2,3 | (ulimit -v 200000 && refuses "not enough memory" tabback -)
}

added_and_test_rows_are_matched_by_name() {
    table 'a,b,y\n0,lo,p\n1,hi,q\n0,hi,p\n1,lo,q\n0,lo,p\n'
    printf 'Y;B;A\nr;mid;2\nr;lo;2\n' >more.csv
    printf 'b,y,a\nlo,p,0\nhi,q,1\nlo,r,2\nlo,new,2\nlo,,1\n' >test.csv
    exits 0 tabback t.csv -A more.csv -T test.csv
    contains out "2 rows for training only"
    contains err "1 of the 4 test rows"
    same "$(column test out)" 75.00
    cut -d , -f 1,2 test.csv >lacking.csv
    refuses "column a of t.csv is missing" tabback t.csv -A lacking.csv
}

numeric_targets_come_back_in_their_own_units() {
    awk 'BEGIN { print "x,price"; for (i = 0; i < 200; i++) print i * 50 "," 7000000 + i * i }' >t.csv
    exits 0 tabback -R -o model t.csv
    printf 'x\n5000\n' | broodrun model >answer
    same "$(head -n 1 answer)" price
    holds "($(tail -n 1 answer) - 7010000) ^ 2 < 500 ^ 2"
}

a_saved_network_brings_its_encoding() {
    study
    learns t.csv -M5 -K relu
    grep -v c0 t.csv >part.csv
    exits 0 tabback -g2 -w model -o later part.csv
    same "$(sed '/^network/q' later)" "$(sed '/^network/q' model)"
    sed 's/c3$/c9/' t.csv >other.csv
    exits 2 tabback -w model other.csv
    contains err 'no class "c9"'
}

xor_is_fitted_exactly() {
    table 'a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n'
    exits 0 tabback -o model t.csv
    same "$(broodrun model t.csv | tr -d '\n')" predicted0110
    exits 0 tabback -M1 -g50 t.csv
}

digits_reach_96_percent_and_broodrun_agrees() {
    awk 'NR == 1 || NR % 5' "$ROOT/problems/data/digits.csv" >train.csv
    awk 'NR == 1 || NR % 5 == 0' "$ROOT/problems/data/digits.csv" >test.csv
    for program in tabback tabseq; do
        exits 0 $program train.csv -T test.csv -o model
        score=$(broodrun -I digit model test.csv |
            awk -F , 'NR > 1 { right += $1 == $2 } END { printf "%.2f", 100 * right / (NR - 1) }')
        same "$(column test out)" "$score"
        holds "$score >= 96"
    done
}

run the_report_names_each_role warnings_give_the_option_that_mends_them \
    columns_go_by_name_number_and_range other_forms_give_the_same_model \
    headers_are_told_from_data a_block_of_ones_and_zeros_is_one_class \
    mistakes_are_refused_with_their_place other_files_are_refused_with_the_remedy \
    sizes_past_the_limits_are_refused added_and_test_rows_are_matched_by_name \
    numeric_targets_come_back_in_their_own_units a_saved_network_brings_its_encoding \
    xor_is_fitted_exactly digits_reach_96_percent_and_broodrun_agrees
# A program under AddressSanitizer cannot start with a cap on its memory.
# shellcheck disable=SC3045
if (ulimit -v 200000 && tabback --version || exit 1) >/dev/null 2>&1; then
    run an_endless_table_is_refused_under_a_memory_cap
fi
