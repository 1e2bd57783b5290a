#!/bin/sh
# Ordinary tables that are easy to get wrong, from the file to the score or the answer.
# shellcheck source=tests/check.sh
. tests/check.sh

# made HEADER ROWS AWK: t.csv, by a program that prints row r and may draw from unit().
made() {
    awk -v header="$1" -v rows="$2" '
        function unit() { state = state * 16807 % 2147483647; return state / 2147483647 }
        BEGIN { state = 12345; print header; for (r = 0; r < rows; r++) { '"$3"' } }' >t.csv
}

# scores CONDITION [OPTION...]: on a forest's test score for t.csv.
scores() {
    condition=$1
    shift
    exits 0 examseq -a forest:trees=30 -r5 "$@" t.csv
    holds "$(column test out) $condition"
}

fits() {
    exits 0 broodfit -a forest:trees=10 -o model "$@"
}

# answers TEXT: the model's, for a table with printf's escapes, on one line.
answers() {
    printf '%b' "$1" | broodrun model | sed 1d | tr '\n' ' '
}

# dated FORMAT: of printf, for the year, the month's number and name, and the day.
dated() {
    made day,noise,y 150 'y = 2021 + int(3 * unit()); m = 1 + int(12 * unit()); d = 1 + int(28 * unit())
        name = substr("JanFebMarAprMayJunJulAugSepOctNovDec", 3 * m - 2, 3)
        printf '"$1"'; printf ",%.3f,%s\n", unit(), 12 * y + m < 24271 ? "early" : "late"'
}

tick_boxes_are_inputs() {
    for tick in x 1 yes; do
        made noise,ticked,y 60 'on = unit() < 0.5; print unit() "," (on ? "'$tick'" : "") "," on'
        scores '== 100'
    done
}

dates_give_the_same_answers_in_any_spelling() {
    dated '"%d-%02d-%02d", y, m, d'
    scores '> 93'
    fits t.csv
    broodrun -p model t.csv >expected
    for format in '"%d/%d/%d", m, d, y' '"%d %s %d", d, name, y' '"%d%02d%02d", y, m, d' \
        '"%02d.%02d.%d", d, m, y'; do
        dated "$format"
        broodrun -p model t.csv | cmp - expected
        fits t.csv
        broodrun -p model t.csv | cmp - expected
    done
    same "$(answers 'day,noise\n12/01/2022,0\n01/12/2022,0\n')" "early late "
    same "$(answers 'day,noise\n12/01/2022,0\n01/13/2022,0\n')" "late early "
}

dates_in_doubt_are_refused() {
    made time,y 30 'printf r % 3 ? "%d:30,0\n" : "1:%d:30,1\n", 20 + r'
    refuses 'column 1 (time): "49:30" may be minutes or hours' broodfit -o model t.csv
    made time,y 30 'printf r % 3 ? "%d:30,0\n" : "1:%d:30,1\n", 10 + r / 2'
    refuses '"24:30" may be minutes or hours' broodfit -o model t.csv
    echo 14:10:30,1 >>t.csv
    fits t.csv
    made day,y 30 'printf "%d/%d/2024,%d\n", 2 + r % 9, 1 + r % 4, r % 2'
    refuses 't.csv:2: column 1 (day): "2/1/2024" may have the day or the month first' \
        broodfit -o model t.csv
    awk '{ print (NR == 1 ? "start" : NR "/1/2024") "," $0 }' t.csv >told.csv
    fits told.csv
    contains out "start, day (2 columns of dates or times, day-first)"
    sed '30s|^30/1|30/2|' told.csv >wrong.csv
    refuses 'wrong.csv:30: column 1 (start): "30/2/2024" is no date' broodfit -o model wrong.csv
}

prices_are_numbers() {
    made 'price;y' 80 'p = 1000 + 8000 * unit()
        printf "R$ %d.%03d,%02d;%s\n", p / 1000, p % 1000, r, p < 5000 ? "low" : "high"'
    scores '> 93'
    fits t.csv
    same "$(answers 'price\nR$ 1.200,50\n8000\n')" "low high "
    printf 'price\nUS$ 5\n' >dollars.csv
    refuses "lacks the currency or unit of the column: R\$" broodrun model dollars.csv
}

