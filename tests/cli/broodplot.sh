#!/bin/sh
# broodplot, the exam's HTML page and make paper.
# shellcheck source=tests/check.sh
. tests/check.sh

well_formed() {
    command -v xmllint >/dev/null || skip "needs xmllint (Debian: apt-get install libxml2-utils)"
    xmllint --noout --nonet "$@"
}

# The picture's text, on one line.
words() {
    sed -n 's/^<text[^>]*>\([^<]*\).*/\1/p' "$1" | tr '\n' ' ' >words
}

count() {
    grep -c -- "$2" "$1" || :
}

RING='fill="none" stroke="#000"'
LINE=stroke-linejoin

# trace RUNS STEPS: the error is 1 / step, and odd seeds end with no pattern wrong.
trace() {
    awk -v runs="$1" -v steps="$2" 'BEGIN { print "# a comment\nseed step presentations error wrong"
        for (step = 1; step <= steps; step++) for (seed = 1; seed <= runs; seed++)
            print seed, step, 8 * step, 1 / step, (step < steps || seed % 2 == 0) }'
}

# table CLASSES: size tells the class but for one row in 20; colour and noise tell nothing.
table() {
    awk -v classes="$1" 'BEGIN { print "noise,size,colour,kind"
        for (i = 0; i < 200; i++) print i * 37 % 11 "," i % classes + i % 7 / 20 "," \
            substr("rgb", int(i / 17) % 3 + 1, 1) ",k" (i + (i % 20 == 7)) % classes }'
}

hostile_table() {
    table 3 | LC_ALL=C sed "s|k0|<script>alert(1)</script>|; s|k1|a \& b ]]> --|; s|size|it's <b>|
        s|k2|caf$(printf '\351\001')$(printf '%0300d' 0)|"
}

curves_have_a_line_for_each_run() {
    trace 3 100 >three
    trace 20 10 >twenty
    broodplot three >one.svg
    same "$(count one.svg $LINE) $(count one.svg 'fill="#fff" stroke="#......" ')" "3 1"
    broodplot -x step -y wrong -t 'A & B' three twenty >two.svg
    same "$(count two.svg $LINE)" 23
    words two.svg
    contains words "three (3 runs) twenty (20 runs) A &#38; B"
    contains words "step (epoch or generation) 0 "
    cat three three | broodplot - >joined.svg
    same "$(count joined.svg $LINE)" 6
    well_formed one.svg two.svg joined.svg
}

a_power_law_is_a_straight_line() {
    trace 1 1000 | broodplot - | grep $LINE | cut -d'"' -f2 | tr -d M >points
    same "$(awk '{ slope = ($NF - $2) / ($(NF - 1) - $1); off = NF < 200
        for (i = 1; i < NF; i += 2) off += ($(i + 1) - $2 - slope * ($i - $1)) ^ 2 > 0.1
        print off, (slope > 0) }' points)" "0 1"
}

long_traces_give_small_pictures() {
    trace 2 100000 | broodplot - >long.svg
    holds "$(wc -c <long.svg) < 50000"
    trace 150 3 | broodplot - >many.svg
    same "$(count many.svg $LINE)" 100
    contains many.svg "first 100 runs"
}

odd_traces_are_drawn_or_refused() {
    trace 1 1 >single
    { trace 1 5 && printf '1 6 48 nan 1\n1 7 56 0 0\n1 8'; } >rough
    exits 0 broodplot single rough
    contains err "rough:10: the last row is unfinished"
    words out
    contains words "not finite are left out (1)"
    same "$(count out '[0-9 "-]nan')$(count out '[0-9 "-]inf')" 00
    echo >>rough
    refuses "rough:10: expected 5 columns, found 2" broodplot rough
    trace 1 3 | sed 's/0\.5/0,5/' >comma
    refuses 'comma:4: error is "0,5"' broodplot comma
    refuses "no column named seconds" broodplot -x seconds single
    trace 0 0 >empty
    refuses "no rows" broodplot empty
    refuses "neither a model nor a trace" broodplot "$ROOT/problems/data/digits.csv"
    refuses "absent: No such file" broodplot absent
    refuses "Is a directory" broodplot .
    [ ! -w /dev/full ] || refuses "No space" sh -c 'broodplot single >/dev/full'
}

