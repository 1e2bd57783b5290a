#!/bin/sh
# examseq and exampar.
. tests/check.sh

MODELS=forest,forest:split=random,boost,som,mlp,replicant
EVERY_MODEL=$MODELS,evolved,auto

# made ROWS [SEED]: three classes that overlap a little, with gaps, categories and 20 subjects.
made() {
    awk -v rows="$1" -v state="${2:-1}" '
        function unit() { state = state * 16807 % 2147483647; return state / 2147483647 }
        BEGIN {
            print "subject,x,y,colour,class"
            for (r = 0; r < rows; r++) {
                c = int(3 * unit())
                printf "%d,%.4f,%s,%s,%s\n", r % 20, c + 1.1 * unit(),
                    unit() < 0.1 ? "" : sprintf("%.4f", c % 2 + 1.5 * unit()),
                    unit() < 0.5 ? "red" : "blue", substr("abc", c + 1, 1)
            }
        }'
}

# figures MODEL COLUMN... <REPORT
figures() {
    model=$1
    shift
    grep -E "^(model|$model) " >row
    for name in "$@"; do column "$name" row; done | tr '\n' ' '
}

without_times() {
    awk '!/^#/ { $8 = ""; print }' "$1"
}

splits_are_whole_and_repeat() {
    made 103 >t.csv
    examseq -d t.csv >splits
    same "$(head -n 1 splits)" split,row,part
    same "$(cut -d, -f1,2 splits | sort -u | grep -c '')" 1031
    same "$(grep -c '^7,.*,test$' splits)" 21
    examseq -d -a som t.csv | cmp - splits
    made 103 2 | examseq -d - | cmp - splits
    ! examseq -d -s 2 t.csv | cmp -s - splits || die "the seed changes nothing"
    [ "$(grep '^1,' splits | cut -d, -f3)" != "$(grep '^2,' splits | cut -d, -f3)" ]
    same "$(examseq -d -r 1 -f 5 t.csv | grep -c test)" 5
    same "$(examseq -d -r 1 -f 0.5 t.csv | grep -c test)" 52
}

rows_without_a_target_keep_their_numbers() {
    printf 'x,class\n1,a\n2,\n3,b\n4,a\n5,b\n' >t.csv
    same "$(examseq -d -r 1 t.csv | cut -d, -f2 | tr '\n' ' ')" "row 1 3 4 5 "
}

groups_stay_on_one_side() {
    made 100 >t.csv
    examseq -d -G subject -f 0.22 t.csv >splits
    same "$(grep -c test splits)" 200
    same "$(awk -F, 'NR > 1 { print $1, ($2 - 1) % 20, $3 }' splits | sort -u | grep -c '')" 200
}

added_rows_only_train() {
    made 40 >t.csv
    made 60 2 >more.csv
    examseq -a forest -r 3 -A more.csv -l log t.csv >/dev/null
    same "$(awk -F, '$2 > 40 && $3 == "train"' log | grep -c '')" 180
    same "$(awk -F, '$3 == "test" { n++; far += $2 > 40 } END { print n, far }' log)" "24 0"
    # Four subjects are tested, and their three added rows each stay out.
    examseq -a forest -r 1 -G subject -A more.csv -l log t.csv >/dev/null
    same "$(awk -F, '$2 > 40 && $3 == "train"' log | grep -c '')" 48
}

# Truths a a a b b c and answers a a b b d d: precision (1 + 1/2 + 0 + 0) / 4, recall
# (2/3 + 1/2 + 0 + 0) / 4. The class e is in neither, and does not count. The majority is d.
scores_by_hand() {
    awk 'BEGIN { print "x,class"; for (r = 1; r <= 10; r++) print r "," r % 2 }' |
        examseq -d -r 1 -f 6 - >splits
    awk -F, 'NR == 1 { print "x,class" >"t.csv"; print $0 ",model,truth,predicted"; next }
        { at = $3 == "test" ? ++tests : 6 + ++trains
          truth = substr("aaabbcddde", at, 1)
          print $2 "," truth >"t.csv"
          print $0 ",mine," truth "," substr("aabbdddddd", at, 1) }' splits >answers
    examseq -a none -r 1 -f 6 -y answers t.csv >report
    same "$(figures mine train test sd precision recall params <report)" \
        "75.00 50.00 NA 37.50 29.17 NA "
    contains report "majority class scores 0.00"
}

# Of 10 test rows, "near" misses 1, 2 and 3, and "far" 8, 9 and 10: t is 2 and 9 over sqrt(7/12).
verdicts_by_hand() {
    awk 'BEGIN { print "x,class"; for (r = 1; r <= 50; r++) print r "," r % 2 }' >t.csv
    examseq -d -r 3 t.csv | awk -F, 'NR == 1 { print $0 ",model,truth,predicted" }
        $3 == "test" { n = ++seen[$1]; truth = $2 % 2
          print $0 ",near," truth "," (n <= $1 ? 1 - truth : truth)
          print $0 ",right," truth "," truth ".0"
          print $0 ",far," truth "," (n <= $1 + 7 ? 1 - truth : truth) }' >answers
    examseq -a none -r 3 -y answers t.csv >report
    same "$(figures right train test verdict <report)" "NA 100.00 best "
    same "$(figures near test sd p verdict <report)" "80.00 10.00 0.1201 tied "
    same "$(figures far test sd p verdict <report)" "10.00 10.00 0.0071 worse "
}

the_log_gives_the_scores_again() {
    made 90 | sed 's/,a$/,"=1,""2"""/; s/,b$/,-1/' >t.csv
    examseq -a boost -l log t.csv >/dev/null
    same "$(grep -c '' log)" 901
    contains log "\"'=1,"
    examseq -a boost -y log t.csv >report
    same "$(figures boost.outside train test sd precision recall <report)" \
        "$(figures boost train test sd precision recall <report)"
}

