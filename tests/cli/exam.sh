#!/bin/sh
# examseq and exampar.
. tests/check.sh

MODELS=forest,forest:split=random,boost,som,linear
EVERY_MODEL=$MODELS,mlp,replicant,evolved,deep,auto

# made ROWS [SEED]: three classes that overlap a little, with missing values and categories.
# The column batch has 20 values.
made() {
    awk -v rows="$1" -v state="${2:-1}" '
        function unit() { state = state * 16807 % 2147483647; return state / 2147483647 }
        BEGIN {
            print "batch,x,y,colour,class"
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
    awk '!/^# exam/ { if (!/^#/) $(NF - 2) = ""; print }' "$1"
}

splits_are_whole_and_repeat() {
    made 103 >t.csv
    examseq -d t.csv >splits
    same "$(head -n 1 splits)" split,row,part
    same "$(cut -d, -f1,2 splits | sort -u | grep -c '')" 1031
    same "$(grep test splits | cut -d, -f2 | sort | uniq -c | awk '$1 == 2' | grep -c '')" 103
    [ "$(grep '^1,' splits | cut -d, -f3)" != "$(grep '^6,' splits | cut -d, -f3)" ]
    examseq -d -a som t.csv | cmp - splits
    examseq -d -u t.csv >independent
    made 103 2 | examseq -d -u - | cmp - independent
    same "$(grep -c '^7,.*,test$' independent) $(cksum <independent)" "21 376961309 11188"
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
    examseq -d -G batch t.csv >splits
    same "$(grep -c test splits)" 200
    same "$(awk -F, 'NR > 1 { print $1, ($2 - 1) % 20, $3 }' splits | sort -u | grep -c '')" 200
}

added_rows_only_train() {
    made 40 >t.csv
    made 60 2 >more.csv
    examseq -a forest -r 3 -A more.csv -l log t.csv >/dev/null
    same "$(awk -F, '$2 > 40 && $3 == "train"' log | grep -c '')" 180
    same "$(awk -F, '$3 == "test" { n++; far += $2 > 40 } END { print n, far }' log)" "24 0"
    # Four batches are tested, and their three added rows each stay out.
    examseq -a forest -r 1 -G batch -A more.csv -l log t.csv >/dev/null
    same "$(awk -F, '$2 > 40 && $3 == "train"' log | grep -c '')" 48
}

# Truths a a a b b c and answers a a b b d d: precision (1 + 1/2 + 0 + 0) / 4, recall
# (2/3 + 1/2 + 0 + 0) / 4. The class e is in neither, and does not count. The floor is a.
scores_by_hand() {
    awk 'BEGIN { print "x,class"; for (r = 1; r <= 10; r++) print r "," r % 2 }' |
        examseq -d -u -r 1 -f 6 - >splits
    awk -F, 'NR == 1 { print "x,class" >"t.csv"; print $0 ",model,truth,predicted"; next }
        { at = $3 == "test" ? ++tests : 6 + ++trains
          truth = substr("aaabbcddde", at, 1)
          print $2 "," truth >"t.csv"
          print $0 ",mine," truth "," substr("aabbdddddd", at, 1) }' splits >answers
    examseq -a none -u -r 1 -f 6 -y answers t.csv >report
    same "$(figures mine train test sd precision recall params <report)" \
        "75.00 50.00 NA 37.50 29.17 NA "
    contains report "majority class scores 50.00"
}

# Of 10 test rows, "near" misses 1, 2 and 3, and "far" 8, 9 and 10. The values of p follow from
# the manual's formula, with w = e (1 - e) / 9 for a split's error e, and 29 degrees of freedom.
verdicts_by_hand() {
    awk 'BEGIN { print "x,class"; for (r = 1; r <= 50; r++) print r "," r % 2 }' >t.csv
    examseq -d -r 3 t.csv | awk -F, 'NR == 1 { print $0 ",model,truth,predicted" }
        $3 == "test" { n = ++seen[$1]; truth = $2 % 2
          print $0 ",near," truth "," (n <= $1 ? 1 - truth : truth)
          print $0 ",right," truth "," truth ".0"
          print $0 ",far," truth "," (n <= $1 + 7 ? 1 - truth : truth) }' >answers
    examseq -a none -r 3 -y answers t.csv >report
    same "$(figures right train test verdict <report)" "NA 100.00 best "
    same "$(figures near test sd p verdict <report)" "80.00 10.00 0.0605 tied "
    same "$(figures far test sd p verdict <report)" "10.00 10.00 0.0001 worse "
    # One miss in each split: the gaps are equal, and yet may be noise.
    awk -F, -v OFS=, '$4 == "right" && !seen[$1]++ { print; $4 = "one"; $6 = 1 - $5; print; next }
        $4 == "right" { print; $4 = "one"; print }' answers >equal
    examseq -a none -r 3 -y equal t.csv >report
    same "$(figures one sd p verdict <report)" "0.00 0.2058 tied "
}

the_log_gives_the_scores_again() {
    made 90 | sed 's/,a$/,"=1,""2"""/; s/,b$/,-1/' >t.csv
    examseq -a boost -l log t.csv >/dev/null
    same "$(grep -c '' log)" 901
    contains log "\"'=1,"
    examseq -a boost -y log t.csv >report
    same "$(figures boost.outside train test sd precision recall auc logloss <report)" \
        "$(figures boost train test sd precision recall auc logloss <report)"
    made 90 >t.csv
    examseq -C x -a boost -l log t.csv >/dev/null
    examseq -C x -a boost -y log t.csv >report
    same "$(figures boost.outside train test sd mae r2 <report)" \
        "$(figures boost train test sd mae r2 <report)"
}

answers_for_other_splits_are_refused() {
    made 50 >t.csv
    examseq -a som -r 2 -l log t.csv >/dev/null
    refuses "is not this row's part" examseq -a som -r 2 -s 2 -y log t.csv
    refuses 'log:52: split "2" is not one of' examseq -a som -r 1 -y log t.csv
    refuses "som has no answer for row 1" examseq -a som -r 3 -y log t.csv
    sed '2s/,som,\(.\),./,som,\1,z/' log >bad
    refuses 'bad:2: predicted "z" is no class' examseq -a som -r 2 -y bad t.csv
    sed 's/,som,a,/,som,b,/' log >bad
    refuses "is not this row's class" examseq -a som -r 2 -y bad t.csv
    sed 2p log >bad
    refuses "answered before" examseq -a som -r 2 -y bad t.csv
    sed '2s/^1,1,/1,0,/' log >bad
    refuses 'row "0" is not one' examseq -a som -r 2 -y bad t.csv
    sed '2s/[^,]*$/7/' log >bad
    refuses "bad:2: the probabilities must be from 0 to 1" examseq -a som -r 2 -y bad t.csv
    sed '/^2,.*,test,/s/,[^,]*,[^,]*,[^,]*$/,,,/' log >bad
    refuses "for all of its answers, or for none" examseq -a som -r 2 -y bad t.csv
    cut -d, -f1-6 log >bad
    refuses "needs probabilities" examseq -a none -r 2 -m auc -y bad t.csv
    cut -d, -f1-5 log >bad
    refuses 'no column "predicted"' examseq -a som -r 2 -y bad t.csv
}

# Each kind of column: a long tail, missing values, two and many categories, dates and ticks.
mixed() {
    made 160 | awk -F, -v OFS=, 'NR == 1 { print "tail,y,colour,shop,day,tick,amount,class"; next }
        { print exp(3 * $2), $3, $4, "shop " (NR * 7 + int($2)) % 70,
              sprintf("20%d-0%d-1%d", 20 + $2, 1 + NR % 9, NR % 7), NR % 3 ? "" : "x",
              $2 + NR % 5 / 10, $5 }'
}

# The answers for half of the test rows probe the model, while the other half is made absurd.
test_rows_change_no_model() {
    mixed >t.csv
    examseq -d -u -r 1 -f 0.4 -G 0 t.csv | awk -F, '$3 == "test" && $2 % 2 { print $2 }' >changed
    awk -F, -v OFS=, 'NR == FNR { changed[$1 + 1]; next }
        FNR in changed { $1 = 1e6 * FNR; $2 = FNR % 4 ? "" : -$1; $3 = "green"; $4 = "shop " FNR % 3
            $5 = "1970-01-31"; $6 = "x"; $7 = 1e5 + 0.5; $8 = "a" } 1' changed t.csv >u.csv
    for target in '-b -X amount' '-C amount -X class'; do
        for table in t u; do
            # shellcheck disable=SC2086 # the options are separate words
            examseq -a "$EVERY_MODEL" -u -r 1 -f 0.4 -G 0 -F shop $target -l log $table.csv >report
            awk -F, '$3 != "test" || $2 % 2 == 0' log >$table.answers
            column params report >>$table.answers
        done
        cmp t.answers u.answers
    done
}

an_external_test_is_one_split() {
    made 120 >t.csv
    made 70 2 | sed '3s/.$//' >new.csv
    examseq -a forest,linear -T new.csv -l log t.csv >report
    same "$(column sd report | xargs)" "NA NA"
    same "$(grep -c ',train,forest' log) $(grep -c ',test,forest' log)" "120 69"
    same "$(grep ',test,forest' log | cut -d, -f2 | head -n 2 | xargs)" "1 3"
    holds "$(figures forest test <report) > 80"
    contains report "95% interval"
    contains report "the best model beats it"
    sh -c "$(sed -n '1s/^# //; 1s/-l log/-y log/p' report)" >again
    same "$(figures forest.outside test auc <again)" "$(figures forest test auc <report)"
    # Other test rows leave the answers for the training rows as they were.
    made 30 3 | sed 's/red/green/' >other.csv
    examseq -a forest,linear -T other.csv -l other t.csv >/dev/null
    same "$(grep ',train,' other)" "$(grep ',train,' log)"
}

# sensitivity REPORT
sensitivity() {
    sed -n 's/.*yes: sensitivity \([0-9.]*\).*/\1/p' "$1"
}

a_rare_class_is_judged_by_auc() {
    sh "$ROOT/problems/data/screening.sh" >t.csv
    examseq -a linear,forest:trees=10 -i columns t.csv >report
    contains report " -m auc "
    contains report "# best: linear, with AUC 0."
    holds "$(figures linear auc <report) > 0.7"
    contains report "the best model beats it"
    same "$(grep ^linear columns | head -n 3 | awk '{ print $2 }' | sort | xargs)" "age marker smoker"
    for gain in $(grep ^linear columns | tail -n 2 | awk '{ print $3 }'); do
        holds "$gain < 0.002 && $gain > -0.002"
    done
    examseq -a linear -b t.csv >balanced
    holds "$(sensitivity report) < 20 && $(sensitivity balanced) > 65"
    same "$(figures linear auc <balanced)" "$(figures linear auc <report)"
    awk 'BEGIN { print "x,y"; for (r = 0; r < 200; r++) print r * 37 % 200 + (r < 10) * 500 "," (r < 10) }' |
        examseq -a "$MODELS" - | grep -q "the best model beats it"
    examseq -a linear -m accuracy t.csv >report
    contains report "; no model "
}

a_numeric_target_is_scored_in_its_units() {
    sh "$ROOT/problems/data/throws.sh" 300 >t.csv
    examseq -a linear,boost -r 5 -i columns t.csv >report
    same "$(grep ^model report | xargs)" "model train test sd mae r2 params seconds p verdict"
    same "$(column verdict report | xargs)" "worse best"
    holds "$(figures boost r2 <report) > 0.9"
    same "$(grep ^boost columns | sed -n '1p; $p' | awk '{ print $2 }' | xargs)" "speed hour"
    awk -F, -v OFS=, 'NR > 1 { $6 = sprintf("%.2f", 1e9 + 1024 * $6) } 1' t.csv >far.csv
    examseq -a linear -r 5 far.csv >far
    holds "($(column test far) / $(figures linear test <report) - 1024) ^ 2 < 1"
}

# What one side of a split has more of, the other lacks: the floor must not suffer from that.
the_floor_of_equal_classes_is_a_half() {
    awk 'BEGIN { print "x,class"; for (r = 1; r <= 42; r++) print r * 17 % 43 "," r % 2 }' >t.csv
    for options in -s1 -ur200; do
        examseq -a som $options t.csv >report
        holds "($(sed -n 's/.*majority class scores \([0-9.]*\).*/\1/p' report) - 50) ^ 2 < 9"
    done
}

conclusions_hold_on_simulated_tables() {
    (cd "$ROOT" && sh tests/bench/exam/simulate.sh 10 linear,forest:trees=5,som) >rates
    holds "$(awk '/^false/ { sum += $5 / 4 } END { print sum }' rates) <= 5"
    holds "$(awk '/^finds/ { sum += $5 / 3 } END { print sum }' rates) >= 50"
    holds "$(awk '/^covers/ { sum += $5 / 8 } END { print sum }' rates) >= 90"
}

a_checkpoint_knows_its_test_rows() {
    made 100 >t.csv
    made 50 2 >new.csv
    examseq -a linear -T new.csv -k checkpoint t.csv >report
    made 50 3 >new.csv
    refuses "of other data" examseq -a linear -T new.csv -k checkpoint t.csv
}

a_class_of_one_row_hides_no_effect() {
    { made 200 && echo 1,0.5,0.5,red,lone; } >t.csv
    examseq -a linear -X batch -m recall -r 1 -f 0.9 t.csv >report
    contains report "the best model beats it"
    examseq -a linear -X batch t.csv >report
    contains report "class lone has no test row in 8 of 10 splits"
}

groups_that_hold_all_classes_show_an_effect() {
    made 400 | awk -F, -v OFS=, 'NR > 1 { $1 %= 10 } 1' >t.csv
    examseq -a "$MODELS",forest:depth=3 -G batch t.csv >report
    contains report "the best model beats it"
    made 300 | awk -F, -v OFS=, 'NR > 1 { $1 %= 3 } 1' | examseq -a linear -G batch - >report
    contains report "count groups, not rows: 3"
}

# await_trial MODEL: wait until the job in the background has saved a fit of that model, from 0.
await_trial() {
    until grep -qs "^trial $1 " checkpoint || ! kill -0 $!; do
        sleep 0.05
    done
}

# interrupt MODEL COMMAND...: succeeds if the signal stopped it.
interrupt() {
    model=$1
    shift
    "$@" >stopped 2>err &
    await_trial "$model"
    kill -TERM $! || true
    status=0
    wait $! || status=$?
    [ $status = 3 ]
}

# The signal goes to one worker, which writes its process's number first.
interrupt_a_worker() {
    # shellcheck disable=SC2016
    ranks 2 sh -c 'echo $$ >"pid$OMPI_COMM_WORLD_RANK"; exec "$@"' sh "$@" &
    await_trial 1
    kill -USR1 "$(cat pid1)" || true
    ! wait $!
}

# with_enough_splits COMMAND...: a fast machine may finish before the signal. Leaves $splits.
with_enough_splits() {
    for splits in 100 400 1600 6400; do
        rm -f checkpoint
        ! "$@" -k checkpoint -r $splits t.csv || return 0
    done
    die "the signal was not heeded: $(cat err)"
}

a_signal_keeps_the_finished_splits() {
    made 300 >t.csv
    set -- -a som,forest:trees=400 -i columns -k checkpoint t.csv
    interrupt 1 examseq -r 10000 -l log "$@"
    splits=$(sed -n 's/.*all models finished \([0-9]*\) of the 10000.*/\1/p' stopped)
    examseq -r "$splits" -l whole.log -a som,forest:trees=400 t.csv >whole
    same "$(column test stopped)" "$(column test whole)"
    cmp log whole.log
    refuses "of other options" examseq -r 9999 "$@"
    refuses "made without -o" examseq -r 10000 -o page.html "$@"
    made 300 2 >t.csv
    refuses "of other data" examseq -r 10000 "$@"
}

# The second model's fit would take minutes.
a_signal_does_not_wait_for_a_fit() {
    made 300 >t.csv
    interrupt 0 examseq -a linear,som:steps=1000000000 -k checkpoint t.csv
    contains stopped "finished 0 of the 10 splits"
}

ranks_stop_and_resume() {
    needs_mpi
    made 300 >t.csv
    with_enough_splits interrupt_a_worker exampar -a som,forest:trees=400 -j stopped
    contains stopped "stopped by a signal"
    set -- -a som,forest:trees=400 -r "$splits" t.csv
    examseq "$@" >whole
    ranks 3 exampar -k checkpoint -j resumed "$@"
    same "$(without_times resumed)" "$(without_times whole)"
}

a_checkpoint_is_resumed() {
    made 300 >t.csv
    with_enough_splits interrupt 1 examseq -a som,forest:trees=400 -l log -o page.html
    set -- -a som,forest:trees=400 -r "$splits" t.csv
    examseq -l whole.log "$@" >whole
    examseq -k checkpoint -l log "$@" >resumed
    same "$(without_times resumed)" "$(without_times whole)"
    cmp log whole.log
    examseq -k checkpoint -o page.html "$@" >again
    same "$(column seconds again)" "$(column seconds resumed)"
}

shuffled_labels_score_at_chance() {
    made 600 | cut -d, -f1-4 >inputs
    made 600 77 | cut -d, -f5 | paste -d, inputs - >t.csv
    examseq -a "$EVERY_MODEL" -r 2 -f 0.5 t.csv >report
    for score in $(column test report); do holds "$score > 26 && $score < 41"; done
    made 600 | examseq -a "$EVERY_MODEL" -r 1 -f 0.5 -X batch - >report
    for score in $(column test report); do holds "$score > 85"; done
}

a_class_may_be_missing_from_training() {
    row=$(made 30 | examseq -d -u -r 1 - | awk -F, '$3 == "test" { row = $2 } END { print row }')
    made 30 | sed "$((row + 1))s/[abc]\$/rare/" >t.csv
    examseq -a "$EVERY_MODEL" -u -r 1 -l log t.csv >/dev/null
    same "$(grep -c ',test,.*,rare,' log)" 10
    ! cut -d, -f6 log | grep rare || die "an unseen class was answered"
}

the_first_comment_repeats_the_run() {
    made 60 >t.csv
    examseq t.csv -a "$MODELS" -s 5 -j report
    sh -c "$(sed -n '1s/^# //; 1s/-j report/-j again/p' report)"
    same "$(without_times again)" "$(without_times report)"
    same "$(examseq -a som -s 5 t.csv | figures som test)" "$(figures som test <report)"
    contains report "# models: forest:trees=100:"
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
    refuses "a whole number from 1 to 64" examseq -a boost:depth=2.5 t.csv
    refuses "split takes best, random" examseq -a forest:split=0 t.csv
    refuses "som is there twice" examseq -a som,som t.csv
    refuses "name is missing" examseq -a som, t.csv
    refuses "leaves none to test" examseq -a som -f 0.01 t.csv
    refuses "leaves none to train on" examseq -a som -f 20 t.csv
    refuses "whole number of rows" examseq -a som -f 2.5 t.csv
    refuses "-m auc does not suit" examseq -a som -C x -m auc t.csv
    refuses "-m mae does not suit" examseq -a som -m mae t.csv
    refuses "no split tests more than one class" examseq -a som -f 1 -m auc t.csv
    refuses "-b balances classes" examseq -a som -C x -b t.csv
    refuses "one numeric target" examseq -a som -R -C batch,x t.csv
    refuses "with -T there is one split" examseq -a som -r 2 -T t.csv t.csv
    refuses "at least 2 test rows" examseq -a som -f 1 -i importance t.csv
    refuses "would overwrite" examseq -a som -l t.csv t.csv
    refuses "standard output" examseq -a som -l - t.csv
    refuses nowhere/log examseq -a som -l nowhere/log t.csv
    [ ! -w /dev/full ] || refuses /dev/full examseq -a som -l /dev/full t.csv
}

ranks_give_the_same_scores() {
    needs_mpi
    made 150 >t.csv
    examseq -a "$MODELS" -r 3 -i seq.columns -l seq.log t.csv >seq.report
    for count in 1 3; do
        ranks "$count" exampar -a "$MODELS" -r 3 -i par.columns -l par.log \
            -j par.report -o page.html - <t.csv
        cmp seq.log par.log
        same "$(sed 1d par.columns)" "$(sed 1d seq.columns)"
        same "$(without_times par.report)" "$(without_times seq.report)"
    done
}

run splits_are_whole_and_repeat rows_without_a_target_keep_their_numbers groups_stay_on_one_side \
    added_rows_only_train scores_by_hand verdicts_by_hand the_log_gives_the_scores_again \
    answers_for_other_splits_are_refused test_rows_change_no_model \
    an_external_test_is_one_split a_rare_class_is_judged_by_auc \
    a_numeric_target_is_scored_in_its_units the_floor_of_equal_classes_is_a_half \
    conclusions_hold_on_simulated_tables a_signal_keeps_the_finished_splits \
    a_signal_does_not_wait_for_a_fit a_checkpoint_is_resumed a_checkpoint_knows_its_test_rows \
    a_class_of_one_row_hides_no_effect groups_that_hold_all_classes_show_an_effect \
    shuffled_labels_score_at_chance a_class_may_be_missing_from_training \
    the_first_comment_repeats_the_run the_page_has_every_model bad_usage_is_refused \
    ranks_give_the_same_scores ranks_stop_and_resume