many_categories_keep_their_signal() {
    made shop,noise,y 3000 's = int(300 * unit()); printf "s%d,%.2f,%d\n", s, unit(), s * s % 7 < 2'
    scores '>= 99'
    ! grep -e -G out || die "groups are mentioned"
}

copies_subjects_and_serial_numbers_do_not_flatter_noise() {
    made p,q,y 100 'row = unit() "," unit() "," r % 2; print row; print row; print row'
    scores '< 62'
    scores '> 85' -G 0
    made patient,p,y 100 'p = unit(); for (i = 0; i < 4; i++) print 7 * r "," p + unit() / 1e4 "," r % 2'
    scores '< 62'
    scores '> 85' -G 0
    made case_no,p,y 200 'n += 1 + int(99 * unit()); print n "," unit() "," (r < 100)'
    scores '< 62'
    scores '> 95' -N case_no
}

serial_numbers_may_slip_and_row_names_have_fractions() {
    for number in 'r == 50 ? 5000 : 3 * r' 'r - (r % 40 == 1)' '(r + 100) % 200'; do
        made no,p,y 200 'print ('"$number"') "," unit() "," (r < 100)'
        fits t.csv
        contains out "# left out: no (serial numbers"
    done
    made ,p,q,y 100 'n = 1 + 7 * r % 101; row = "," unit() "," unit() "," r % 2
        print n row; print n ".1" row; print n ".2" row'
    scores '< 62'
}

copies_are_found_among_missing_values_and_shuffled_numbers() {
    made p,q,s,t,y 100 'row = ""; for (c = 0; c < 4; c++) row = row (unit() < 0.5 ? "" : unit()) ","
        for (i = 0; i < 3; i++) print row r % 2'
    scores '< 65'
    made p,q,y 10 'row = unit() "," unit() "," r % 2; for (i = 0; i < 30; i++) print row'
    fits t.csv
    contains out "in 10 groups"
    made k,p,q,y 100 'row = "," unit() "," unit() "," r % 2; print 37 * r % 200 row; print (37 * r + 100) % 200 row'
    fits t.csv
    contains out "in 100 groups"
    made 'Sr. No.,p,y' 200 'n = 37 * r % 200; print n "," unit() "," (n < 100)'
    scores '< 62'
}

measurements_that_rise_stay_inputs() {
    made t,p,cases 100 'print r "," unit() "," r * r'
    fits t.csv
    contains out "# inputs: t, p "
    made year,people,p,output 30 'print 1990 + r "," 5000 + r * r + r "," unit() "," r ^ 1.5'
    fits t.csv
    contains out "# inputs: year, people, p "
    made dose,p,y 200 'print 10 * (r % 100) "," unit() "," (r < 100)'
    fits t.csv
    contains out "# inputs: dose, p "
    made mass,p,y 200 'n += int(30 * unit()); print n "," unit() "," (r < 100)'
    fits t.csv
    contains out "# inputs: mass, p "
}

equal_rows_do_not_chain_all_subjects_together() {
    made patient,p,q,y 100 'print r "," r * 1.1 "," r * r "," r % 2
        n = r + (r < 60); print r "," n * 1.1 "," n * n "," r % 2'
    fits t.csv
    contains out "in 100 groups"
}

a_name_tells_codes_from_measures() {
    made 'x,Age (years)' 600 'print unit() "," 20 + r % 25'
    fits t.csv
    contains out "(numeric)"
    made x,faultType 600 'print unit() "," (r < 13 ? 1 + r : 1 + r % 3)'
    fits t.csv
    contains out "(13 classes)"
}

yes_and_no_are_two_classes_in_any_spelling() {
    made x,y 60 'split("yes no Y N Yes no", word); print r % 2 + unit() "," word[1 + r % 6]'
    fits t.csv
    contains out "(2 classes)"
    same "$(answers 'x\n1.5\n')" "no "
}

a_copy_of_the_target_is_warned_of_on_standard_error_too() {
    made noise,code,y 60 'print unit() "," r % 2 "," (r % 2 ? "b" : "a")'
    fits t.csv
    contains out "# warning: code spells the target: leave it out with -X code"
    contains err "warning: code spells the target"
    made noise,code,y 60 'print unit() "," (r % 7 ? r % 2 : "") "," (r % 2 ? "b" : "a")'
    fits t.csv
    contains err "warning: code spells the target"
    made noise,cents,price 60 'p = int(1e5 * unit()); print unit() "," p "," p / 100'
    fits t.csv
    contains err "warning: cents spells the target"
}

