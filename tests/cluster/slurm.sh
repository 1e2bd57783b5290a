#!/bin/sh
# The Slurm examples, under a private Slurm of one node. It takes a few minutes.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh
isolate "$0"

write_configuration() {
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=node(10.77.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket,cred_expire=10
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
TmpFS=$PWD
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=sched_interval=2
MailProg=/bin/true
NodeName=node NodeAddr=10.77.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
    export SLURM_CONF="$PWD/slurm.conf"
}

start_slurm() {
    command -v slurmctld >/dev/null || skip "needs Slurm (Debian: apt-get install slurm-wlm)"
    write_configuration
    mungekey --create --keyfile munge.key
    munged --foreground --force --socket "$PWD/munge.socket" --key-file munge.key \
        --pid-file munge.pid --seed-file munge.seed 2>munge.log &
    daemons=$!
    trap 'kill $daemons; wait' EXIT
    await munge.pid
    slurmctld -D 2>slurmctld.log &
    daemons="$daemons $!"
    slurmd -D 2>slurmd.log &
    daemons="$daemons $!"
    await slurmd.pid
}

drain_queue() {
    for _ in $(seq 90); do
        [ -n "$(squeue --noheader)" ] || return 0
        sleep 2
    done
    die "the queue never emptied: $(scontrol show job | grep -E 'JobState|Restarts')"
}

# Slurm looks at its clock every 30 s, so the warning comes within 30 of the job's 40 s. The second
# attempt gets a longer limit: the scheduler has the same beat, and may start it just before a look.
job_requeues_itself_until_done() {
    needs_mpi
    start_slurm
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
    job=$(sbatch --parsable --ntasks=2 --time=2 --signal=B:USR1@115 \
        "$ROOT/par/examples/slurm-requeue.sh" cntpar -N8 -b24 -y32 -e0 -t 40)
    await "slurm-$job.out" "stopped by a signal"
    scontrol update JobId="$job" TimeLimit=10
    drain_queue
    scontrol show job "$job" >record
    contains record " Restarts=1 "
    holds "$(column seconds "brood-$job.report") >= 40"
    steps=$(($(column steps "brood-$job.report") + 70)) # an island may be two intervals of -y ahead
    exits 1 cntseq -N8 -b24 -y32 -e0 -g $steps -k "brood-$job.checkpoint" -o resumed -j rows
    exits 1 cntseq -N8 -b24 -y32 -e0 -g $steps -o unbroken
    cmp resumed unbroken
    same_rows rows out
}

array_gives_the_rows_of_one_job() {
    start_slurm
    job=$(RUNS=4 sbatch --parsable --array=0-2 "$ROOT/par/examples/slurm-array.sh" cntseq -N5)
    drain_queue
    awk '/^#/ { next } $1 != "problem" || !named++' "brood-$job"-*.report >joined
    cntseq -N5 -r12 >whole
    same_rows joined whole
}

# Without PMIx, Open MPI 4 would abort, and 5 starts each task as rank 0 of 1.
srun_needs_pmix() {
    needs_mpi
    start_slurm
    export OMPI_MCA_pml=ob1
    for interface in none pmi2; do
        exits 2 srun --mpi=$interface --ntasks=2 cntpar -o model
        contains err "use srun --mpi=pmix"
    done
    [ ! -e model ] || die "a lone copy wrote the model"
    srun --mpi=none --ntasks=1 cntpar >single
    srun --mpi=pmix --ntasks=2 cntpar -N7 -O1 -b0 -i2 -o model -j report
    cntseq -N7 -O1 -b0 -i2 -o alone >rows
    cmp model alone
    same_rows report rows
}

hostname node
ip link set lo up
ip link add own type bridge
ip address add 10.77.0.1/24 dev own
ip link set own up
run job_requeues_itself_until_done array_gives_the_rows_of_one_job srun_needs_pmix
