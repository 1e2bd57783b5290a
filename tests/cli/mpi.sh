#!/bin/sh
# The par programs give what the seq programs give, and fail as cleanly.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

# Open MPI 5 cannot be kept to the loopback interface, unless there is no other.
if [ -z "$ISOLATED" ] && unshare --net ip link set lo up 2>/dev/null; then
    # shellcheck disable=SC2016
    ISOLATED=1 unshare --net sh -c 'ip link set lo up && exec sh "$0"' "$0"
    exit
fi

TEAM=$(cd "${BUILD:-build}" && pwd)/tests/cluster/team
export ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" # Open MPI never frees much of its memory

team_keeps_its_promises() {
    needs_mpi
    for count in 1 2 5 7; do
        ranks $count "$TEAM"
    done
    refuses "rank 2: alone" ranks 3 "$TEAM" alone
    refuses "team: in a task" ranks 3 "$TEAM" task
}

# agree PROBLEM RANKS OPTION...
agree() {
    problem=$1 counts=$2
    shift 2
    outcome=0
    "${problem}seq" "$@" -o seq.model -j seq.report -l seq.trace || outcome=$?
    holds "$outcome <= 1"
    for count in $counts; do
        rm -f par.*
        exits "$outcome" ranks "$count" --mca odls_base_sigkill_timeout 0 \
            "${problem}par" "$@" -o par.model -j par.report -l par.trace
        cmp seq.model par.model
        same_rows seq.report par.report
        same "$(untimed seq.trace | sort)" "$(untimed par.trace | sort)"
    done
}

one_run_is_the_same_on_any_ranks() {
    needs_mpi
    agree cnt "1 2 3 11" -N6 -M3 -i12 -y2 -g21
    agree cnt 3 -N7 -O1 -b0 -y4
    agree cmp 3 -N7
    agree pol 3 -g8
    agree cmp 3 -N10 -M1 -Q1 -f0.3 -g2 # the ranks share the closing sweeps
}

many_runs_are_the_same_on_any_ranks() {
    needs_mpi
    agree enc 3 -N8 -r200
    agree cnt 5 -N6 -O1 -b0 -r3
    # The third run outlives the others by so much that it moves to both ranks.
    steps=$(cntseq -N7 -M4 -t 0.3 2>/dev/null | column steps)
    agree cnt 2 -N7 -M4 -r3 -g $((steps + 1))
}

table_is_read_once_from_standard_input() {
    needs_mpi
    head -n 100 "$ROOT/problems/data/digits.csv" >table
    tabseq table -g3 -o seq.model >rows
    ranks 2 tabpar - -g3 -o par.model <table >out
    cmp seq.model par.model
    same_rows rows out
}

rank_0_alone_speaks() {
    needs_mpi
    same "$(ranks 3 encpar -h | grep -c '^usage')" 1
    same "$(ranks 3 encpar --version | grep -c '')" 1
    same "$(ranks 2 cntpar -d)" "$(cntseq -d)"
    exits 0 ranks 3 encpar -i2
    same "$(grep -c 'idle.* -i ' err)" 1
}

errors_come_once() {
    needs_mpi
    refuses "-N 0: expected" encpar -N0
    refuses "-N 0" ranks 3 encpar -N0
    refuses "nothing: No such file" ranks 3 tabpar nothing
    refuses "No space left" ranks 3 encpar -r3 -j /dev/full
}

needed() {
    sed -n 's/.* needs \([0-9]*\) MB.*/\1/p' err
}

# Ranks divide islands among them, but with a fitness each has the whole population.
memory_is_counted_for_every_rank() {
    needs_mpi
    refuses memory encseq -N8192 -p1000000 -i1000
    alone=$(needed)
    refuses memory ranks 2 encpar -N8192 -p1000000 -i1000
    holds "$(needed) >= $alone && $(needed) < 1.9 * $alone"
    refuses memory polseq -M60000 -p1000000 -i1000
    alone=$(needed)
    refuses memory ranks 2 polpar -M60000 -p1000000 -i1000
    holds "$(needed) > 1.99 * $alone"
}

lone_copies_under_srun_are_refused() {
    needs_mpi
    export OMPI_MCA_pml=ob1
    step='SLURM_JOBID=1 SLURM_NODELIST=localhost SLURM_TASKS_PER_NODE=4 SLURM_STEP_ID=0'
    # shellcheck disable=SC2086 # the variables are separate words
    refuses "--mpi=pmix" env $step SLURM_STEP_NUM_TASKS=4 encpar
    env SLURM_NTASKS=4 encpar >in_a_batch_script
    SLURM_STEP_NUM_TASKS=4 ranks 1 encpar >by_mpirun
}

# A site's file ranks below the environment, so only a program that sets nothing there obeys it.
site_settings_are_left_alone() {
    needs_mpi
    echo 'pml = ^ob1,cm,ucx' >site.conf
    options=$(echo "$MPIRUN_OPTIONS" | sed 's/--mca pml ob1//')
    # shellcheck disable=SC2086
    ! OMPI_MCA_mca_base_param_files=$PWD/site.conf mpirun $options -np 1 encpar >out 2>err ||
        die "encpar chose a pml of its own"
    grep -qi pml out err
}

signal_stops_all_ranks_and_seq_resumes() {
    needs_mpi
    start_ranks 3 cntpar -N7 -b24 -y32 -e0 -r2 -t 100 -k checkpoint -o model -j stopped
    await checkpoint
    kill -USR1 $!
    ends $! 3
    contains model "network 7 7 3"
    steps=$(($(stood_at stopped | sort -n | tail -n 1) + 70)) # past the two intervals of -y
    exits 1 cntseq -N7 -b24 -y32 -e0 -r2 -g $steps -o unbroken -j rows
    exits 1 cntseq -N7 -b24 -y32 -e0 -r2 -g $steps -o model -k checkpoint
    cmp model unbroken
    same_rows rows out
}

run team_keeps_its_promises one_run_is_the_same_on_any_ranks many_runs_are_the_same_on_any_ranks \
    table_is_read_once_from_standard_input rank_0_alone_speaks errors_come_once \
    memory_is_counted_for_every_rank lone_copies_under_srun_are_refused \
    site_settings_are_left_alone signal_stops_all_ranks_and_seq_resumes