whole_prices_are_a_numeric_target() {
    made area,price 40 'a = 50 + int(90 * unit()); print a "," 1730 * a + r'
    fits t.csv
    contains out "# target: price (numeric); -F price for classes"
    holds "($(answers 'area\n100\n') - 173000) ^ 2 < 15000 ^ 2"
}

a_last_column_that_is_no_target_is_refused() {
    made x,species,comments 30 'print unit() "," r % 2 "," (r % 7 ? "" : r % 2 ? "torn" : "blurred")'
    refuses "missing in most rows: choose the target with -C" broodfit -o model t.csv
    made x,species,Notes 30 'print unit() "," r % 2 "," (r % 7 ? "ok" : "torn")'
    refuses "holds remarks: choose the target with -C" broodfit -o model t.csv
    made x,species,story 30 'print unit() "," r % 2 ",seen on day " r " of the trip"'
    refuses "free text: choose the target with -C" broodfit -o model t.csv
    fits -C species t.csv
    contains out "# left out: story (free text)"
}

the_class_na_can_be_kept() {
    made x,y 30 'print unit() + r % 3 "," (r % 3 ? r % 3 == 1 ? "EU" : "AS" : "NA")'
    fits t.csv
    contains err '10 rows whose target is missing; -F y makes "NA" a class'
    fits -F y t.csv
    same "$(answers 'x\n0.5\n1.5\n')" "NA EU "
}

test_rows_need_the_same_labels() {
    made x,y 20 'print unit() + r % 2 "," (r % 2 ? "high" : "low")'
    printf 'x,y\n0.5,low.\n1.5,high.\n' >test.csv
    refuses 'this file has "high.", and that one "high"' examseq -a forest -T test.csv t.csv
    printf 'y;x\nLOW;0,5\nHigh;1,5\n' >test.csv
    exits 0 examseq -a forest -T test.csv t.csv
    same "$(column test out)" 100.00
}

test_rows_leave_no_trace_in_the_model() {
    made x,c,y 40 'print unit() + r % 2 ",c" r % 3 "," (r % 2 ? "high" : "low")'
    printf 'x,c,y\n0.5,c0,low\n1.5,c1,high\n900,new,another\n1.5,c2,high\n' >test.csv
    for kind in forest:trees=5 linear; do
        exits 0 broodfit -a $kind -b -o plain t.csv
        exits 0 broodfit -a $kind -b -o tested -T test.csv t.csv
        cmp plain tested
        same "$(column test out)" 75.00
        contains err '1 of the 4 test rows have a class that no training row has, such as "another"'
        exits 0 examseq -a $kind -b -T test.csv -i importance -l log t.csv
        same "$(column test out)" 75.00
    done
}

one_new_row_is_read_as_training_was() {
    made 'mass;w;y' 80 'm = 1000 + int(8000 * unit())
        printf "%d.%03d;%d,5;%s\n", m / 1000, m % 1000, r % 2, m < 5000 ? "light" : "heavy"'
    fits t.csv
    same "$(answers 'mass;w\n8.234;1\n')" "heavy "
    same "$(printf 'mass;w\n8.234;1\n' | broodrun -u model | sed 1d)" heavy
    same "$(answers 'mass;w\n8.234;1.5\n')" "light "
    printf 'mass;w;y\n8.234;1;heavy\n' >test.csv
    fits -T test.csv t.csv
    same "$(column test out)" 100.00
    made v,y 60 'v = 1 + 8 * unit(); printf "\"%d,%02d\",%s\n", v, r, v < 5 ? "low" : "high"'
    fits t.csv
    same "$(answers 'v,w\n"1,234",0\n')" "low "
    made zip,y 60 'printf "%05d,%s\n", 501 + 4000 * (r % 4), substr("abcd", 1 + r % 4, 1)'
    fits t.csv
    same "$(answers 'zip\n501\n4501.0\n08501\n12501.0\n')" "a b c d "
}

