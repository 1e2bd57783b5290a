#!/bin/sh
# Saved models: broodrun, brood2c, and the files of every format, which must open in every release.
# shellcheck source=tests/check.sh
. tests/check.sh

KEPT=$ROOT/tests/models
ROWS=$KEPT/rows.csv

# agree FILE FILE [SHARE]: the same text, and numbers that differ by no more than rounding.
agree() {
    same "$(grep -c '' "$1")" "$(grep -c '' "$2")"
    awk -F , -v share="${3:-3e-5}" 'NR == FNR { line[NR] = $0; next }
        split(line[FNR], other, ",") != NF { exit 1 }
        { for (i = 1; i <= NF; i++)
            if ($i != other[i] && ($i !~ /^-?[0-9][-+.0-9e]*$/ ||
                ($i - other[i]) ^ 2 > share ^ 2 * (1 + $i ^ 2))) exit 1 }' "$1" "$2" ||
        die "$1 and $2 differ: $(diff "$1" "$2" | head -n 6)"
}

# compiles ARGUMENT...
compiles() {
    ${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Werror \
        -Wdouble-promotion "$@" -lm
}

stored_files_give_their_answers() {
    find "$KEPT" -name '*.model' >models
    while read -r model; do
        broodrun -p "$model" "${model%/*}/rows.csv" >answers 2>/dev/null
        agree "${model%.model}.answers" answers
    done <models
}

# c_agrees MODEL ROWS [OPTION]: leaves model.c and program.
c_agrees() {
    brood2c -m ${3:+"$3"} "$1" >model.c 2>/dev/null
    compiles -o program model.c
    broodrun -p "$1" "$2" >expected 2>/dev/null
    ./program -p "$2" >answers 2>/dev/null
    agree expected answers ${3:+2e-4}
}

c_follows_every_kind_and_type_of_column() {
    "$KEPT/make.sh" new
    cat >>new/rows.csv <<'END'
a,1e30,NA,DORÉ,elsewhere,1,X,2024-07-04T12:30:00+02:00,3.5,pear,1
b,-5,inf,blue,,FALSE,no,"Aug 9, 2024 1:15 PM",-R$ 2,pear,1
c,null,-inf,NA,SHOPB,maybe,0,20240229,#DIV/0!,pear,1
END
    for model in new/*.model; do
        c_agrees "$model" new/rows.csv
        c_agrees "$model" new/rows.csv -f
        if grep double model.c; then die "$model: -f wrote a double"; fi
    done
    echo 'd,1,1,green,shopA,no,,31/02/2024,1,pear,1' >>new/rows.csv
    exits 2 broodrun "$model" new/rows.csv
    contains err '(picked): "31/02/2024"'
    exits 2 ./program new/rows.csv
    contains err "in the column picked"
}

floats_are_written_without_a_double() {
    awk 'BEGIN { print "x,y"; for (i = -20; i <= 20; i++) print i "," i + 0.5 }' >t.csv
    for unit in 1e-9 1e-3 1 1e7 1e20; do
        awk -F , -v unit=$unit 'NR == 1 { print; next } { print $1 "," $2 * unit }' t.csv >u.csv
        exits 0 broodfit -a forest -R -o model u.csv
        c_agrees model u.csv -f
        paste -d , expected answers | awk -F , 'NR > 1 && ($1 - $2) ^ 2 > 1e-9 * $1 ^ 2 { exit 1 }'
    done
    awk -F , 'NR == 1 { print; next } { printf "%d,%s\n", 1e9 + $1 % 7, $2 }' t.csv >u.csv
    exits 0 broodfit -a forest -o model u.csv
    refuses "a float cannot tell the values of x apart" brood2c -f model
}

the_size_is_that_of_the_compiled_constants() {
    exits 0 broodfit -a forest:trees=20 -o model "$ROOT/problems/data/digits.csv"
    exits 0 brood2c model
    mv out model.c
    ${CC:-cc} -O2 -c model.c
    said=$(sed -n 's/.*about \([0-9.]*\) kB.*/\1/p' err)
    holds "$(wc -c <model.o) > 1000 * $said && $(wc -c <model.o) < 1000 * $said + 20000"
}

# A program that waits for each answer before it asks again would otherwise wait for ever.
each_line_is_answered_as_it_comes() {
    brood2c -m "$KEPT/relu.model" >model.c 2>/dev/null
    compiles -o program model.c
    mkfifo questions replies
    for command in "broodrun -u $KEPT/relu.model" "./program -u"; do
        # shellcheck disable=SC2086 # the command is several words
        timeout 20 $command <questions >replies &
        exec 3>questions 4<replies
        echo mass,width,colour >&3
        read -r header <&4
        echo 190,8.5,green >&3
        read -r first <&4
        echo 60,4.5,red >&3
        read -r second <&4
        exec 3>&- 4<&-
        wait $!
        same "$header $first $second" "predicted apple plum"
    done
}

letter_case_is_folded_alike() {
    awk 'BEGIN { print "État,y"; for (i = 0; i < 10; i++) print "été,a\nΣΟΦΙΑ,b\nмир,c\nÅ b,d" }' >t.csv
    printf 'état\nÉTÉ\nσοφια\302\240\n\302\240 МИР\nå\302\240B\n' >rows
    exits 0 broodfit -a forest -o model t.csv
    c_agrees model rows
    same "$(cut -d , -f 1 answers | tr -d '\n')" predictedabcd
}

c_reads_signs_plurals_offsets_and_blank_names() {
    awk 'BEGIN { print "price,rate,fee,stay,,y"; split("+01|-0330| +05:45| UTC|Z", zones, "|")
        for (i = 0; i < 60; i++)
            printf "%s$%d.50,%d.5%%,%d €,%d day%s,2024-01-31 %02d:00:00%s,%d.5\n", i % 4 ? "" : "-",
                i % 7, i % 11, i % 13, i % 9, i % 9 == 1 ? "" : "s", i % 24, zones[i % 5 + 1], i }' >t.csv
    exits 0 broodfit -a linear -o model t.csv
    c_agrees model t.csv
}