networks_show_their_weights() {
    cntback -N2 -o xor.model >/dev/null
    broodplot - <xor.model >xor.svg
    words xor.svg
    awk '$1 == "hidden" || $1 == "output" { for (i = 2; i <= NF; i++) print $i }' xor.model |
        awk '{ size = $1 < 0 ? -$1 : $1
               printf (size < 1 ? "%s%.2f \n" : "%s%.3g \n"), ($1 < 0 ? "\342\210\222" : " "), size
        }' >weights
    same "$(count weights '')" 9
    while IFS= read -r weight; do contains words "$weight"; done <weights
    exits 1 encback -N2048 -g1 -e0 -o wide.model
    broodplot wide.model >wide.svg
    words wide.svg
    contains words "Only 79 of the 2048 inputs"
    holds "$(wc -c <wide.svg) < 100000"
    trace 1 2 >run
    refuses "cannot be drawn with traces" broodplot run xor.model
    refuses "is a model" broodplot -y wrong xor.model
    head -n 5 xor.model >cut.model
    refuses cut.model broodplot cut.model
    well_formed xor.svg wide.svg
}

maps_ring_the_rows_that_broodrun_gets_wrong() {
    table 17 >table.csv
    for model in som:grid=5 replicant:dim=1 replicant:dim=2 replicant:dim=5; do
        broodfit -a $model -o model table.csv >/dev/null
        wrong=$(broodrun -I kind model table.csv | awk -F, 'NR > 1 && $1 != $2' | grep -c '')
        broodplot model table.csv >$model.svg
        same "$(count $model.svg "$RING")" "$wrong"
        words $model.svg
        contains words "gets $wrong wrong"
        contains words " k16 "
        cut -d, -f1-3 table.csv | broodplot model - >$model-unlabelled.svg
        same "$(count $model-unlabelled.svg 'fill="#444444"')" 200
        broodplot model >$model-bare.svg
    done
    words replicant:dim=1.svg
    contains words "has one dimension"
    words replicant:dim=5.svg
    contains words "has 5 dimensions"
    cut -d, -f1,3,4 table.csv >short.csv
    refuses size broodplot model short.csv
    well_formed ./*.svg
}

a_fitness_is_drawn_unasked() {
    printf '%s\n' '# a fitness' 'seed step presentations error wrong fitness evaluations' \
        '1 1 10 9 1 -8 5' '1 2 20 4 1 -3 10' '1 3 30 0 0 1 15' >run
    broodplot -x evaluations run >run.svg
    words run.svg
    contains words "$(printf 'evaluations of the fitness \342\210\2228 ')"
    broodplot -y error run | grep -q "mean squared error"
}

# y is 30 times x less 10 times z, and each has a standard deviation of about 1.4.
regression_has_its_pictures() {
    awk 'BEGIN { print "x,z,y"
        for (i = 0; i < 100; i++) print i % 5 "," int(i / 5) % 5 "," 30 * (i % 5) - 10 * (int(i / 5) % 5) + i / 1000 }' >t.csv
    for model in som replicant forest linear; do
        broodfit -a $model -o model t.csv >/dev/null
        broodplot model >$model.svg
        broodplot model t.csv >$model-rows.svg
        same "$(count $model-rows.svg '<circle')" 100
    done
    words linear.svg
    contains words "$(printf 'change in y 42.')"
    contains words "$(printf ' \342\210\22214.')"
    cut -d, -f1,2 t.csv >inputs.csv
    refuses "no row has the target y" broodplot model inputs.csv
    examseq -r2 -a linear,som,deep -o page.html t.csv >/dev/null
    contains page.html "Predicted against true: linear"
    contains page.html "Effect of z"
    well_formed ./*.svg page.html
}

importance_has_a_bar_for_each_column() {
    table 3 >table.csv
    for model in forest boost auto; do
        broodfit -a $model -o model table.csv >/dev/null
        broodplot model >$model.svg
        words $model.svg
        sed 's/ 0 .*importance (%)//; s/ Importance.*//' words >bars
        same "$(awk '{ printf "%s %d %.0f", $1, NF, $4 + $5 + $6 }' bars)" "size 6 100"
    done
    words forest.svg
    contains words "in training"
    broodplot "$ROOT/tests/models/auto.model" >old.svg
    words old.svg
    contains words "in training"
    exits 0 broodplot model table.csv
    contains err "table.csv is not used"
}