answers_for_other_splits_are_refused() {
    made 50 >t.csv
    examseq -a som -r 2 -l log t.csv >/dev/null
    refuses "is not this row's part" examseq -a som -r 2 -s 2 -y log t.csv
    refuses 'log:52: split "2" is not one of' examseq -a som -r 1 -y log t.csv
    refuses "som has no answer for row 1" examseq -a som -r 3 -y log t.csv
    sed '2s/[abc]$/z/' log >bad
    refuses 'bad:2: predicted "z" is no class' examseq -a som -r 2 -y bad t.csv
    sed 's/,som,a,/,som,b,/' log >bad
    refuses "is not this row's class" examseq -a som -r 2 -y bad t.csv
    sed 2p log >bad
    refuses "answered before" examseq -a som -r 2 -y bad t.csv
    sed '2s/^1,1,/1,0,/' log >bad
    refuses 'row "0" is not one' examseq -a som -r 2 -y bad t.csv
    cut -d, -f1-5 log >bad
    refuses 'no column "predicted"' examseq -a som -r 2 -y bad t.csv
}

# The answers for half of the test rows probe the model, while the other half is made absurd.
test_rows_change_no_model() {
    made 200 >t.csv
    examseq -d -r 1 -f 0.4 t.csv | awk -F, '$3 == "test" && $2 % 2 { print $2 }' >changed
    awk -F, -v OFS=, 'NR == FNR { changed[$1 + 1]; next }
        FNR in changed { $2 = 1000 * FNR; $3 = -$2; $4 = "green"; $5 = "a" } 1' changed t.csv >u.csv
    for table in t u; do
        examseq -a "$EVERY_MODEL" -r 1 -f 0.4 -l log "$table.csv" >report
        awk -F, '$3 != "test" || $2 % 2 == 0' log >"$table.answers"
        column params report >>"$table.answers"
    done
    cmp t.answers u.answers
}

shuffled_labels_score_at_chance() {
    made 600 | cut -d, -f1-4 >inputs
    made 600 77 | cut -d, -f5 | paste -d, inputs - >t.csv
    examseq -a "$EVERY_MODEL" -r 2 -f 0.5 t.csv >report
    for score in $(column test report); do holds "$score > 26 && $score < 41"; done
    made 600 | examseq -a "$EVERY_MODEL" -r 1 -f 0.5 -X subject - >report
    for score in $(column test report); do holds "$score > 85"; done
}

a_class_may_be_missing_from_training() {
    row=$(made 30 | examseq -d -r 1 - | awk -F, '$3 == "test" { row = $2 } END { print row }')
    made 30 | sed "$((row + 1))s/[abc]\$/rare/" >t.csv
    examseq -a "$EVERY_MODEL" -r 1 -l log t.csv >/dev/null
    same "$(grep -c ',test,.*,rare,' log)" 8
    ! grep ',rare$' log || die "an unseen class was answered"
}

the_first_comment_repeats_the_run() {
    made 60 >t.csv
    examseq t.csv -a "$MODELS" -s 5 -j report
    sh -c "$(sed -n '1s/^# //; 1s/-j report/-j again/p' report)"
    same "$(without_times again)" "$(without_times report)"
    same "$(examseq -a som -s 5 t.csv | figures som test)" "$(figures som test <report)"
    contains report "# models: forest:trees=100:features=sqrt:split=best:depth=any "
}

the_page_has_every_model() {
    made 60 >t.csv
    examseq -a "$MODELS" -r 2 -o page.html t.csv >/dev/null
    for model in $(echo "$MODELS" | tr , ' '); do contains page.html "<h2>$model</h2>"; done
}

bad_usage_is_refused() {
    made 20 >t.csv
    refuses "unknown model; the models are" examseq -a tree t.csv
    refuses "it has rounds, depth" examseq -a boost:trees=5 t.csv
    refuses "depth takes a whole number from 1 to 64" examseq -a boost:depth=2.5 t.csv
    refuses "split takes best, random" examseq -a forest:split=0 t.csv
    refuses "som is there twice" examseq -a som,som t.csv
    refuses "name is missing" examseq -a som, t.csv
    refuses "leaves none to test" examseq -a som -f 0.01 t.csv
    refuses "leaves none to train on" examseq -a som -f 20 t.csv
    refuses "whole number of rows" examseq -a som -f 2.5 t.csv
    refuses tabback examseq -a som -C x t.csv
    refuses "would overwrite" examseq -a som -l t.csv t.csv
    refuses "standard output" examseq -a som -l - t.csv
    refuses nowhere/log examseq -a som -l nowhere/log t.csv
    [ ! -w /dev/full ] || refuses /dev/full examseq -a som -l /dev/full t.csv
}

ranks_give_the_same_scores() {
    needs_mpi
    made 150 >t.csv
    examseq -a "$MODELS" -r 3 -l seq.log t.csv >seq.report
    for count in 1 3; do
        ranks "$count" exampar -a "$MODELS" -r 3 -l par.log -j par.report -o page.html - <t.csv
        cmp seq.log par.log
        same "$(without_times par.report)" "$(without_times seq.report)"
    done
}

run splits_are_whole_and_repeat rows_without_a_target_keep_their_numbers groups_stay_on_one_side \
    added_rows_only_train scores_by_hand verdicts_by_hand the_log_gives_the_scores_again \
    answers_for_other_splits_are_refused test_rows_change_no_model \
    shuffled_labels_score_at_chance a_class_may_be_missing_from_training \
    the_first_comment_repeats_the_run the_page_has_every_model bad_usage_is_refused \
    ranks_give_the_same_scores