durations_are_read_alike_in_any_spelling() {
    for spelling in '"%d:%02d:%02d.5", s / 3600, s / 60 % 60, s % 60' '"%d:%02d.5", s / 60, s % 60' \
        '"0 days %02d:%02d:%02d.500", s / 3600, s / 60 % 60, s % 60' \
        '"-1 days +%02d:%02d:%02d.5", 24 + s / 3600, s / 60 % 60, s % 60'; do
        awk 'BEGIN { print "lap,y"; for (i = 0; i < 40; i++) {
            s = i * 7919 % 9000; printf '"$spelling"'; print "," s } }' >t.csv
        [ -f model ] || exits 0 broodfit -a linear -o model t.csv
        c_agrees model t.csv
        broodrun -I y model t.csv | awk -F, 'NR > 1 && ($1 - $2) ^ 2 > 4 { exit 1 }'
    done
}

c_follows_format_1() {
    for model in "$KEPT"/*.model; do
        brood2c -m "$model" >model.c
        compiles -o program model.c
        broodrun -p -I id,2-3 "$model" "$ROWS" >expected 2>/dev/null
        ./program -p -I id,2-3 <"$ROWS" >answers 2>/dev/null
        agree expected answers
    done
    tail -n +2 "$ROWS" | ./program -p -I 1-3 2>/dev/null | tail -n +2 >unnamed
    tail -n +2 expected >named
    agree named unnamed
}

c_links_into_a_program() {
    brood2c -n fruit "$KEPT/sigmoid.model" >model.c
    cat >main.c <<'END'
#include <stdio.h>
#include "model.c"
int main(void)
{
    double values[3] = {120, 4.5, 0}, outputs[3];
    values[2] = fruit_category(2, "RED");
    return puts(fruit_outputs[fruit_predict(values, outputs)]) < 0;
}
END
    compiles -o program main.c
    same "$(./program)" "$(echo 120,4.5,red | broodrun "$KEPT/sigmoid.model" | tail -n 1)"
    refuses "no name in C" brood2c -n 'a;b' "$KEPT/sigmoid.model"
}

inputs_are_matched_by_name_or_position() {
    model=$KEPT/relu.model
    printf 'mass,width,colour\n120,4.5,red\n' | broodrun -p "$model" >expected
    for rows in 'Colour;more;WIDTH;mass\nRed;x;4,5;120' '120 4.5 red' 'f1,120,4.5,red,2' \
        'f1,120,4.5,red,plum,2'; do
        printf '%b\n' "$rows" | broodrun -p "$model" | cmp expected -
    done
    printf 'mass,colour\n120,red\n' >rows
    refuses "column width of the model is missing" broodrun "$model" rows
    printf '120,4.5\n' >rows
    refuses "matched by position" broodrun "$model" rows
    printf 'mass,width,colour\nheavy,4.5,red\n' >rows
    refuses 'rows:2: column 1 (mass): "heavy"' broodrun "$model" rows
}

unseen_categories_get_one_notice() {
    printf 'mass,width,colour\n120,4.5,blue\n120,4.5,pink\n120,4.5,\n' >rows
    exits 0 broodrun -p "$KEPT/relu.model" rows
    same "$(sort -u out | grep -c '')" 2
    same "$(grep -c unseen err)" 1
}

users_text_stays_text() {
    cat >t.csv <<'END'
id,*/ x ??/,"=say ""%s"""
@a,0,=1+1
b,1,-1
"c,d",2,"\n ""é"", */"
END
    exits 0 tabback -o model t.csv
    cat >expected <<'END'
id,predicted
'@a,'=1+1
b,-1
"c,d","\n ""é"", */"
END
    broodrun -I id model t.csv | cmp expected -
    brood2c -m model >model.c
    compiles -o program model.c
    ./program -I id t.csv | cmp expected -
}

damaged_files_are_refused() {
    sed '$d' "$KEPT/relu.model" >model
    refuses "cut short" broodrun model "$ROWS"
    sed 's/"red"/"rod"/' "$KEPT/relu.model" >model
    refuses "altered" brood2c model
    sed '1s/1/3/' "$KEPT/relu.model" >model
    refuses "newer" broodrun model "$ROWS"
    refuses "not a brood model" broodrun "$ROWS" "$ROWS"
}

a_failed_write_is_an_error() {
    for command in "broodrun $KEPT/relu.model -" "brood2c $KEPT/relu.model"; do
        status=0
        echo 120,4.5,red | $command >/dev/full 2>err || status=$?
        same $status 2
    done
}

rows_stream_without_end() {
    same "$(yes 120,4.5,red | broodrun "$KEPT/relu.model" | head -n 500000 | grep -c '')" 500000
}

run stored_files_give_their_answers c_follows_every_kind_and_type_of_column c_follows_format_1 \
    floats_are_written_without_a_double the_size_is_that_of_the_compiled_constants \
    each_line_is_answered_as_it_comes letter_case_is_folded_alike c_links_into_a_program \
    inputs_are_matched_by_name_or_position unseen_categories_get_one_notice users_text_stays_text \
    c_reads_signs_plurals_offsets_and_blank_names durations_are_read_alike_in_any_spelling \
    damaged_files_are_refused a_failed_write_is_an_error rows_stream_without_end