users_text_stays_text() {
    hostile_table >'<i>.csv'
    for model in som:grid=4 replicant mlp forest linear; do
        broodfit -a $model -o model '<i>.csv' >/dev/null
        broodplot model '<i>.csv' >$model.svg
    done
    examseq -r2 -a som:grid=4,replicant,mlp,forest,linear -o page.html '<i>.csv' >/dev/null
    contains page.html '&#60;script&#62;alert(1)'
    same "$(cat ./*.svg page.html | grep -a -c -e '<script' -e '<i>' -e 's <b>')" 0
    well_formed ./*.svg page.html
}

the_page_agrees_with_the_report_and_loads_nothing() {
    table 3 >table.csv
    examseq -r3 -a forest,som:grid=2 -o page.html -l log.csv table.csv >report
    for score in $(column test report) $(column recall report); do
        contains page.html "<td>$score</td>"
    done
    awk -F, '$3 == "test" { count[$4 " " $5 " " $6]++ }
        END { for (key in count) print key, count[key] }' log.csv | sort | cut -d' ' -f4 >expected
    grep 'style="background' page.html | sed 's/<th.*<\/th>//; s/<[^>]*>/ /g' | xargs -n1 >cells
    cmp expected cells
    for title in "ROC curves" Calibration "Permutation importance: forest" "Effect of size"; do
        contains page.html "<title>$title</title>"
    done
    contains page.html '<p class="conclusion">forest predicts kind best'
    sh "$ROOT/problems/data/throws.sh" | examseq -r2 -a boost -o throws.html - >/dev/null
    same "$(grep -c '<title>Effect of wind' throws.html) $(grep -c 'Effect of hour' throws.html)" "1 0"
    same "$(grep -c -E 'src=|href=|url\(|@import|<link|<script' page.html)" 0
    examseq -a boost -y log.csv -r3 -o outside.html table.csv >/dev/null
    examseq -r1 -a boost,forest -o single.html table.csv >/dev/null
    well_formed page.html outside.html single.html
}

the_paper_has_its_problems_and_maps() {
    here=$PWD
    (cd "$ROOT" && SPLITS=2 MODELS=forest DATA='' sh tests/bench/paper.sh "$here/out") >table
    same "$(column problem table | xargs)" "parity nucleosynthesis digits"
    same "$(column rows table | xargs)" "205/51 204/5 1387/410"
    holds "$(column test table | head -n 1) < 20 && $(column test table | tail -n 1) > 95"
    words out/nucleosynthesis-replicant.svg
    contains words "the 209 rows"
    well_formed out/*.svg out/*.html
}

run curves_have_a_line_for_each_run a_power_law_is_a_straight_line long_traces_give_small_pictures \
    odd_traces_are_drawn_or_refused networks_show_their_weights \
    a_fitness_is_drawn_unasked regression_has_its_pictures \
    maps_ring_the_rows_that_broodrun_gets_wrong importance_has_a_bar_for_each_column \
    users_text_stays_text the_page_agrees_with_the_report_and_loads_nothing \
    the_paper_has_its_problems_and_maps
