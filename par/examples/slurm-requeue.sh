#!/bin/sh
# One MPI job that saves its work a minute before the time limit, and puts itself back in the queue
# until it is done. Arguments replace the command below:
#
#     sbatch slurm-requeue.sh cmppar -N12 -i256 -t 86400
#
#SBATCH --job-name=brood
#SBATCH --ntasks=16
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
#SBATCH --open-mode=append

[ $# -gt 0 ] || set -- cntpar -N14 -O1 -i16 -r8 -t 7200
name=$SLURM_JOB_NAME-$SLURM_JOB_ID # a requeued job keeps its number

mpirun "$@" -k "$name.checkpoint" -o "$name.model" -j "$name.report" &
job=$!

# Slurm warns this shell, and mpirun passes SIGUSR1 on to the ranks at once.
trap 'warned=1; kill -USR1 "$job"' USR1
wait "$job"
status=$?
if [ -n "$warned" ] && [ "$status" -gt 128 ]; then # the trap cut the wait short
    wait "$job"
    status=$?
fi

if [ -n "$warned" ] && [ "$status" = 3 ]; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
