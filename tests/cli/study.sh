#!/bin/sh
# The scripts in par/examples that need no scheduler.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

STUDY=$ROOT/par/examples/study.sh

study_gives_a_table_and_a_plot() {
    "$STUDY" -r4 -t 2 -o plot.svg enc 2 3 >table
    same "$(column algorithm table | tr '\n' ' ')" \
        "genetic combined backprop genetic combined backprop "
    same "$(column size table | uniq | tr '\n' ' ')" "2 3 "
    same "$(column solved table | uniq) $(column percent table | uniq)" "4 100.0"
    awk '!/^#/ && NR > 3 && !(0 < $6 && $7 <= $6 && $6 <= $8) { exit 1 }' table
    same "$(grep -c "z' fill='#" plot.svg)" 15 # two marks a row, and the legend
    same "$(echo ./*)" "./plot.svg ./table"
}

study_shows_what_was_never_solved() {
    "$STUDY" -r2 -t 0.02 'cmp -Q1' 1 >table
    same "$(column expected table | uniq)" inf
    same "$(grep -c "z' fill='white'" study.svg)" 3
}

study_labels_any_arms_with_their_commands() {
    "$STUDY" -r2 -t 0.2 -a 'back -a sgd -z1' -a 'back -a adam' -a 'seq -p32' -a back 'enc -M3' 2 >table
    same "$(cut -s -d '"' -f2 table | tr '\n' ,)" \
        "encback -M3 -a sgd -z1,encback -M3 -a adam,encseq -M3 -p32,encback -M3,"
    same "$(grep -c '>enc[bs][a-z]* -M3' study.svg)" 4
    refuses 'an arm starts with' "$STUDY" -a 'backprop' enc 2
}

# The grid's lines of time are the first; every bar must lie between the outermost of them.
study_clips_no_interval() {
    printf '%s\n' header '3 a 9 1 11 0.5 0.00002 7000 "x <&"' |
        awk -f "$ROOT/par/examples/study.awk" >plot.svg
    grep -q '>x &lt;&amp;<' plot.svg
    same "$(awk -F "[ML ']" '/#ddd/ && ++lines <= 10 { if (lines == 1) foot = $5; head = $5 }
        /#0072b2. stroke-width=.1./ && !/z/ { printf "%.2f %.2f", 9 * (foot - $5) / (foot - head),
            9 * (foot - $7) / (foot - head) }' plot.svg)" "0.30 8.85"
}

study_stops_at_an_error() {
    refuses "-N 99" "$STUDY" cnt 99
    refuses usage "$STUDY" cnt
}

study_runs_on_mpi() {
    needs_mpi
    "$STUDY" -r4 -m "mpirun $MPIRUN_OPTIONS -np 2" enc 3 >table
    same "$(column solved table | tr '\n' ' ')" "4 4 4 "
}

array_tasks_do_not_share_seeds() {
    export SLURM_JOB_NAME=job SLURM_ARRAY_JOB_ID=7 RUNS=3
    for task in 0 1 2; do
        SLURM_ARRAY_TASK_ID=$task sh "$ROOT/par/examples/slurm-array.sh" cntseq -N4
    done
    awk '/^#/ { next } $1 != "problem" || !named++' job-7-*.report >joined
    cntseq -N4 -r9 >whole
    same_rows joined whole
}

run study_gives_a_table_and_a_plot study_shows_what_was_never_solved study_stops_at_an_error \
    study_labels_any_arms_with_their_commands study_clips_no_interval \
    study_runs_on_mpi array_tasks_do_not_share_seeds