test_rows_of_a_known_subject_are_warned_of() {
    made patient,x,y 40 'print int(r / 4) "," unit() "," r % 2'
    printf 'patient,x,y\n3,0.5,0\n77,0.25,1\n' >test.csv
    exits 0 examseq -a forest -T test.csv t.csv
    contains err "1 of the 2 test rows are copies of training rows or share their subject"
}

new_rows_may_spell_flags_and_order_columns_otherwise() {
    made f,y 12 'print r % 2 ? "TRUE,b" : "FALSE,a"'
    fits t.csv
    same "$(answers 'f\n1\n0\nyes\n')" "b a b "
    made y,v,v,v 40 'print r % 2 "," unit() "," 5 * (r % 2) + unit() "," unit()'
    fits -C y t.csv
    same "$(answers 'v,v,v\n0.5,5.5,0.5\n0.5,0.5,5.5\n')" "1 0 "
}

quotes_as_r_writes_them_are_read() {
    for first in 0 250; do
        made '"age" "size" "class"' 300 'printf "\"%d\" %d \"%s\" \"%s\"\n", r + 1, 80 * unit(),
            (r >= '$first' && r % 2 ? "5\\\" disk" : "tape"), r % 3 ? "low" : "high"'
        fits t.csv
        contains out "300 rows of 4 columns"
        contains out "# left out: column1 (row numbers)"
        same "$(broodrun -I size model t.csv | tail -n 1 | cut -d , -f 1)" '"5"" disk"'
    done
}

joined_exports_are_one_table() {
    made '\357\273\277"x","y"' 25 'print unit() "," r % 2'
    cat t.csv t.csv t.csv >joined.csv
    fits joined.csv
    contains out "75 rows of 2 columns"
    made size,size,kind 9 'print r "," unit() "," (r % 2 ? "p" : "q")'
    sed 1s/size/SIZE/g t.csv | cat t.csv - >joined.csv
    fits joined.csv
    contains out "18 rows of 3 columns"
    sed 1s/.*/kind,size,size/ t.csv | cat t.csv - >joined.csv
    refuses "joined.csv:11: the header is repeated with its columns in another order" \
        broodfit -o model joined.csv
    made '"x" "y"' 9 'print "\"" r + 1 "\"", unit(), r % 2'
    cat t.csv t.csv >joined.csv
    fits joined.csv
    contains out "18 rows of 3 columns"
}

# A file is read in pieces, and a pipe whole.
fits_as_from_a_pipe() {
    fits t.csv
    sed '' t.csv | broodfit -a forest:trees=10 -o piped - >/dev/null
    cmp model piped
    same "$(broodrun model t.csv | grep -c '')" $(($1 + 1))
}

pieces_of_a_file_make_the_same_table() {
    made % 3000 'print "% a line of a licence that is longer than a piece"'
    printf '@relation r\n@attribute a real\n@attribute y {p,q}\n@data\n1,p\n2,q\n' >>t.csv
    fits_as_from_a_pipe 2
    made a,said,y 9000 'said = r < 300 ? "no" : "a \\\"b\\\" c\nand a second line, to be cut"
        print r % 7 ",\"" said "\"," r % 2'
    fits_as_from_a_pipe 9000
}

late_rows_settle_the_mark_and_the_order() {
    made 'a\tb\ty' 300 'print (r == 250 ? 0 : 1 + r % 9) ",125\t" r % 5 "\t" (r % 9 < 4)'
    fits t.csv
    same "$(answers 'a,b\n2.125,0\n8.125,0\n')" "1 0 "
    made a,b,y 300 'print 1 + int(r / 20) "/03/2024," 1 + r % 7 "/" 1 + r % 2 "/2023," r % 2'
    fits t.csv
    same "$(answers 'a,b\n1/03/2024,2/1/2023\n1/03/2024,1/2/2023\n')" "0 1 "
}

two_rows_of_captions_are_passed_over() {
    made 'volts,air,y\nV,deg C,\nMin,Avg,Smp' 40 'print unit() "," unit() "," r % 2'
    fits_as_from_a_pipe 40
    contains out "passed over: line 3"
}

