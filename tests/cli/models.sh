#!/bin/sh
# Saved models: broodrun, brood2c, and the files of version 1, which must open in every release.
# shellcheck source=tests/check.sh
. tests/check.sh

KEPT=$ROOT/tests/models
ROWS=$KEPT/rows.csv

# agree FILE FILE: the same text, and numbers that differ by no more than rounding.
agree() {
    same "$(grep -c '' "$1")" "$(grep -c '' "$2")"
    awk -F , 'NR == FNR { line[NR] = $0; next }
        split(line[FNR], other, ",") != NF { exit 1 }
        { for (i = 1; i <= NF; i++)
            if ($i != other[i] && ($i !~ /^-?[0-9][-+.0-9e]*$/ ||
                ($i - other[i]) ^ 2 > 1e-9 * (1 + $i ^ 2))) exit 1 }' "$1" "$2" ||
        die "$1 and $2 differ: $(diff "$1" "$2" | head -n 6)"
}

# compiles ARGUMENT...
compiles() {
    ${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Werror \
        "$@" -lm
}

version_1_files_give_their_answers() {
    for model in "$KEPT"/*.model; do
        broodrun -p "$model" "$ROWS" >answers 2>/dev/null
        agree "${model%.model}.answers" answers
    done
}

c_gives_the_answers_of_broodrun() {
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

unseen_categories_are_gaps_with_one_notice() {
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

run version_1_files_give_their_answers c_gives_the_answers_of_broodrun c_links_into_a_program \
    inputs_are_matched_by_name_or_position unseen_categories_are_gaps_with_one_notice \
    users_text_stays_text damaged_files_are_refused a_failed_write_is_an_error \
    rows_stream_without_end