a_column_that_says_mean_holds_no_totals() {
    made statistic,x,y 40 'print "Mean," unit() "," r % 2'
    fits_as_from_a_pipe 40
    made site,x,y 40 'print (r < 39 ? "north" : "Mean") "," unit() "," r % 2'
    fits_as_from_a_pipe 39
    made level,x,y 40 'print (r % 3 ? "average" : "low") "," unit() "," r % 2'
    fits -X level t.csv
    same "$(broodrun model t.csv | grep -c '')" 41
}

arff_is_read_with_its_declared_types() {
    cat >t.arff <<'END'
% A comment, with 'quotes'.
@RELATION trips
@attribute 'seat no' {1, 2, 3}
@attribute when date "dd/MM/yyyy"
@attribute "it's" {'a, b', 'o\'clock', NA}
@attribute fare INTEGER
@data
% Another.
1, 01/02/2024, 'a, b', 1
2, 02/02/2024, 'o\'clock', 2 % And one more.
3, 01/03/2024, NA, 1
1, ?, ?, 2
END
    fits t.arff
    contains out "# target: fare (numeric)"
    contains out "# inputs: when (1 column of dates or times, day-first)"
    contains out "# inputs: seat no, it's (2 columns of categories)"
    same "$(broodrun -I 3 model t.arff | sed '1d; s/,[^,]*$//' | tr '\n' ' ')" "\"a, b\" o'clock NA ? "
    { sed '/@data/q' t.arff && echo '{0 1, 3 2}'; } >sparse.arff
    refuses "sparse.arff:8: this is sparse ARFF" broodfit -o model sparse.arff
    sed 's/INTEGER/relational/' t.arff >bags.arff
    refuses "bags.arff:6: this is relational ARFF" broodfit -o model bags.arff
}

other_programs_formats_are_refused_by_name() {
    made '-1 1:0.5 2:1' 300 'print r % 2, "1:" unit(), r % 3 ? "7:1" : ""'
    refuses "LibSVM" broodfit -o model t.csv
    for outputs in 1 3; do
        made "150 3 $outputs" 150 'print unit(), unit(), unit(); print '$outputs' == 1 ? r % 2 : "1 0 0"'
        refuses "FANN" broodfit -o model t.csv
    done
    made '30 2 1' 30 'print unit(), unit(), r % 2'
    refuses "FANN" broodfit -o model t.csv
    for header in 'x,y\ncontinuous,discrete\n,class' 'C#x,cD#y'; do
        made "$header" 20 'print unit() "," (r % 2 ? "p" : "q")'
        refuses "Orange" broodfit -o model t.csv
    done
    made '40 3 3' 50 'print unit(), unit(), r % 4'
    fits t.csv
    for types in 'continuous\tdiscrete\n\tclass' 'c\td\n\tclass' 'c\tp q\n\tclass'; do
        made "x\\ty\\n$types" 20 'print unit() "\t" (r % 2 ? "p" : "q")'
        refuses "Orange" broodfit -o model t.csv
    done
}

run tick_boxes_are_inputs dates_give_the_same_answers_in_any_spelling dates_in_doubt_are_refused \
    prices_are_numbers many_categories_keep_their_signal \
    copies_subjects_and_serial_numbers_do_not_flatter_noise \
    serial_numbers_may_slip_and_row_names_have_fractions measurements_that_rise_stay_inputs \
    copies_are_found_among_missing_values_and_shuffled_numbers \
    equal_rows_do_not_chain_all_subjects_together a_name_tells_codes_from_measures \
    yes_and_no_are_two_classes_in_any_spelling test_rows_leave_no_trace_in_the_model \
    one_new_row_is_read_as_training_was \
    a_copy_of_the_target_is_warned_of_on_standard_error_too whole_prices_are_a_numeric_target \
    a_last_column_that_is_no_target_is_refused the_class_na_can_be_kept \
    test_rows_need_the_same_labels test_rows_of_a_known_subject_are_warned_of \
    new_rows_may_spell_flags_and_order_columns_otherwise \
    quotes_as_r_writes_them_are_read joined_exports_are_one_table \
    pieces_of_a_file_make_the_same_table late_rows_settle_the_mark_and_the_order \
    two_rows_of_captions_are_passed_over a_column_that_says_mean_holds_no_totals \
    arff_is_read_with_its_declared_types other_programs_formats_are_refused_by_name
